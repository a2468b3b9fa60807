package schemafile

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph"
	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"
)

// synced returns the schema file of a new memory in the folder, with the default schema written to it.
func synced(t *testing.T, folder, database string) (*File, *schema.Schema) {
	current, err := schema.Parse(loregraph.DefaultSchema)
	if err != nil {
		t.Fatal(err)
	}
	loc := location.Location{Path: filepath.Join(folder, database)}
	f := New(loc, slog.New(slog.DiscardHandler), func([]datastore.Extra) error { return nil })
	f.find()
	f.Sync(current, noEdit(t))
	return f, current
}

func noEdit(t *testing.T) func(string) (bool, error) {
	return func(text string) (bool, error) {
		t.Errorf("this was taken for an edit: %.80s", text)
		return false, nil
	}
}

func TestAFileThatIsTakenIsLeftAlone(t *testing.T) {
	folder := t.TempDir()
	first, _ := synced(t, folder, "a.duckdb")
	second, _ := synced(t, folder, "b.duckdb")
	if filepath.Base(first.Path()) != "schema.yaml" || filepath.Base(second.Path()) != "b.schema.yaml" {
		t.Errorf("the files are %s and %s", first.Path(), second.Path())
	}

	const theirs = "openapi: 3.1.0\n"
	folder = t.TempDir()
	if err := disk.WriteText(filepath.Join(folder, "schema.yaml"), theirs); err != nil {
		t.Fatal(err)
	}
	synced(t, folder, "a.duckdb")
	if text, err := read(filepath.Join(folder, "schema.yaml")); text != theirs {
		t.Errorf("another program's file now holds %q: %v", text, err)
	}
}

func TestARefusedEditStaysUntilTheFileIsDeleted(t *testing.T) {
	f, current := synced(t, t.TempDir(), "m.duckdb")
	if f.Changed() {
		t.Fatal("the file has changed by itself")
	}
	edit := markLine(f.loc) + "nodes: ["
	if err := disk.WriteText(f.Path(), edit); err != nil || !f.Changed() {
		t.Fatalf("the edit is not noticed: %v", err)
	}
	f.Sync(current, func(string) (bool, error) { return false, errors.New("it is broken") })
	if _, warning := f.Status(); !strings.Contains(warning, "is not in force: it is broken") || f.Changed() {
		t.Errorf("the warning is %q", warning)
	}
	f.Write(current)
	if text, _ := read(f.Path()); text != edit {
		t.Errorf("the edit gave way to %.80s", text)
	}

	if err := os.Remove(f.Path()); err != nil {
		t.Fatal(err)
	}
	f.Sync(current, noEdit(t))
	text, _ := read(f.Path())
	if _, warning := f.Status(); warning != "" || !strings.HasSuffix(text, current.YAML()) {
		t.Errorf("the file holds %.80q, with the warning %q", text, warning)
	}
}

func TestTheOldTextAfterACrashIsNoEdit(t *testing.T) {
	f, current := synced(t, t.TempDir(), "m.duckdb")
	next := current.WithRevision(current.Revision + 1)
	f.Expect(next) // the commit is stored, and the process dies before Write
	f.Sync(next, noEdit(t))
	if text, _ := read(f.Path()); !strings.HasSuffix(text, next.YAML()) {
		t.Errorf("the file holds %.120s", text)
	}
}
