package schemafile

import (
	"path/filepath"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"

	"gopkg.in/yaml.v3"
)

// Other programs call their files schema.yaml too. So a file counts as a
// memory's only on evidence, and otherwise the memory's file takes another name.

// find decides which file is this memory's.
func (f *File) find() {
	f.path = findPath(f.loc, f.record)
	disk.RemoveDrafts(f.loc.Folder(), filepath.Base(f.path))
	// Neither is an edit: a bare mark reserves a new file, and an empty file was cut short.
	if text, err := read(f.path); err == nil && (text == "" || text == markLine(f.loc)) {
		f.record.Hashes = append(f.record.Hashes, digest(text))
	}
}

// findPath returns the path of the memory's file, and creates the file if there is none.
func findPath(loc location.Location, r record) string {
	paths := loc.SchemaFiles()
	for _, isOurs := range []func(location.Location, string) bool{r.hasOurText, r.isInOurPlace} {
		for _, path := range slices.Backward(paths) {
			if isOurs(loc, path) {
				return path
			}
		}
	}
	last := len(paths) - 1
	for _, path := range paths[:last] {
		if reserve(loc, path) {
			return path
		}
	}
	return paths[last]
}

// hasOurText reports whether the file's text shows that it came from this memory.
func (r record) hasOurText(loc location.Location, path string) bool {
	text, err := read(path)
	switch marked := markedName(text); {
	case err != nil || text == "":
		return false
	case marked == "":
		return r.knows(text)
	case isMarkedFor(loc, text) || path != loc.FolderSchemaFile():
		return true
	default:
		return r.knows(text) && !disk.Exists(filepath.Join(loc.Folder(), marked)) // the database was renamed
	}
}

// isInOurPlace reports whether a file with no mark is an edit of the memory's: it
// lies where that one did, or in a folder that Loregraph made for this memory.
func (r record) isInOurPlace(loc location.Location, path string) bool {
	if !disk.Exists(path) || (r.Place != digest(path) && !loc.IsNamed(loc.Stem())) {
		return false
	}
	text, _ := read(path) // Sync says why a file can't be read
	return markedName(text) == "" && !isOtherProgramsFile(text)
}

// reserve creates a file that holds only the mark, and reports false if the name
// is taken. Of two new memories that try at once, only one can create it.
func reserve(loc location.Location, path string) bool {
	err := disk.Create(path, disk.Text(markLine(loc)))
	return err == nil || !disk.Exists(path) // Write says why it can't be written
}

// Exists reports whether a schema file beside the memory bears its mark.
func Exists(loc location.Location) bool {
	return slices.ContainsFunc(loc.SchemaFiles(), func(path string) bool {
		text, _ := read(path) // a file that can't be read is no evidence
		return isMarkedFor(loc, text)
	})
}

// Original finds the schema file of a database that mcp-memory-graphdb wrote,
// which holds no schema itself. The path is empty if no file beside it declares node types.
func Original(database string) (path, text string) {
	loc := location.Location{Path: database}
	for _, path := range []string{loc.OwnSchemaFile(), loc.FolderSchemaFile()} {
		if text, err := read(path); err == nil && outlineOf(text).Nodes.Kind == yaml.MappingNode {
			return path, text
		}
	}
	return "", ""
}

// Adopt gives start, the first change of a database of mcp-memory-graphdb, the
// schema from the file beside that database, if there is a sound one.
func (f *File) Adopt(database string, start *datastore.Record) {
	path, text := Original(database)
	theirs, err := schema.Adopt(withoutMark(text))
	if path == "" || err != nil {
		return
	}
	start.SchemaAfter = theirs.YAML()
	// That server always writes a revision. A file with none may be another program's, so it is never written to.
	if _, known := basedOn(text); known && database == f.loc.Path {
		start.Extras = record{Hashes: []string{digest(text)}}.extras()
	}
}
