package memory

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"
)

// Other programs call their files schema.yaml too. So a file counts as a
// memory's mirror only on evidence, and otherwise the mirror takes another name.

// findMirror returns the path of the memory's mirror, and creates the file if there is none.
func findMirror(loc location.Location, record mirrorRecord) string {
	paths := loc.SchemaFiles()
	for _, isMirror := range []func(location.Location, string) bool{record.wrote, record.claimed} {
		for _, path := range slices.Backward(paths) {
			if isMirror(loc, path) {
				return path
			}
		}
	}
	last := len(paths) - 1
	for _, path := range paths[:last] {
		if claim(loc, path) {
			return path
		}
	}
	return paths[last]
}

// wrote reports whether the file's text shows that it came from this memory.
func (r mirrorRecord) wrote(loc location.Location, path string) bool {
	text, err := readMirror(path)
	if err != nil || text == "" {
		return false
	}
	known := slices.Contains(r.Hashes, digest(text))
	switch marked := markedFor(text); {
	case marked == "":
		return known
	case marked == filepath.Base(loc.Path) || path != loc.FolderSchemaFile():
		return true
	default:
		return known && !disk.Exists(filepath.Join(loc.Folder(), marked)) // the database was renamed
	}
}

// claimed reports whether a file with no mark is an edit of the mirror: it lies
// where the mirror did, or in a folder that Loregraph made for this memory.
func (r mirrorRecord) claimed(loc location.Location, path string) bool {
	if !disk.Exists(path) || (r.Place != digest(path) && !loc.IsNamed(loc.Stem())) {
		return false
	}
	text, _ := readMirror(path) // syncMirror says why a file can't be read
	return markedFor(text) == "" && !isOtherProgramsFile(text)
}

// claim creates a file that holds only the mark, and reports false if the name
// is taken. Creating it exclusively settles a race between two new memories.
func claim(loc location.Location, path string) bool {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, disk.FileMode)
	if err != nil {
		return !disk.Exists(path) // writeMirror says why it can't be written
	}
	_, err = file.WriteString(markLine(filepath.Base(loc.Path)))
	if errors.Join(err, file.Close()) != nil {
		_ = os.Remove(path)
	}
	return true
}

// outline is the top level of a YAML text that may be a schema.
type outline struct{ Revision, Strict, Nodes, Edges, Migrations yaml.Node }

func outlineOf(text string) outline {
	var o outline
	_ = yaml.Unmarshal([]byte(withoutMark(text)), &o) // what can't be read counts as absent
	return o
}

// isOtherProgramsFile reports whether a text is a sound YAML mapping that
// defines nothing that a schema does. A broken edit of a schema is not one.
func isOtherProgramsFile(text string) bool {
	o := outlineOf(text)
	if text == "" || markedFor(text) != "" || !o.Nodes.IsZero() || !o.Edges.IsZero() || !o.Migrations.IsZero() || !o.Strict.IsZero() {
		return false
	}
	_, err := schema.Adopt(text)
	return err == nil
}
