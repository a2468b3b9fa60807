//go:build unix

package durability

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func dailyName(at time.Time, change int) string {
	return fmt.Sprintf("memory-%s-daily-%d.duckdb", at.UTC().Format("20060102T150405.000Z"), change)
}

func TestBackupDuringWrites(t *testing.T) {
	u := harness.NewUser(t)
	c := startOwner(u)
	var acknowledged atomic.Int64
	var stop atomic.Bool
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop.Store(true)
	writer.Go(func() {
		for !stop.Load() && succeed(c, "add_node", `{"type":"note"}`) == nil {
			acknowledged.Add(1)
		}
	})
	eventually(t, "writes are under way", func() bool { return acknowledged.Load() > 5 })
	least := map[string]int64{}
	for _, path := range []string{"./a.duckdb", "./b.duckdb", "./c.duckdb"} {
		least[path] = acknowledged.Load()
		u.Run("backup", path)
	}
	stop.Store(true)
	for path, want := range least {
		if got := u.Run("check", "--json", "-m", path).JSON().Get("nodes").Int(); got < want {
			t.Errorf("%s has %d nodes, though %d were acknowledged before it began", path, got, want)
		}
	}
	u.Refused("--force", "backup", "a.duckdb")
	u.Refused("own files", "backup", u.File("memory"), "--force")
}

func TestABackupReplacesNoMemory(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	u.Run("call", "add_node", note("theirs"), "-m", "./other/m.db")
	u.Refused("a memory of its own", "backup", "other/m.db", "--force")
	u.Refused("another memory's files", "backup", "other/m.db.wal", "--force")
	u.Refused("a memory's file", "export", "other/m.db", "--force")
	must(t, os.Remove(filepath.Join(u.Dir, "other", "m.db.lock")))
	u.Refused("a memory of its own", "backup", "other/m.db", "--force")
	u.Run("call", "get_node", `{"id":"theirs"}`, "-m", "./other/m.db")

	// A backup is replaced: another memory's, and one of this memory that was opened but not written to.
	u.Run("backup", "copy.duckdb", "-m", "./other/m.db")
	u.Run("backup", "copy.duckdb", "--force")
	wantNodes(u, 1, "-m", "./copy.duckdb")
	u.Run("call", "add_node", note("b"))
	u.Run("backup", "copy.duckdb", "--force")
	u.Run("call", "add_node", note("c"), "-m", "./copy.duckdb")
	u.Refused("a memory of its own", "backup", "copy.duckdb", "--force")
	wantNodes(u, 3, "-m", "./copy.duckdb")
}

func TestDailyBackupsAndTheirRetention(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	folder := filepath.Join(u.Home, "memory", "backups")
	var old []string
	for days := 9; days > 1; days-- {
		old = append(old, u.Write(filepath.Join(folder, dailyName(time.Now().AddDate(0, 0, -days), 1)), "old"))
	}
	own := u.Write(filepath.Join(folder, "mine.duckdb"), "the user's own")
	u.Run("call", "add_node", note("b"))
	u.Run("call", "add_node", note("c")) // too soon for another
	daily := backups(u, "daily")
	if len(daily) != 7 || !slices.Equal(daily[:6], old[2:]) || !exists(own) {
		t.Fatalf("kept %v", daily)
	}
	wantNodes(u, 2, "-m", daily[6])
}

func TestABackupComesBeforeEachMigration(t *testing.T) {
	u := harness.NewUser(t)
	c := startOwner(u)
	c.OK("apply_schema", declareKind)
	c.OK("batch", addMany("n", "kind0", 2))
	for i := range 11 {
		c.OK("apply_schema", `{"yaml":%q}`, renameKind(i))
	}
	kept := backups(u, "before-migration")
	if len(kept) != 10 {
		t.Fatalf("kept %v", kept)
	}
	other := u.Start()
	other.OK("add_node", note("later"))
	replaced := u.Run("restore", kept[0], "--json").JSON().Get("kept").Str
	harness.Want(t, other.OK("search", `{"query":""}`), "nodes.#.type", `["kind1","kind1"]`)
	if text := u.Read(schemaFile(u)); !strings.Contains(text, " kind1:") {
		t.Errorf("schema.yaml has %s", text)
	}
	u.Run("restore", replaced)
	harness.Want(t, c.OK("search", `{"query":""}`), "nodes.#.type", `["note","kind11","kind11"]`)
	u.Write("cut.duckdb", u.Read(replaced)[:20000])
	u.Refused("damaged", "restore", "cut.duckdb")
	u.Refused("the memory itself", "restore", u.File("memory"))
	wantNodes(u, 3)
}

