package location

import (
	"path/filepath"
	"strings"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
)

// HooksFolder returns the folder for the hooks' own files. No memory can have its name.
func HooksFolder() (string, error) {
	home, err := Home()
	return filepath.Join(home, ".hooks"), err
}

// Address is the Path of the memory that an argument stands for, but with no
// symlink followed. So it stays the same while the memory's drive is away.
func Address(arg string) (string, error) {
	loc, err := Locate(arg)
	switch {
	case err != nil && fault.From(err).Code == fault.InvalidArgument, databaseAddress.MatchString(arg):
		return loc.Path, err
	case caller.IsUnset(arg):
		arg = DefaultName
	case strings.ContainsAny(arg, `/\`):
		return Absolute(arg)
	}
	name, _ := cleanName(arg, len(arg)) // Locate has checked it
	home, err := Home()
	return filepath.Join(home, name, name+Extension), err
}

// HasAddress reports whether an Address leads to this memory now.
func (l Location) HasAddress(address string) bool {
	if !filepath.IsAbs(address) {
		return address == l.Path
	}
	resolved, err := resolve(address)
	return err == nil && resolved == l.Path
}
