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

func TestARenamedFileKeepsItsWrites(t *testing.T) {
	t.Parallel()
	const file = "old/a.duckdb"
	for name, c := range map[string]struct {
		moves [][2]string
		ends  string
	}{
		"renamed":                {[][2]string{{file, "old/b.duckdb"}}, "old/b.duckdb"},
		"moved":                  {[][2]string{{file, "a.duckdb"}}, "a.duckdb"},
		"with its folder":        {[][2]string{{"old", "new"}}, "new/a.duckdb"},
		"its folder, then it":    {[][2]string{{"old", "new"}, {"new/a.duckdb", "new/b.duckdb"}}, "new/b.duckdb"},
		"its log, then it":       {[][2]string{{file + ".wal", "b.duckdb.wal"}, {file, "b.duckdb"}}, "b.duckdb"},
		"another takes its name": {[][2]string{{file, "b.duckdb"}, {"other.duckdb", file}}, "b.duckdb"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			u.Run("create", "./other.duckdb")
			owner := u.Start(file)
			owner.OK("add_node", note("a"))
			for _, move := range c.moves {
				must(t, os.Rename(filepath.Join(u.Dir, move[0]), filepath.Join(u.Dir, move[1])))
			}
			must(t, owner.Close())
			wantNodes(u, 1, "-m", "./"+c.ends)
			u.Run("call", "add_node", note("b"), "-m", "./"+c.ends)
			wantNodes(u, 2, "-m", "./"+c.ends)
			for _, log := range []string{file + ".wal", "new/a.duckdb.wal"} {
				if exists(filepath.Join(u.Dir, log)) {
					t.Errorf("%s is left", log)
				}
			}
		})
	}
}

func TestARenamedFileIsSavedAtOnce(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	owner, path, away := startOwner(u), u.File("memory"), filepath.Join(u.Dir, "away.duckdb")
	rename := func() {
		must(t, os.Rename(path, away))
		eventually(t, "the log is taken in", func() bool { return !exists(path + ".wal") })
	}
	owner.OK("add_node", note("a"))
	rename()
	must(t, os.Rename(away, path))
	owner.OK("add_node", note("b"))
	rename()
	kill(owner)
	wantNodes(u, 2, "-m", away)
}

func TestAMovedFileLeavesAnothersLogAlone(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	first := u.Start("work")
	first.OK("add_node", note("a"))
	away := filepath.Join(u.Dir, "away")
	must(t, os.Rename(filepath.Dir(u.File("work")), away))
	second := u.Start("work")
	second.OK("add_node", note("b"))
	kill(second) // its write is only in its log
	must(t, os.Rename(filepath.Join(away, "work.duckdb"), filepath.Join(away, "job.duckdb")))
	must(t, first.Close())
	wantNodes(u, 1, "-m", "work")
}

// A move to another disk is a copy and a deletion.
func TestTheLogOfADeletedFileStays(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	owner, path := startOwner(u), u.File("memory")
	owner.OK("add_node", note("a"))
	moved := u.Write("moved.duckdb", u.Read(path))
	must(t, os.Remove(path))
	must(t, owner.Close())
	must(t, os.Rename(path+".wal", moved+".wal"))
	wantNodes(u, 1, "-m", moved)
}

func TestAClientKeepsToItsMemoryWhenAnotherTakesThePath(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	owner := u.Start("work")
	owner.OK("add_node", note("a"))
	other := u.Start("work")
	other.OK("get_node", `{"id":"a"}`)
	folder, away := filepath.Dir(u.File("work")), filepath.Join(u.Dir, "away")
	must(t, os.Rename(folder, away))
	must(t, owner.Close())
	refuses := func() {
		t.Helper()
		other.Fails("unavailable", "moved", "search", `{"query":""}`)
		other.Fails("unavailable", "moved", "add_node", note("refused"))
	}
	restarted := u.Start("work")
	restarted.OK("get_schema", `{}`)
	refuses()
	must(t, restarted.Close())
	refuses() // as the one that would own it
	restarted = u.Start("work")
	restarted.OK("get_schema", `{}`)
	refuses()
	wantNodes(u, 0, "-m", "work")

	must(t, os.Rename(folder, filepath.Join(u.Dir, "empty")))
	must(t, os.Rename(away, folder))
	other.OK("add_node", note("b"))
	wantNodes(u, 2, "-m", "work")
}

func TestClientsFollowARestoreOfAnotherMemory(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("theirs"), "-m", "./other.duckdb")
	owner := startOwner(u)
	busy, idle := u.Start(), u.Start()
	busy.OK("get_schema", `{}`)
	idle.OK("get_schema", `{}`)
	u.Run("restore", "other.duckdb")
	owner.OK("get_node", `{"id":"theirs"}`)
	busy.OK("get_node", `{"id":"theirs"}`)
	must(t, owner.Close())
	idle.OK("get_node", `{"id":"theirs"}`)
}
