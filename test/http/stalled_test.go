//go:build unix

package http_test

import (
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// stalled starts a server whose calls can be held up, by suspending the memory's owner.
func stalled(t *testing.T, flags ...string) (s server, hold, release func()) {
	u := harness.NewUser(t)
	owner := u.Start("work")
	owner.OK("list_edges", `{}`)
	s = serve(u, flags...)
	eventually(t, "the server is up", func() bool { return s.do("GET /healthz", "").status == 200 })
	release = func() { _ = owner.Cmd.Process.Signal(syscall.SIGCONT) }
	t.Cleanup(release)
	return s, func() {
		must(t, owner.Cmd.Process.Signal(syscall.SIGSTOP))
		time.Sleep(arrival)
	}, release
}

// arrival is ample time for a request or a signal to arrive.
const arrival = 250 * time.Millisecond

func TestSessionRunsCallsInOrder(t *testing.T) {
	s, hold, release := stalled(t)
	in := s.session("/mcp")
	hold()
	var calls sync.WaitGroup
	for i := range 5 {
		calls.Go(func() {
			if _, err := in.try("POST /mcp", toolCall(fmt.Sprint(i), "add_node", fmt.Sprintf(`{"id":"n%d","type":"note"}`, i))); err != nil {
				t.Error(err)
			}
		})
		time.Sleep(arrival)
	}
	want(t, in.expect(200, "POST /mcp", `{"jsonrpc":"2.0","id":"p","method":"ping"}`).Result, "result", "{}")
	in.expect(202, "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"2"}}`)
	release()
	calls.Wait()
	want(t, s.expect(200, "POST /api/v1/tools/history", "").Result, "changes.#.ids.0", `["n4","n3","n1","n0"]`)
}

func TestSlowCallIsStopped(t *testing.T) {
	s, hold, _ := stalled(t, "--timeout", "1s")
	hold()
	if r := s.refuses(503, "unavailable", "GET /api/v1/nodes", ""); !strings.Contains(r.body, "--timeout") {
		t.Errorf("the remedy is missing: %s", r.body)
	}
}

func TestShutdownEndsStreamsAndFinishesCalls(t *testing.T) {
	s, hold, release := stalled(t)
	streams := []func() string{s.stream("/api/v1/events"), s.stream("/mcp/sse"), s.session("/mcp").stream("/mcp")}
	streams[0]()
	streams[1]()
	hold()
	answered := make(chan int)
	go func() {
		r, _ := s.try("POST /api/v1/nodes", `{"type":"note"}`)
		answered <- r.status
	}()
	time.Sleep(arrival)
	must(t, s.Cmd.Process.Signal(syscall.SIGTERM))
	for i, next := range streams {
		if data := next(); data != "" {
			t.Errorf("stream %d went on with %s", i, data)
		}
	}
	release()
	if status := <-answered; status != 201 {
		t.Errorf("the call under way got status %d", status)
	}
	must(t, s.Cmd.Wait())
}

func TestShutdownAnswersAnSSECallUnderWay(t *testing.T) {
	s, hold, release := stalled(t)
	next, quiet := s.stream("/mcp/sse"), s.stream("/mcp/sse")
	post := "POST " + next()
	quiet()
	s.expect(202, post, initialize)
	next()
	hold()
	s.expect(202, post, toolCall("write", "add_node", `{"type":"note"}`))
	// The answer to the ping shows that the server has read the call before it.
	s.expect(202, post, `{"jsonrpc":"2.0","id":"ping","method":"ping"}`)
	want(t, gjson.Parse(next()), "id", `"ping"`)
	must(t, s.Cmd.Process.Signal(syscall.SIGTERM))
	quiet() // it ends when shutdown begins
	release()
	want(t, gjson.Parse(next()), "[id,result.structuredContent.success]", `["write",true]`)
	must(t, s.Cmd.Wait())
}

func TestUIOpensTheBrowser(t *testing.T) {
	u := harness.NewUser(t)
	opened := u.StandInBrowser("")
	s := start(u, "ui")
	eventually(t, "the browser has the link", func() bool { return len(opened()) == 1 && opened()[0]+"\n" == s.Printed })
}
