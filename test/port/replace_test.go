package port

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

// tree returns the content of each file in a folder, hidden ones included.
func tree(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	harness.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = read(t, path)
		}
		return err
	}))
	return files
}

// refusesExport is refuses, and no file in the folder may change.
func refusesExport(t *testing.T, s store, want, folder, arguments string) {
	t.Helper()
	before := tree(t, folder)
	s.refuses(want, "export", arguments)
	if after := tree(t, folder); !maps.Equal(before, after) {
		t.Errorf("a refused export changed\n%v\nto\n%v", before, after)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	harness.Must(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestExportRefusesAnExistingFile(t *testing.T) {
	s := open(t)
	path := file(t, "memory.jsonl", clean)
	folder := filepath.Dir(path)
	link := filepath.Join(folder, "link")
	harness.Must(t, os.Symlink(path, link))
	for _, format := range []string{"jsonl", "mcp-memory", "graphml"} {
		refusesExport(t, s, "--force", folder, at(path, `"format":"`+format+`"`))
		refusesExport(t, s, "--force", folder, at(link, `"format":"`+format+`"`))
	}
	s.ok("export", at(link, `"force":true`))
	harness.Holds(t, read(t, path), `{"kind":"loregraph"`)
}

// dropChecksums makes an export's list as the first release wrote it.
func dropChecksums(t *testing.T, folder string) {
	path := filepath.Join(folder, ".loregraph-export")
	write(t, path, regexp.MustCompile(`(?m)^# format .*\n|^\S+ \d+ `).ReplaceAllString(read(t, path), ""))
}

func TestExportKeepsEditedFiles(t *testing.T) {
	for _, c := range []struct{ format, file string }{
		{"markdown", "person/Ana.md"},    // would be replaced
		{"markdown", "project/Atlas.md"}, // would be removed
		{"csv", "nodes.csv"},
		{"csv", "schema.yaml"},
		{"parquet", "edges.parquet"},
	} {
		for list, prepare := range map[string]func(*testing.T, string){"checksums": func(*testing.T, string) {}, "names alone": dropChecksums} {
			t.Run(c.file+" with "+list, func(t *testing.T) {
				s := open(t)
				s.load("m.jsonl", clean)
				folder := s.export(c.format)
				prepare(t, folder)
				arguments := at(folder, `"format":"`+c.format+`"`)
				s.ok("delete_node", `{"id":"Atlas"}`)

				// The edit shows in neither the size nor the time of the file.
				path := filepath.Join(folder, c.file)
				exported := read(t, path)
				write(t, path, "!"+exported[1:])
				harness.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
				refusesExport(t, s, "edited since", folder, arguments)

				write(t, path, exported)
				s.ok("export", arguments)
				fresh := s.export(c.format)
				if got, want := read(t, folder, ".loregraph-export"), read(t, fresh, ".loregraph-export"); got != want || len(tree(t, folder)) != len(tree(t, fresh)) {
					t.Errorf("the refreshed folder holds\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

func TestExportWithForceGivesUpEdits(t *testing.T) {
	s := open(t)
	s.load("m.jsonl", clean)
	folder := s.export("markdown")
	write(t, filepath.Join(folder, "person", "Ana.md"), "mine")
	s.ok("export", at(folder, `"format":"markdown","force":true`))
	harness.Holds(t, read(t, folder, "person", "Ana.md"), "Logroño")

	harness.Must(t, os.RemoveAll(filepath.Join(folder, "project")))
	write(t, filepath.Join(folder, "project"), "mine")
	s.ok("remember", `{"text":"Likes tea","about":["Ana"]}`)
	refusesExport(t, s, "in its way", folder, at(folder, `"format":"markdown","force":true`))
}

func TestExportListHasALimit(t *testing.T) {
	s := open(t)
	folder := s.export("csv")
	harness.Must(t, os.Truncate(filepath.Join(folder, ".loregraph-export"), 1<<30))
	s.refuses("at most 256 MiB", "export", at(folder, `"format":"csv"`))
}

func TestAFolderIsRefreshedOnlyFromItsMemoryAndInItsFormat(t *testing.T) {
	for list, prepare := range map[string]func(*testing.T, string){"checksums": func(*testing.T, string) {}, "names alone": dropChecksums} {
		t.Run(list, func(t *testing.T) {
			s, other := open(t), open(t)
			s.load("m.jsonl", clean)
			folder := s.export("csv")
			prepare(t, folder)
			refusesExport(t, other, "another memory", folder, at(folder, `"format":"csv"`))
			refusesExport(t, s, "in the format csv", folder, at(folder, `"format":"parquet"`))
			refusesExport(t, s, "in the format csv", folder, at(folder, `"format":"markdown"`))
			other.ok("export", at(folder, `"format":"csv","force":true`))
			other.ok("export", at(folder, `"format":"csv"`))
			refusesExport(t, s, "another memory", folder, at(folder, `"format":"csv"`))
		})
	}
}

func TestAnExportKnowsItsMemoryAfterARestoreAndAMove(t *testing.T) {
	u := harness.NewUser(t)
	export := []string{"export", "snap", "--format", "csv", "-m"}
	u.Run("call", "remember", `{"text":"one"}`, "-m", "./a/m.duckdb")
	u.Run("backup", "copy.duckdb", "-m", "./a/m.duckdb")
	u.Run("call", "remember", `{"text":"two"}`, "-m", "./a/m.duckdb")
	u.Run(append(export, "./a/m.duckdb")...)
	u.Refused("another memory", append(export, "./copy.duckdb")...)
	u.Run("restore", "copy.duckdb", "-m", "./a/m.duckdb")
	harness.Must(t, os.Rename(filepath.Join(u.Dir, "a"), filepath.Join(u.Dir, "b")))
	u.Run(append(export, "./b/m.duckdb")...)
}

func TestABackupReplacesNoMemoryOfTheOriginal(t *testing.T) {
	path := originalStore(t, filepath.Join(t.TempDir(), "memory.duckdb"), "SELECT 'a', '{}'")
	open(t).refuses("a memory of its own", "backup", at(path, `"force":true`))
}
