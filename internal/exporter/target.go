package exporter

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

var memoryFile = regexp.MustCompile(`(?i)\.duckdb(\.wal|\.lock|\.owner)?$`)

// checkTarget refuses what an export must never replace, and follows a link so that it stays one.
func checkTarget(loc location.Location, path string) (string, error) {
	if err := loc.CheckTarget(path, true); err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if memoryFile.MatchString(path) || disk.Exists(location.Location{Path: path}.OwnerFile()) || backup.IsMemory(path) {
		return "", fault.Invalid("%s is the name of a memory's file. Choose another path; %s copies a memory as DuckDB", path, fault.Command("backup"))
	}
	return path, nil
}

func writeFile(path string, force bool, fill func(io.Writer) error) error {
	if err := checkFile(path, force); err != nil {
		return err
	}
	return disk.Write(path, func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		return checkFile(path, force) // a file may have come while this one was written
	})
}

func checkFile(path string, force bool) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fault.Invalid("%s is a folder, and this format is one file. Give a file's name, or pass --format csv, parquet or markdown", path)
	case err == nil && !info.Mode().IsRegular():
		return fault.Invalid(`%s is a device or a pipe. Give a file's name, or "-" for standard output`, path)
	case !force && disk.Exists(path):
		return fault.New(fault.Conflict, "%s exists, and was left as it is. Choose another path, or pass --force to replace it. To read it into the memory, use %s", path, fault.Command("import"))
	}
	return nil
}

func unwritable(path string, err error) error {
	if _, coded := errors.AsType[*fault.Error](err); err == nil || coded || errors.Is(err, context.Canceled) {
		return err
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // its path is that of a draft
	}
	return fault.New(fault.Unavailable, "could not write %s (%v). Check the folder's permissions and its free space", path, err)
}