func TestRestoreTakesTheSchemaBesideAnOriginalFile(t *testing.T) {
	u := harness.NewUser(t)
	wantTheirs := func(name string) {
		t.Helper()
		reply := u.Run("call", "get_schema", "-m", name).JSON()
		if reply.Get("revision").Int() != 7 || reply.Get("warnings").Exists() || !strings.Contains(u.Read(reply.Get("file").Str), " kind0:") {
			t.Errorf("%s has %s", name, reply.Raw)
		}
		wantNodes(u, 3, "-m", name)
	}
	writeOriginal(t, u, u.File("memory"))
	u.Run("call", "apply_schema", fmt.Sprintf(`{"yaml":%q}`, renameKind(0)))
	u.Run("restore", backups(u, "before-upgrade")[0])
	wantTheirs("memory")

	theirs := filepath.Join(u.Dir, "old", "memory.duckdb")
	writeOriginal(t, u, theirs)
	before := u.Read(theirs) + u.Read("old/schema.yaml")
	for _, name := range []string{"other", "old/beside.duckdb"} {
		u.Run("restore", theirs, "-m", name)
		wantTheirs(name)
	}
	if u.Read(theirs)+u.Read("old/schema.yaml") != before {
		t.Error("the original's files were changed")
	}
	must(t, os.Truncate(u.File("memory"), 0))
	u.Run("restore", theirs)
	wantTheirs("memory")
}

func TestABackupDatedNextYearPushesNoneOut(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	var planted []string
	for _, days := range []int{-7, -6, -5, -4, -3, -2, 365} {
		planted = append(planted, u.Write(filepath.Join(u.Home, "memory", "backups", dailyName(time.Now().AddDate(0, 0, days), 1)), "old"))
	}
	for i := range 7 {
		u.Run("call", "add_node", note(fmt.Sprint(i)))
	}
	daily := backups(u, "daily")
	if len(daily) != 8 || !slices.Equal(slices.Delete(slices.Clone(daily), 6, 7), planted) {
		t.Errorf("want the seven and one new backup, got %v", daily)
	}
}

// startBackup starts a backup of a large memory, and waits until its draft is there.
func startBackup(t *testing.T, u *harness.User, path string) *exec.Cmd {
	t.Helper()
	cmd := u.Command("backup", path)
	must(t, cmd.Start())
	eventually(t, "the backup has begun", func() bool {
		drafts, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".*"+filepath.Base(path)+".draft-*"))
		return len(drafts) > 0 || exists(path)
	})
	return cmd
}

func TestAKilledBackupLeavesNoPartialCopy(t *testing.T) {
	u := harness.NewUser(t)
	u.Pipe(bulky("big", 900<<10), "call", "add_node", "-")
	own := u.Write("out/.essay.draft-original", "the user's own")
	path, hidden := filepath.Join(u.Dir, "out", "a.duckdb"), filepath.Join(u.Dir, "out", ".*")
	eventually(t, "a kill leaves a draft", func() bool {
		u.Run("search", "anything") // so that the draft that is seen next is a new one
		cmd := startBackup(t, u, path)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = os.Remove(path) // the backup may have won the race
		left, _ := filepath.Glob(filepath.Join(u.Dir, "out", ".*a.duckdb*"))
		return len(left) > 0
	})
	u.Run("search", "anything")
	if left, _ := filepath.Glob(hidden); !slices.Equal(left, []string{own}) {
		t.Errorf("after the next command there are %v", left)
	}
}

func TestABackupLeavesAFileThatAppearedMeanwhile(t *testing.T) {
	u := harness.NewUser(t)
	u.Pipe(bulky("big", 900<<10), "call", "add_node", "-")
	path := filepath.Join(u.Dir, "a.duckdb")
	var cmd *exec.Cmd
	eventually(t, "a file takes the name during the backup", func() bool {
		cmd = startBackup(t, u, path)
		if os.Link(u.Write("mine", "mine"), path) == nil {
			return true
		}
		must(t, errors.Join(cmd.Wait(), os.Remove(path)))
		return false
	})
	if err := cmd.Wait(); err == nil || u.Read(path) != "mine" {
		t.Errorf("the backup ended with %v, and the file has %.20q", err, u.Read(path))
	}
}

func TestTheBackupBeforeAnUpgradeIsTheSameBytes(t *testing.T) {
	u := harness.NewUser(t)
	file := filepath.Join(u.Unpack(harness.Testdata("original-store/store.tar.gz"), "old"), "memory.duckdb")
	for _, withLog := range []bool{false, true} {
		folder := filepath.Join(u.Dir, fmt.Sprint("with log ", withLog))
		must(t, os.CopyFS(folder, os.DirFS(filepath.Dir(file))))
		file, nodes := filepath.Join(folder, "memory.duckdb"), 8
		if withLog {
			runSQL(t, file, `PRAGMA disable_checkpoint_on_shutdown; INSERT INTO nodes (id, type) VALUES ('logged', 'note')`)
			nodes++
		}
		before := map[string]string{".duckdb": u.Read(file), ".schema.yaml": u.Read(filepath.Join(folder, "schema.yaml"))}
		if withLog {
			before[".duckdb.wal"] = u.Read(file + ".wal")
		}
		wantNodes(u, nodes, "-m", file)
		kept, _ := filepath.Glob(filepath.Join(folder, "memory.backups", "*-before-upgrade-0.duckdb"))
		if len(kept) != 1 {
			t.Fatalf("kept %v", kept)
		}
		for suffix, want := range before {
			if u.Read(strings.TrimSuffix(kept[0], ".duckdb")+suffix) != want {
				t.Errorf("the backup's %s differs", suffix)
			}
		}
		u.Run("restore", kept[0], "-m", "restored")
		wantNodes(u, nodes, "-m", "restored")
	}
}
