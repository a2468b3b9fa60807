//go:build unix

package durability

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestProcessesStartedTogetherMakeOneMemory(t *testing.T) {
	u := harness.NewUser(t)
	var started []*exec.Cmd
	for i := range 4 {
		started = append(started, u.Command("call", "add_node", note(fmt.Sprint("n", i))))
		started[i].Stderr = t.Output()
		must(t, started[i].Start())
	}
	for _, cmd := range started {
		must(t, cmd.Wait())
	}
	wantNodes(u, 4)
	a, b := u.Start("twice"), u.Start("twice")
	harness.Want(t, a.OK("get_schema", `{}`), "@this", b.OK("get_schema", `{}`).Get("@ugly").Raw)
	for _, name := range []string{"memory", "twice"} {
		files, _ := filepath.Glob(filepath.Join(u.Home, name, "*.duckdb"))
		schemas, _ := filepath.Glob(filepath.Join(u.Home, name, "*.yaml"))
		if len(files) != 1 || len(schemas) != 1 {
			t.Errorf("%s has %v and %v", name, files, schemas)
		}
	}
}

func TestEveryWayToAFileFindsOneOwner(t *testing.T) {
	u := harness.NewUser(t)
	owner := startOwner(u)
	must(t, os.Symlink(u.File("memory"), filepath.Join(u.Dir, "link.duckdb")))
	must(t, os.Symlink(filepath.Dir(u.File("memory")), filepath.Join(u.Dir, "folder")))
	for i, way := range []string{"memory", "home/memory/memory.duckdb", "./link.duckdb", "folder/memory.duckdb"} {
		u.Run("call", "add_node", note(fmt.Sprint("n", i)), "-m", way)
		owner.OK("get_node", `{"id":"n%d"}`, i)
	}
	harness.Want(t, u.Run("doctor", "--json").JSON(), "memories.0.owner.pid", fmt.Sprint(owner.Cmd.Process.Pid))
}

func TestUnusualPaths(t *testing.T) {
	u := harness.NewUser(t)
	deep := filepath.Join(u.Dir, strings.Repeat("o'deep [é]/", 20), "m.duckdb")
	owner := u.Start(deep)
	owner.OK("add_node", note("a"))
	u.Run("call", "add_node", note("b"), "-m", deep, "--client", "caf\xe9")
	socket := gjson.Get(u.Read(deep+".owner"), "socket").Str
	must(t, owner.Close())
	wantNodes(u, 2, "-m", deep)
	if exists(filepath.Dir(socket)) {
		t.Errorf("%s was left behind", socket)
	}
	u.Refused(`path that holds \"?\"`, "call", "add_node", note("a"), "-m", "./why?/m.duckdb")
}

func TestACopiedFolderIsAMemoryOfItsOwn(t *testing.T) {
	u := harness.NewUser(t)
	owner := startOwner(u)
	owner.OK("add_node", note("a"))
	for _, suffix := range []string{"", ".wal", ".owner", ".lock"} {
		u.Write("copy/memory.duckdb"+suffix, u.Read(u.File("memory")+suffix))
	}
	u.Run("call", "add_node", note("b"), "-m", "copy/memory.duckdb")
	owner.Fails("not_found", "b", "get_node", `{"id":"b"}`)
	wantNodes(u, 2, "-m", "copy/memory.duckdb")
}

func TestAStoppedOwnerIsNamed(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	owner, other := startOwner(u), u.Start()
	other.OK("add_node", note("a"))
	must(t, owner.Cmd.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(owner.Cmd.Process.Pid, nil, syscall.WUNTRACED, nil) // a signal takes a moment to arrive
	must(t, err)
	other.Fails("unavailable", fmt.Sprint("process ", owner.Cmd.Process.Pid), "add_node", note("refused"))
	must(t, owner.Cmd.Process.Signal(syscall.SIGCONT))
	other.OK("add_node", note("b"))
	wantNodes(u, 2) // the refused write is not carried out on waking
}

func TestLeftoversOfADeadOwnerAreHarmless(t *testing.T) {
	u := harness.NewUser(t)
	file, owner := u.File("memory"), startOwner(u)
	owner.OK("add_node", note("a"))
	kill(owner)
	if !exists(file+".sock") || !exists(file+".owner") || !exists(file+".lock") {
		t.Fatal("the kill left nothing behind")
	}
	wantNodes(u, 1)
	for _, suffix := range []string{".sock", ".owner", ".lock"} {
		u.Write(file+suffix, `{"pid": garbage`)
	}
	startOwner(u)
	wantNodes(u, 1)
}

func TestAnOwnerMendsItsDeletedFiles(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	file := u.File("memory")
	startOwner(u).OK("add_node", note("a"))
	for _, suffix := range []string{".sock", ".owner"} {
		must(t, os.Remove(file+suffix))
		wantNodes(u, 1)
	}
	for _, suffix := range []string{".lock", ".sock", ".owner"} {
		must(t, os.Remove(file+suffix))
	}
	eventually(t, "the files are back", func() bool { return exists(file+".lock") && exists(file+".owner") })
	wantNodes(u, 1)
}

func TestAnOwnerOfADeletedMemoryStoresNothing(t *testing.T) {
	u := harness.NewUser(t)
	old := startOwner(u)
	old.OK("add_node", note("a"))
	must(t, os.RemoveAll(u.Home))
	old.Fails("unavailable", "deleted, moved or replaced", "add_node", note("b"))
	next := startOwner(u)
	next.OK("add_node", note("c"))
	must(t, old.Close())
	u.Run("call", "add_node", note("d"))
	kill(next) // its writes are only in its log, which the old owner must have left alone
	wantNodes(u, 2)
}

func TestVersionsMeetSafely(t *testing.T) {
	u := harness.NewUser(t)
	owner, path := startOwner(u), u.File("memory")+".owner"
	address := u.Read(path)
	remedies := map[string]string{
		`"protocol":1`:            fmt.Sprint("Restart the client that runs process ", owner.Cmd.Process.Pid),
		`"protocol":7,"new":true`: "Restart this client",
	}
	for protocol, remedy := range remedies {
		// Stopped, it can't mend its address, and its socket still takes connections.
		must(t, owner.Cmd.Process.Signal(syscall.SIGSTOP))
		u.Write(path, strings.Replace(address, `"protocol":6`, protocol, 1))
		r := u.Pipe("", "call", "add_node", note("a"))
		u.Write(path, address)
		must(t, owner.Cmd.Process.Signal(syscall.SIGCONT))
		if r.Code != 1 || !strings.Contains(r.Stdout, "can't share it") || !strings.Contains(r.Stdout, remedy) {
			t.Errorf("%s: got %+v", protocol, r)
		}
	}
	wantNodes(u, 0)
}

func TestTheOwnersFlagsDoNotGovernOthers(t *testing.T) {
	u := harness.NewUser(t)
	owner := u.Start("--read-only")
	owner.OK("get_schema", `{}`)
	u.Run("call", "add_node", note("a"))
	u.Refused("read-only", "check", "--accept", "--read-only")
	u.Refused("read-only", "purge", "a", "--yes", "--read-only")
	owner.OK("get_node", `{"id":"a"}`)
}
