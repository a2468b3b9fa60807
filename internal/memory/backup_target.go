package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

// checkBackupTarget refuses a path at which a backup would destroy a memory, with or without overwrite.
func (m *Memory) checkBackupTarget(ctx context.Context, path string, overwrite bool) error {
	if err := m.loc.CheckTarget(path, overwrite); err != nil {
		return err
	}
	target, err := location.File(path)
	if err != nil {
		return err
	}
	resolved := target.Path
	if disk.Exists(target.LogFile()) || disk.Exists(target.OwnerFile()) {
		return fault.New(fault.Conflict, "%s is a memory in use. Choose another path", path)
	}
	if servesAMemory(target) {
		return fault.New(fault.Conflict, "%s is one of another memory's files. Choose another path", path)
	}
	if (WasUsed(target) || isOriginalsFile(ctx, resolved)) && !m.IsBackup(ctx, resolved) {
		return fault.New(fault.Conflict, "%s is a memory of its own, not a backup of this one, and was left as it is. Choose another path", path)
	}
	return nil
}

// WasUsed reports whether the file exists and has been used as a memory. That
// leaves files beside it, which a backup does not have.
func WasUsed(l location.Location) bool {
	isItsMirror := func(path string) bool {
		text, _ := readMirror(path) // a file that can't be read is no evidence
		return markedFor(text) == filepath.Base(l.Path)
	}
	return disk.Exists(l.Path) && (disk.Exists(l.LockFile()) || l.IsNamed(l.Stem()) || slices.ContainsFunc(l.SchemaFiles(), isItsMirror))
}

// servesAMemory reports whether the path is that of a memory's log, lock or address.
func servesAMemory(l location.Location) bool {
	return slices.ContainsFunc(append(datastore.LogSuffixes(), ".lock", ".owner"), func(suffix string) bool {
		database, found := strings.CutSuffix(l.Path, suffix)
		return found && WasUsed(location.Location{Path: database})
	})
}

// isOriginalsFile reports whether the file is a memory of mcp-memory-graphdb.
func isOriginalsFile(ctx context.Context, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	format, err := datastore.FileFormat(ctx, path)
	return (err == nil && format == 0) || errors.Is(err, datastore.ErrHeld)
}

// IsBackup reports whether the file at path is a backup of this memory and
// holds nothing more, so that replacing it with a new one loses nothing.
func (m *Memory) IsBackup(ctx context.Context, path string) bool {
	file, err := datastore.ReadHead(ctx, path)
	if err != nil || file.Schema == "" {
		return false
	}
	holds, err := m.holds(ctx, Position{file.Began, file.Seq, file.At})
	return err == nil && holds
}
