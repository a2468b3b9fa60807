package location

import (
	"crypto/sha256"
	"fmt"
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

// Relay returns a stand-in for a shared memory, whose files let hooks find a server of this machine that has it open.
func (l Location) Relay() (Location, error) {
	folder, err := HooksFolder()
	address := sha256.Sum256([]byte(l.Path))
	return Location{Name: l.Name, Path: filepath.Join(folder, fmt.Sprintf("relay-%x", address[:8]))}, err
}
