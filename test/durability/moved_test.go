//go:build unix

package durability

import (
	"os"
	"path/filepath"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAMovedMemoryIsNotMadeAgain(t *testing.T) {
	t.Parallel()
	ends := map[string]func(*harness.Client){"exit": func(c *harness.Client) { _ = c.Close() }, "kill": kill}
	for _, moved := range []string{"work", "work/work.duckdb", ""} {
		for name, end := range ends {
			t.Run(moved+" "+name, func(t *testing.T) {
				t.Parallel()
				u := harness.NewUser(t)
				owner := u.Start("work")
				owner.OK("add_node", note("a"))
				bound, free := u.Start("work"), startOwner(u)
				bound.OK("add_node", note("b"))
				free.OK("get_node", `{"id":"b","memory":"work"}`)
				path, away := filepath.Join(u.Home, moved), filepath.Join(u.Dir, "away")
				must(t, os.Rename(path, away))
				bound.Fails("unavailable", "moved", "add_node", note("refused"))
				end(owner)
				bound.Fails("unavailable", "moved", "search", `{"query":""}`)
				bound.Fails("unavailable", "moved", "add_node", note("refused"))
				free.Fails("unavailable", "moved", "add_node", `{"type":"note","memory":"work"}`)
				free.Fails("unavailable", "moved", "get_schema", `{"memory":"work"}`)
				if exists(path) {
					t.Fatalf("%s was made again", path)
				}
				must(t, os.Rename(away, path))
				bound.OK("add_node", note("c"))
				free.OK("get_node", `{"id":"c","memory":"work"}`)
				wantNodes(u, 3, "-m", "work")
			})
		}
	}
}

func TestANameKeepsToItsMemoryWhenItsSymlinkGoes(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	c := startOwner(u)
	u.Run("call", "add_node", note("a"), "-m", "./drive/work.duckdb")
	link := filepath.Join(u.Home, "work")
	must(t, os.Symlink(filepath.Join(u.Dir, "drive"), link))
	c.OK("get_node", `{"id":"a","memory":"work"}`)
	must(t, os.Remove(link))
	harness.Want(t, c.OK("add_node", `{"type":"note","memory":"work"}`), "created_memory", "")
	wantNodes(u, 2, "-m", "./drive/work.duckdb")
}

func TestADamagedFileThatNeverOpenedMayBeDeleted(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Write(u.File("memory"), "no database")
	c := u.Start()
	c.Fails("unavailable", u.File("memory"), "add_node", note("a"))
	must(t, os.Remove(u.File("memory")))
	c.OK("add_node", note("a"))
}
