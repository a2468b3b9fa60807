// Package location turns the name, path or address of a memory into the place
// where it is kept, and names the files that belong to it. It is also the one
// package that knows which datastore keeps a memory.
package location

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loregraph/datastore/postgres"
	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
)

// DefaultName is the memory used when none is named.
const DefaultName = "memory"

// Extension ends the name of a memory's file, and of a backup.
const Extension = ".duckdb"

// Location is where a memory is kept. Two Locations of one memory are equal.
type Location struct {
	Name string // its name, or its file's stem
	// Path is absolute and free of symlinks, so that one file has one Path. For a
	// memory in PostgreSQL it is the address, without the password.
	Path string

	database postgres.Database // zero for a file
}

var (
	unsafeInName = regexp.MustCompile(`[<>:"|?*/\\\x00-\x1f\x7f]|^\.|\.$|^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	urlScheme    = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+]+://`)
)

// Locate finds the memory that a name, a path or an address stands for. It creates nothing.
func Locate(arg string) (Location, error) {
	switch scheme := urlScheme.FindString(arg); {
	case caller.IsUnset(arg):
		return Named(DefaultName)
	case databaseAddress.MatchString(arg):
		return locateInDatabase(arg)
	case scheme != "":
		return Location{}, fault.Invalid("a memory can't be kept at a %s address. Give a name, the path of a .duckdb file, or a postgres:// address", scheme)
	case !strings.ContainsAny(arg, `/\`):
		return Named(arg)
	}
	path, err := Absolute(arg)
	if err != nil {
		return Location{}, err
	}
	if info, err := os.Stat(path); (err == nil && info.IsDir()) || os.IsPathSeparator(arg[len(arg)-1]) {
		return Location{}, fault.Invalid("%s is a folder. Give the path of a file, such as %s", arg, filepath.Join(arg, DefaultName+Extension))
	}
	return File(path)
}

// File returns the location of a memory at an absolute path.
func File(path string) (Location, error) {
	resolved, err := resolve(path)
	return Location{Name: Location{Path: resolved}.Stem(), Path: resolved}, err
}

// Named finds the memory of a name in the home folder.
func Named(given string) (Location, error) {
	const longest = 100
	name, ok := cleanName(given, longest)
	if !ok {
		return Location{}, fault.Invalid(`%s can't name a memory, because it can't name a folder on every system. Use up to %d letters, digits, spaces, "-" and "_"`, fault.Quote(Shown(given)), longest)
	}
	home, err := Home()
	if err != nil {
		return Location{}, err
	}
	path, err := resolve(filepath.Join(home, name, name+Extension))
	return Location{Name: name, Path: path}, err
}

func cleanName(name string, longest int) (clean string, ok bool) {
	name = strings.TrimSuffix(norm.NFC.String(strings.TrimSpace(name)), Extension)
	return name, name != "" && len(name) <= longest && !unsafeInName.MatchString(name)
}

// List returns the named memories that exist, by name.
func List() ([]Location, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(home)
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	var found []Location
	for _, entry := range entries {
		if loc, err := Named(entry.Name()); err == nil && loc.Exists() {
			found = append(found, loc)
		}
	}
	return found, nil
}

// IsNamed reports whether the name leads to this memory. Its folder is then
// one that Loregraph made for it.
func (l Location) IsNamed(name string) bool {
	named, err := Named(name)
	return err == nil && named.Path == l.Path
}

// Exists reports whether the memory has been created.
func (l Location) Exists() bool {
	if l.inDatabase() {
		all, err := l.Neighbours()
		return err != nil || slices.Contains(all, l) // opening it will report the error
	}
	return disk.Exists(l.Path) || disk.Exists(l.LogFile())
}

// Absent reports whether the memory is known not to exist. It differs from
// !Exists for a file in a folder that can't be read, where neither is known.
func (l Location) Absent() bool {
	_, err := os.Lstat(l.Path)
	return (l.inDatabase() || os.IsNotExist(err)) && !l.Exists()
}

// ReplacedError is the answer to a process that finds another memory in the place of its own.
func (l Location) ReplacedError() error {
	return fault.ForPerson(fault.New(fault.Unavailable, "the memory %s was deleted, moved or replaced while in use: the one at %s is another, and was not used. "+
		"Put the first one back, or restart this client with the name or path of the memory that it should use", fault.Quote(l.Name), l.Path),
		"The memory's file was deleted, moved or replaced. Put it back, or restart Loregraph.")
}

// Names returns the name of each location.
func Names(locations []Location) []string {
	return lists.Map(locations, func(l Location) string { return l.Name })
}
