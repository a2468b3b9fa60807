package location

import (
	"context"
	"os"
	"path/filepath"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// Open opens the memory's datastore, and creates the memory if it does not exist.
func (l Location) Open(ctx context.Context, setup datastore.Setup) (datastore.Store, error) {
	if l.inDatabase() {
		return l.database.Open(ctx, l.Name, setup)
	}
	if err := os.MkdirAll(l.Folder(), disk.FolderMode); err != nil {
		return nil, fault.New(fault.Unavailable, "can't create the memory's folder (%v). Set LOREGRAPH_HOME to a folder that you can write to", err)
	}
	return duckdb.Open(ctx, l.Path, setup)
}

// Shared reports whether several processes may open the memory and write to it
// at once. Otherwise it needs an owner: one process that opens it for all others.
func (l Location) Shared() bool { return l.inDatabase() }

// CopyFrom fills a new memory with a copy of another. backUp must write a
// backup of that other memory to the path that it is given.
func (l Location) CopyFrom(ctx context.Context, backUp func(path string) error) error {
	if !l.inDatabase() {
		if l.Exists() {
			return fault.New(fault.Conflict, "%s exists, and a copy would replace it. Name a new memory", l.Path)
		}
		if err := os.MkdirAll(l.Folder(), disk.FolderMode); err != nil {
			return err
		}
		return backUp(l.Path)
	}
	folder, discard, err := disk.TempFolder()
	if err != nil {
		return err
	}
	defer discard()
	backup := filepath.Join(folder, "copy"+Extension)
	if err := backUp(backup); err != nil {
		return err
	}
	return l.database.Upload(ctx, l.Name, backup)
}
