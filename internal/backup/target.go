package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/schemafile"
)

// Write makes a backup at a path that the user chose. fill must write it to the
// draft that it is given, which is moved to path when it is whole. isOwn
// reports whether a file is a backup of this memory, with nothing more in it.
func Write(ctx context.Context, loc location.Location, path string, overwrite bool, isOwn func(path string) bool, fill func(draft string) error) error {
	if err := checkTarget(ctx, loc, path, overwrite, isOwn); err != nil {
		return err
	}
	defer loc.WillWriteIn(filepath.Dir(path))()
	draft, discard, err := disk.NewDraft(path)
	if err != nil {
		return duckdb.Explain(path, err)
	}
	defer discard()
	if err := fill(draft); err != nil {
		return err
	}
	// A large backup takes a while, in which somebody else may have taken the name.
	if err := checkTarget(ctx, loc, path, overwrite, isOwn); err != nil {
		return err
	}
	if overwrite {
		return duckdb.Explain(path, disk.Publish(draft, path))
	}
	return duckdb.Explain(path, disk.PublishNew(draft, path))
}

// checkTarget refuses a path at which a backup would destroy a memory, with or without overwrite.
func checkTarget(ctx context.Context, loc location.Location, path string, overwrite bool, isOwn func(path string) bool) error {
	if err := loc.CheckTarget(path, overwrite); err != nil {
		return err
	}
	target, err := location.File(path)
	switch {
	case err != nil:
		return err
	case disk.Exists(target.LogFile()) || disk.Exists(target.OwnerFile()):
		return fault.New(fault.Conflict, "%s is a memory in use. Choose another path", path)
	case belongsToAMemory(target.Path):
		return fault.New(fault.Conflict, "%s is one of another memory's files. Choose another path", path)
	case (IsMemory(target.Path) || isOriginalsFile(ctx, target.Path)) && !isOwn(target.Path):
		return fault.New(fault.Conflict, "%s is a memory of its own, not a backup of this one, and was left as it is. Choose another path", path)
	}
	return nil
}

// IsMemory reports whether the file exists and has been used as a memory. That
// leaves files beside it, which a backup does not have.
func IsMemory(path string) bool {
	loc := location.Location{Path: path}
	return disk.Exists(path) && (disk.Exists(loc.LockFile()) || loc.IsNamed(loc.Stem()) || schemafile.Exists(loc))
}

// belongsToAMemory reports whether the path is that of a memory's log, lock or owner's address.
func belongsToAMemory(path string) bool {
	return slices.ContainsFunc(append(duckdb.LogSuffixes(), ".lock", ".owner"), func(suffix string) bool {
		database, found := strings.CutSuffix(path, suffix)
		return found && IsMemory(database)
	})
}

// isOriginalsFile reports whether the file is a memory of mcp-memory-graphdb.
func isOriginalsFile(ctx context.Context, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	format, err := duckdb.FileFormat(ctx, path)
	return (err == nil && format == 0) || errors.Is(err, duckdb.ErrHeld)
}
