package location

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// databaseAddress also matches near misses, lest one be taken for a path and
// its password become the name of a file.
var databaseAddress = regexp.MustCompile(`(?i)^\W*(jdbc:)?postgres(ql)?(\+\w+)?(:|//)|\bpassword\s*=|^[^/\\:@]+:[^/\\@]+@`)

func (l Location) inDatabase() bool { return l.database != datastore.Database{} }

// Shared reports whether several processes may open the memory and write to it
// at once. Otherwise it needs an owner: one process that opens it for all others.
func (l Location) Shared() bool { return l.inDatabase() }

// Database returns the address of the memory's database.
func (l Location) Database() datastore.Database { return l.database }

// Shown returns a memory argument as it may be printed: without a password.
func Shown(arg string) string {
	if !databaseAddress.MatchString(arg) {
		return arg
	}
	loc, _ := locateInDatabase(arg)
	return cmp.Or(loc.Path, "postgres://…")
}

func locateInDatabase(address string) (Location, error) {
	database, name, err := datastore.ParseDatabase(address)
	if err != nil {
		return Location{}, err
	}
	return Location{database: database}.Neighbour(cmp.Or(name, DefaultName))
}

// Neighbour finds the memory of a name: in the same database, or else in the home folder.
func (l Location) Neighbour(name string) (Location, error) {
	if !l.inDatabase() {
		return Named(name)
	}
	name, ok := cleanName(name, datastore.LongestSharedName)
	if !ok || databaseAddress.MatchString(name) { // it is not quoted, since it may be part of a password
		return Location{}, fault.Invalid(`that can't name a memory in PostgreSQL. Use up to %d letters, digits, spaces, "-" and "_"`, datastore.LongestSharedName)
	}
	return Location{Name: name, Path: l.database.String() + "#" + name, database: l.database}, nil
}

// Neighbours lists the memories that Neighbour can find.
func (l Location) Neighbours() (found []Location, err error) {
	if !l.inDatabase() {
		return List()
	}
	names, err := l.database.Memories(context.Background())
	for _, name := range names {
		if loc, err := l.Neighbour(name); err == nil {
			found = append(found, loc)
		}
	}
	return found, err
}

// CopyFrom fills a new memory with a copy of another. backUp must write a
// backup of that other memory to the path that it is given.
func (l Location) CopyFrom(ctx context.Context, backUp func(path string) error) error {
	if !l.inDatabase() {
		if l.Exists() {
			return fault.New(fault.Conflict, "%s exists, and a copy would replace it. Name a new memory", l.Path)
		}
		if err := os.MkdirAll(l.Folder(), disk.FolderMode); err != nil {
			return err
		}
		return backUp(l.Path)
	}
	folder, discard, err := disk.TempFolder()
	if err != nil {
		return err
	}
	defer discard()
	backup := filepath.Join(folder, "copy"+Extension)
	if err := backUp(backup); err != nil {
		return err
	}
	return l.database.Upload(ctx, l.Name, backup)
}
