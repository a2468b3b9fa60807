package durability

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"loregraph/test/internal/harness"
)

// limitFiles keeps a running server's files from growing past a size, as on a full disk.
func limitFiles(t *testing.T, c *harness.Client, bytes uint64) {
	t.Helper()
	must(t, unix.Prlimit(c.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
}

func TestALogThatIsDeletedOnAFullDisk(t *testing.T) {
	u := harness.NewUser(t)
	owner := startOwner(u)
	owner.OK("apply_schema", declareKind)
	owner.OK("batch", addMany("n", "kind0", 3))
	limitFiles(t, owner, 1)
	must(t, os.Remove(u.File("memory")+".wal"))
	for range 2 {
		owner.Fails("unavailable", "disk is full", "add_node", note("refused"))
		owner.OK("get_node", `{"id":"n2"}`)
	}
	limitFiles(t, owner, unix.RLIM_INFINITY)
	harness.Want(t, owner.OK("add_node", note("after")), "change", "3")
	kill(owner)
	harness.Want(t, u.Run("check", "--json").JSON(), "[nodes,notes]", "[4,[]]")
}
