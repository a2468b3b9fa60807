//go:build unix

package durability

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func startJob(u *harness.User) *harness.Client {
	c := harness.Connect(u.T, harness.AsJob(u.Command()), harness.Options{})
	c.OK("get_schema", `{}`)
	return c
}

func TestOthersCarryOnWhileTheOwnerIsSuspended(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	clients := []*harness.Client{startJob(u), startJob(u)}
	// The two take turns, so that each time it is the owner that is suspended.
	for i, sig := range []syscall.Signal{syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTSTP} {
		owner, other := clients[i%2], clients[1-i%2]
		if pid := ownerOf(u.File("memory")); pid != owner.Cmd.Process.Pid {
			t.Fatalf("the owner is %d, not %d", pid, owner.Cmd.Process.Pid)
		}
		resume := harness.Suspend(t, owner.Cmd, sig)
		other.OK("add_node", note(fmt.Sprint("n", i)))
		resume()
		owner.OK("get_node", `{"id":"n%d"}`, i)
	}
	must(t, syscall.Kill(-ownerOf(u.File("memory")), syscall.SIGTTOU))
	clients[0].OK("add_node", note("last"))
	wantNodes(u, 4)
}

func TestWritesUnderWayLandOnceAcrossSuspensions(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	clients := []*harness.Client{startJob(u), startJob(u)}
	var writers sync.WaitGroup
	var done atomic.Bool
	var stored [2]atomic.Int64
	for i, c := range clients {
		writers.Go(func() {
			for !done.Load() {
				if reply, err := c.Try("add_node", `{"type":"note"}`); !reply.Get("success").Bool() {
					t.Errorf("a write failed: %s %v", reply.Raw, err)
					return
				}
				stored[i].Add(1)
			}
		})
	}
	goesOn := func(i int) {
		mark := stored[i].Load() + 3
		eventually(t, "writes go on", func() bool { return t.Failed() || stored[i].Load() >= mark })
	}
	for round := range 4 {
		resume := harness.Suspend(t, clients[round%2].Cmd, syscall.SIGTSTP)
		goesOn(1 - round%2)
		resume()
		goesOn(round % 2)
	}
	done.Store(true)
	writers.Wait()
	wantNodes(u, int(stored[0].Load()+stored[1].Load()))
}

func TestALongCallOfASuspendedCommandRunsAgain(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.Method == http.MethodPost && requests.Add(1) == 1 {
			<-r.Context().Done()
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, `{"entities":[],"relations":[],"facts":[]}`)
	}))
	t.Cleanup(model.Close)
	u := harness.NewUser(t)
	u.Env = []string{"LOREGRAPH_LLM_URL=" + model.URL}
	command := harness.AsJob(u.Command("call", "ingest_document", `{"title":"Plan","text":"Ana leads the move."}`))
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	eventually(t, "the model is asked", func() bool { return requests.Load() > 0 })
	resume := harness.Suspend(t, command, syscall.SIGTSTP)
	other := startOwner(u)
	resume()
	must(t, command.Wait())
	harness.Holds(t, other.OK("search", `{"query":"leads"}`).Raw, "Ana leads")
}

func TestLastingCommandsLetGoWhileSuspended(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"serve --listen 127.0.0.1:0", "import notes --watch"} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			u.Write("notes/a.md", "Ana drinks tea")
			command := harness.AsJob(u.Command(strings.Fields(args)...))
			must(t, command.Start())
			t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
			owns := func() bool { return ownerOf(u.File("memory")) == command.Process.Pid }
			eventually(t, "it owns the memory", owns)
			resume := harness.Suspend(t, command, syscall.SIGTSTP)
			u.Run("call", "add_node", note("meanwhile"))
			resume()
			u.Write("notes/b.md", "Ben drinks coffee")
			eventually(t, "it owns the memory again", owns)
			u.Run("get", "meanwhile")
		})
	}
}

// A client may stop by itself and leave its server running, with nobody reading.
func TestAnOwnerWhoseOutputIsStuckServesOthers(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	unread, full, err := os.Pipe()
	must(t, err)
	defer unread.Close()
	defer full.Close()
	must(t, full.SetWriteDeadline(time.Now().Add(time.Second)))
	_, _ = full.Write(make([]byte, 4<<20)) // it takes what fits
	owner := u.Command()
	owner.Stdout, owner.Stderr = full, full
	in, err := owner.StdinPipe()
	must(t, err)
	must(t, owner.Start())
	t.Cleanup(func() { _, _ = owner.Process.Kill(), owner.Wait() })
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n")
	must(t, err)
	eventually(t, "the memory is open", func() bool { return exists(schemaFile(u)) })
	other := u.Start()
	other.OK("add_node", note("a"))
	u.Write(schemaFile(u), "nodes: [") // which the owner logs while it holds the write lock
	other.OK("add_node", note("b"))
}
