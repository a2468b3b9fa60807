//go:build unix

package durability

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"loregraph/test/internal/harness"
)

func TestALostLogCostsNoWrite(t *testing.T) {
	for name, lose := range map[string]func(u *harness.User, log string) error{
		"deleted":   func(_ *harness.User, log string) error { return os.Remove(log) },
		"truncated": func(_ *harness.User, log string) error { return os.Truncate(log, 0) },
		"replaced":  func(u *harness.User, log string) error { return os.Rename(u.Write("copy", u.Read(log)), log) },
	} {
		t.Run(name, func(t *testing.T) {
			u := harness.NewUser(t)
			log, owner := u.File("memory")+".wal", startOwner(u)
			owner.OK("add_node", note("before"))
			must(t, lose(u, log))
			owner.OK("add_node", note("after"))
			owner.OK("add_node", note("later"))
			kill(owner)

			owner = startOwner(u) // this one has only replayed the log
			must(t, lose(u, log))
			eventually(t, "it is saved with no further write", func() bool { return !exists(log) && opensWith(u, 3) })
			kill(owner)
			wantNodes(u, 3)
		})
	}
}

// opensWith reports whether a copy of the default memory's file, without its log, has so many nodes.
func opensWith(u *harness.User, nodes int64) bool {
	path := u.Write(u.T.TempDir()+"/copy.duckdb", u.Read(u.File("memory")))
	return u.Pipe("", "check", "--json", "-m", path).JSON().Get("nodes").Int() == nodes
}

func TestALogThatIsLostDuringABackup(t *testing.T) {
	u := harness.NewUser(t)
	owner := startOwner(u)
	owner.OK("add_node", bulky("big", 900<<10))
	done := make(chan struct{})
	var backup sync.WaitGroup
	backup.Go(func() {
		defer close(done)
		if out, err := u.Command("backup", "copy.duckdb").CombinedOutput(); err != nil {
			t.Errorf("backup: %s", out)
		}
	})
	stored := 1
	for running := true; running; stored++ {
		select {
		case <-done:
			running = false
		default:
		}
		_ = os.Remove(u.File("memory") + ".wal")
		owner.OK("add_node", note(fmt.Sprint(stored)))
		owner.OK("update_node", `{"id":"big","labels":"l%d"}`, stored)
	}
	backup.Wait()
	kill(owner)
	wantNodes(u, stored)
}
