//go:build unix

package durability

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
	"loregraph/test/internal/harness"
)

// beforeRestore returns a user whose memory has two nodes, and whose good.duckdb has one.
func beforeRestore(t *testing.T) *harness.User {
	t.Helper()
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	u.Run("backup", "good.duckdb")
	u.Run("call", "add_node", note("b"))
	return u
}

func wantRestored(t *testing.T, u *harness.User, reply gjson.Result) {
	t.Helper()
	wantNodes(u, 1)
	wantNodes(u, 2, "-m", reply.Get("kept").Str)
	if exists(u.File("memory") + ".restoring") {
		t.Error("the restore still counts as unfinished")
	}
}

func TestARestoreWhoseOwnerIsKilledNamesWhatItReplaced(t *testing.T) {
	u := beforeRestore(t)
	owner := startOwner(u)
	old := disk.PinFile(u.File("memory"))
	var out bytes.Buffer
	cmd := u.Command("restore", "good.duckdb", "--json")
	cmd.Stdout = &out
	must(t, cmd.Start())
	eventually(t, "the file is replaced", func() bool { return !old.Holds() })
	kill(owner)
	must(t, cmd.Wait())
	wantRestored(t, u, gjson.Parse(out.String()))
}

func TestARestoreThatIsRunAgainNamesWhatItReplaced(t *testing.T) {
	for name, emptied := range map[string]bool{"killed once the file was emptied": true, "killed once it was replaced": false} {
		t.Run(name, func(t *testing.T) {
			u := beforeRestore(t)
			kept := u.Run("restore", "good.duckdb", "--json").JSON().Get("kept").Str
			u.Write(u.File("memory")+".restoring", filepath.Base(kept))
			if emptied {
				must(t, os.Truncate(u.File("memory"), 0))
			}
			wantRestored(t, u, u.Run("restore", "good.duckdb", "--json").JSON())
		})
	}
}

func TestWritesAfterAnUnfinishedRestoreAreKept(t *testing.T) {
	u := beforeRestore(t)
	kept := u.Run("restore", "good.duckdb", "--json").JSON().Get("kept").Str
	u.Write(u.File("memory")+".restoring", filepath.Base(kept))
	u.Run("call", "batch", addMany("n", "note", 4))
	wantNodes(u, 5, "-m", u.Run("restore", "good.duckdb", "--json").JSON().Get("kept").Str)
}

func TestTheLogOfAnUnfinishedSafetyCopyIsCleared(t *testing.T) {
	u := beforeRestore(t)
	kept := u.Run("restore", "good.duckdb", "--json").JSON().Get("kept").Str
	whole := u.Write(kept+".wal", "the log of a whole copy")
	orphan := u.Write(strings.Replace(kept, "-2.duckdb", "-3.duckdb.wal", 1), "its database was never copied")
	u.Run("search", "anything")
	if !exists(whole) || exists(orphan) {
		t.Errorf("the whole copy has its log: %v; the other log is there: %v", exists(whole), exists(orphan))
	}
}
