package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"loregraph/internal/fault"
)

// ErrHeld is wrapped by the error for a file that another program has open.
var ErrHeld = fault.New(fault.Unavailable, "held open by another program")

// Explain adds the remedy to what DuckDB or the system said about a file.
// DuckDB gives these causes only as text.
func Explain(path string, err error) error {
	if _, coded := errors.AsType[*fault.Error](err); err == nil || coded || errors.Is(err, context.Canceled) {
		return err
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(cause), phrase) })
	}
	switch {
	case errors.Is(err, os.ErrNotExist):
		return fault.New(fault.NotFound, "there is no file %s. Check the path", path)
	case says("conflicting lock", "could not set lock", "used by another process", "already open in"):
		return fmt.Errorf("%s is %w, such as the DuckDB shell. Close that program and try again (%s)", path, ErrHeld, cause)
	case says("no space left", "not enough space", "quota exceeded", "file too large", "disk is full"):
		return fault.New(fault.Unavailable, "the disk is full, so %s could not be written. Free some space and try again (%s)", path, cause)
	case says("permission denied", "read-only file system", "access is denied", "operation not permitted"):
		return fault.New(fault.Unavailable, "%s or its folder is read-only or not yours. Give your user read and write access (%s)", path, cause)
	case says("version number", "newer version of duckdb"):
		return fault.New(fault.Unavailable, "%s was written by a newer DuckDB. Upgrade Loregraph. The file was left as it is (%s)", path, cause)
	case says("corrupt", "checksum", "could not read", "not a valid duckdb", "serialization", "replaying wal"):
		return damaged("%s is damaged (%s)", path, cause)
	}
	return fault.New(fault.Unavailable, "could not use %s: %s. %s may say more", path, cause, fault.Command("doctor"))
}
