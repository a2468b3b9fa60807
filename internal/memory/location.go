package memory

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// DefaultName is the memory used when none is named.
const DefaultName = "memory"

const extension = ".duckdb"

// Location is where a memory is kept.
type Location struct {
	Name string // its name, or its file's stem
	// Path is absolute and free of symlinks, so that one file has one Path. For a
	// memory in PostgreSQL it is the address, without the password.
	Path string

	database datastore.Database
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
		loc, err := Named(arg)
		if settings := RefuseSettings(arg); err == nil && settings != nil && !loc.Exists() {
			return Location{}, settings
		}
		return loc, err
	}
	path, err := Absolute(arg)
	if err != nil {
		return Location{}, err
	}
	if info, err := os.Stat(path); (err == nil && info.IsDir()) || os.IsPathSeparator(arg[len(arg)-1]) {
		return Location{}, fault.Invalid("%s is a folder. Give the path of a file, such as %s", arg, filepath.Join(arg, DefaultName+extension))
	}
	if err := RefuseSettings(path); err != nil {
		return Location{}, err
	}
	loc := Location{}
	loc.Path, err = resolve(path)
	loc.Name = loc.stem()
	return loc, err
}

// Named finds the memory of a name in the home folder.
func Named(name string) (Location, error) {
	const longest = 100
	given := name
	name, ok := cleanName(name, longest)
	if !ok {
		return Location{}, fault.Invalid(`%s can't name a memory, because it can't name a folder on every system. Use up to %d letters, digits, spaces, "-" and "_"`, fault.Quote(Shown(given)), longest)
	}
	home, err := Home()
	if err != nil {
		return Location{}, err
	}
	path, err := resolve(filepath.Join(home, name, name+extension))
	return Location{Name: name, Path: path}, err
}

func cleanName(name string, longest int) (clean string, ok bool) {
	name = strings.TrimSuffix(norm.NFC.String(strings.TrimSpace(name)), extension)
	return name, name != "" && len(name) <= longest && !unsafeInName.MatchString(name)
}

// Home returns the folder of named memories.
func Home() (string, error) {
	if home := os.Getenv("LOREGRAPH_HOME"); !caller.IsUnset(home) {
		return Absolute(home)
	}
	variable, fallback := "XDG_DATA_HOME", filepath.Join(".local", "share")
	switch runtime.GOOS {
	case "windows":
		variable, fallback = "LOCALAPPDATA", filepath.Join("AppData", "Local")
	case "darwin":
		variable, fallback = "", filepath.Join("Library", "Application Support")
	}
	if data := os.Getenv(variable); filepath.IsAbs(data) {
		return filepath.Join(data, "loregraph"), nil
	}
	user, err := userFolder()
	return filepath.Join(user, fallback, "loregraph"), err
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

// Argument returns what names the memory on a command line. It holds no password.
func (l Location) Argument() string {
	if named, err := Named(l.Name); err == nil && named.Path == l.Path {
		return l.Name
	}
	return l.Path
}

// Exists reports whether the memory has been created.
func (l Location) Exists() bool {
	if l.InDatabase() {
		all, err := l.Neighbours()
		return err != nil || slices.Contains(all, l) // opening it will report the error
	}
	return disk.Exists(l.Path) || disk.Exists(l.Path+logSuffix)
}

// Absent reports whether the memory is known not to exist. One in a folder that can't be read may.
func (l Location) Absent() bool {
	_, err := os.Lstat(l.Path)
	return (l.InDatabase() || os.IsNotExist(err)) && !l.Exists()
}

// BackupFolder returns where the automatic backups go.
func (l Location) BackupFolder() string {
	if filepath.Base(l.folder()) == l.stem() {
		return filepath.Join(l.folder(), "backups")
	}
	return filepath.Join(l.folder(), l.stem()+".backups") // the folder is not the memory's own
}

const logSuffix = ".wal"

func (l Location) folder() string { return filepath.Dir(l.Path) }

func (l Location) stem() string { return strings.TrimSuffix(filepath.Base(l.Path), extension) }
