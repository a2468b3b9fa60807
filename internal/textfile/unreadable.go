package textfile

import (
	"errors"
	"io/fs"

	"loregraph/internal/fault"
)

// Unreadable explains why a path could not be read.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.NotFound, "there is no file or folder %s. Check the path", path)
	}
	return fault.Invalid("could not read %s (%v). Check the path and its permissions", path, err)
}
