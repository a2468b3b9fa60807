package memory

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"loregraph"
	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"
)

// creation is the first entry in the journal of a new memory.
func (m *Memory) creation() *datastore.Change {
	start := &datastore.Change{Header: datastore.Header{At: m.clock.Tick(), Op: "create"}, SchemaAfter: loregraph.DefaultSchema}
	if parsed, err := schema.Parse(start.SchemaAfter); err == nil {
		start.SchemaAfter = parsed.YAML()
	}
	return start
}

// firstChange gives a file its first schema. An adopted file, which
// mcp-memory-graphdb wrote at origin, takes the one beside it there.
func (m *Memory) firstChange(adopted bool, origin string) *datastore.Change {
	start := m.creation()
	if !adopted {
		return start
	}
	start.Op = "adopt"
	path, text := originalSchema(origin)
	theirs, err := schema.Adopt(withoutMark(text))
	if path == "" || err != nil {
		return start
	}
	start.SchemaAfter = theirs.YAML()
	// That server always writes a revision. A file with none may be another program's, and is only read.
	if _, known := basedOn(text); known && origin == m.loc.Path {
		start.Extras = []datastore.Extra{mirrorRecord{Hashes: []string{digest(text)}}.extra()}
	}
	return start
}

// originalSchema finds the schema file of a database that holds no schema
// itself. The path is empty if no file beside it declares node types.
func originalSchema(database string) (path, text string) {
	loc := location.Location{Path: database}
	for _, path := range []string{loc.OwnSchemaFile(), loc.FolderSchemaFile()} {
		if text, err := readMirror(path); err == nil && outlineOf(text).Nodes.Kind == yaml.MappingNode {
			return path, text
		}
	}
	return "", ""
}

// upgradeBackup copies the file byte for byte before its format changes, with
// its logs and its schema file, so that the program that wrote it can open the copy.
func (m *Memory) upgradeBackup() error {
	path, err := backup.NewPath(m.loc, backup.BeforeUpgrade, 0)
	if err != nil {
		return err
	}
	// An upgrade that keeps failing must not add a backup at each try.
	backups := backup.List(m.loc)
	same := slices.IndexFunc(backups, func(b backup.Backup) bool {
		return b.Reason == backup.BeforeUpgrade && datastore.SameBytes(b.Path, m.loc.Path)
	})
	if same >= 0 {
		path = backups[same].Path
	}
	if theirs, _ := originalSchema(m.loc.Path); theirs != "" {
		if err := disk.Copy(theirs, location.Location{Path: path}.OwnSchemaFile()); err != nil {
			return fmt.Errorf("back up the schema file: %w", err)
		}
	}
	if same >= 0 {
		return nil
	}
	return datastore.CopyBytes(m.loc.Path, path)
}
