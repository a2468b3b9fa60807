package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/schemafile"
)

// CheckRestore refuses a restore that can't work, before anything is stopped for it.
func CheckRestore(loc location.Location, from string) error {
	if loc.BackupFolder() == "" {
		return fault.Invalid("restore can't replace a memory in PostgreSQL. Bring the backup in under a new name with `loregraph copy FILE postgres://…#NAME`, or use the database's own restore")
	}
	if disk.SameFile(from, loc.Path) {
		return fault.Invalid("%s is the memory itself. Name a backup; %s lists them", from, fault.Command("doctor"))
	}
	return nil
}

// SafetyCopyPath names the copy of what a restore replaces, or is "" if there is
// nothing. seq is the memory's last change, and isRestore says that it is a restore.
//
// An earlier restore may have been cut short after it had emptied or replaced the
// file. The user's memory is then in the copy which that one made.
func SafetyCopyPath(loc location.Location, seq int64, isRestore bool) (string, error) {
	if name, err := os.ReadFile(loc.RestoreFile()); err == nil {
		emptied := disk.Exists(loc.Path) && disk.Size(loc.Path) == 0
		for _, b := range List(loc) {
			if filepath.Base(b.Path) == string(name) && (emptied || isRestore) {
				return b.Path, nil
			}
		}
	}
	if !loc.Exists() {
		return "", os.MkdirAll(loc.Folder(), disk.FolderMode)
	}
	return newPath(loc, BeforeRestore, seq)
}

// Replace moves incoming to the place of the memory's file, which must be
// closed, and keeps what was there as the safety copy. Once the memory has
// opened again, the caller deletes its RestoreFile.
func Replace(ctx context.Context, loc location.Location, schema *schemafile.File, incoming, safetyCopy string) error {
	marks, err := latestMarks(ctx, loc)
	if err != nil {
		return err
	}
	if len(marks) > 0 { // an older backup does not know what was purged since
		err = duckdb.AddExtras(ctx, incoming, marks)
	}
	if err == nil && safetyCopy != "" {
		err = schema.Clear(func(schemaPath string) error { return setAside(loc, schemaPath, safetyCopy) })
	}
	if err == nil {
		err = disk.Publish(incoming, loc.Path)
	}
	if err != nil {
		return fmt.Errorf("the memory was not replaced: %w", err)
	}
	return nil
}

// latestMarks returns the marks of purges from the memory's file or, if that is damaged
// or gone, from the newest backup that can be read. It fails if a process holds the file.
func latestMarks(ctx context.Context, loc location.Location) ([]datastore.Extra, error) {
	marks, err := duckdb.ReadMarks(ctx, loc.Path)
	if err == nil || errors.Is(err, duckdb.ErrHeld) {
		return marks, err
	}
	for _, b := range List(loc) {
		if marks, err := duckdb.ReadMarks(ctx, b.Path); err == nil {
			return marks, nil
		}
	}
	return nil, nil
}

// setAside copies the file byte for byte, with its logs and its schema file. It
// then deletes the logs, since they don't belong with the restored file.
func setAside(loc location.Location, schemaPath, safetyCopy string) error {
	if !disk.Exists(safetyCopy) {
		if err := disk.Copy(schemaPath, location.Location{Path: safetyCopy}.OwnSchemaFile()); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := duckdb.CopyBytes(loc.Path, safetyCopy); err != nil {
			return err
		}
	}
	if err := disk.WriteText(loc.RestoreFile(), filepath.Base(safetyCopy)); err != nil {
		return err
	}
	// The file is emptied first. After a crash here, a file without its log would pass for a sound, older memory.
	if disk.Exists(loc.LogFile()) {
		if err := disk.WriteText(loc.Path, ""); err != nil {
			return err
		}
	}
	return duckdb.RemoveLogs(loc.Path)
}
