package location

import (
	"cmp"
	"context"
	"regexp"

	"loregraph/datastore/postgres"
	"loregraph/internal/fault"
)

// databaseAddress also matches near misses, such as a JDBC address. Taken for
// a path, one would put its password in the name of a file.
var databaseAddress = regexp.MustCompile(`(?i)^\W*(jdbc:)?postgres(ql)?(\+\w+)?(:|//)|\bpassword\s*=|^[^/\\:@]+:[^/\\@]+@`)

func (l Location) inDatabase() bool { return l.database != postgres.Database{} }

// Shown returns a memory argument as it may be printed: without a password.
func Shown(arg string) string {
	if !databaseAddress.MatchString(arg) {
		return arg
	}
	loc, _ := locateInDatabase(arg)
	return cmp.Or(loc.Path, "postgres://…")
}

func locateInDatabase(address string) (Location, error) {
	database, name, err := postgres.ParseDatabase(address)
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
	name, ok := cleanName(name, postgres.LongestName)
	if !ok || databaseAddress.MatchString(name) { // it is not quoted, since it may be part of a password
		return Location{}, fault.Invalid(`that can't name a memory in PostgreSQL. Use up to %d letters, digits, spaces, "-" and "_"`, postgres.LongestName)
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
