package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
)

// The fake tools bear real names, by which the queue knows how to treat them.
const (
	readTool      = "get_node"
	writeTool     = "add_node"
	longReadTool  = "ask"
	longWriteTool = "ingest_document"
)

// stdioClient talks to a server whose tools run until the test lets them end.
// Its methods return once the server can do nothing more, and its clock is fake.
type stdioClient struct {
	t      *testing.T
	in     *io.PipeWriter
	stop   context.CancelFunc
	served chan error

	mu       sync.Mutex
	running  map[int64]runningCall
	lines    []string // written by the server, and not yet checked
	writeErr error
}

type runningCall struct {
	ctx context.Context
	end chan struct{}
}

func withStdioClient(t *testing.T, test func(*testing.T, *stdioClient)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		in, input := io.Pipe()
		c := &stdioClient{t: t, in: input, stop: stop, served: make(chan error, 1), running: map[int64]runningCall{}}
		server := mcp.NewServer(serverInfo(), nil)
		for _, name := range []string{readTool, writeTool, longReadTool, longWriteTool} {
			server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]string{"type": "object"}}, c.runTool)
		}
		go func() { c.served <- ServeStdio(ctx, server, in, c) }()
		defer input.Close()
		c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
		c.wantOutput("id", "0")
		test(t, c)
	})
}

// runTool goes on after it is cancelled, as a real tool may for a moment.
func (c *stdioClient) runTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := runningCall{ctx, make(chan struct{})}
	c.mu.Lock()
	c.running[gjson.GetBytes(req.Params.Arguments, "id").Int()] = call
	c.mu.Unlock()
	select {
	case <-call.end:
	case <-c.t.Context().Done():
	}
	return &mcp.CallToolResult{}, nil
}

func (c *stdioClient) Write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lines = append(c.lines, string(line))
	return len(line), c.writeErr
}

func (c *stdioClient) send(lines ...string) {
	c.t.Helper()
	if _, err := io.WriteString(c.in, strings.Join(lines, "\n")+"\n"); err != nil {
		c.t.Fatal(err)
	}
	synctest.Wait()
}

func (c *stdioClient) endCall(id int64) {
	c.mu.Lock()
	close(c.running[id].end)
	delete(c.running, id)
	c.mu.Unlock()
	synctest.Wait()
}

func (c *stdioClient) contextOf(id int64) context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running[id].ctx
}

func (c *stdioClient) waitUntilLong() {
	time.Sleep(longAfter())
	synctest.Wait()
}

func (c *stdioClient) wantRunning(ids ...int64) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	var got []int64
	for id := range c.running {
		got = append(got, id)
	}
	slices.Sort(got)
	if !slices.Equal(got, ids) {
		c.t.Fatalf("calls %v are running, want %v", got, ids)
	}
}

// wantOutput checks the value at a path in each line written since the last check.
func (c *stdioClient) wantOutput(path string, want ...string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	var got []string
	for _, line := range c.lines {
		got = append(got, gjson.Get(line, path).Raw)
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("%s is %v, want %v, in %.500q", path, got, want, c.lines)
	}
	c.lines = nil
}

func (c *stdioClient) wantEnded(want error) {
	c.t.Helper()
	synctest.Wait()
	select {
	case err := <-c.served:
		if !errors.Is(err, want) {
			c.t.Fatalf("the server ended with %v, want %v", err, want)
		}
	default:
		c.t.Fatal("the server has not ended")
	}
}

func callOf(id int, tool string) string { return callWith(id, tool, "0") }

// callWith puts the id last, as the TypeScript SDK does.
func callWith(id int, tool, padding string) string {
	return fmt.Sprintf(`{"method":"tools/call","params":{"name":%q,"arguments":{"id":%d,"padding":%s}},"jsonrpc":"2.0","id":%[2]d}`, tool, id, padding)
}

func pingOf(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

func cancellationOf(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func TestCallsRunOneAtATimeAndPingsPass(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send(callOf(1, writeTool), callOf(2, readTool), callOf(3, readTool), pingOf(4))
		for id := int64(1); id <= 3; id++ {
			c.waitUntilLong()
			c.wantRunning(id)
			c.endCall(id)
		}
		c.wantOutput("id", "4", "1", "2", "3")
	})
}

func TestALongReadLetsEverythingPass(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send(callOf(1, longReadTool), callOf(2, writeTool))
		c.wantRunning(1)
		c.waitUntilLong()
		c.wantRunning(1, 2)
	})
}

func TestALongWriteLetsOnlyReadsPass(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send(callOf(1, longWriteTool), callOf(2, readTool), callOf(3, writeTool), callOf(4, readTool))
		progressListener(c.contextOf(1))(caller.Progress{Stage: "extracting", Total: 2})
		c.waitUntilLong()
		c.endCall(2)
		c.wantRunning(1)
		c.send(cancellationOf(3))
		c.wantRunning(1, 4)
		c.send(cancellationOf(1), callOf(5, readTool))
		c.endCall(4)
		c.wantRunning(1)
		c.endCall(1)
		c.wantRunning(5)
		c.wantOutput("id", "2", "4")
	})
}

func TestCancelledCallsStopAndGetNoResponse(t *testing.T) {
	withStdioClient(t, func(t *testing.T, c *stdioClient) {
		c.send(callOf(1, writeTool), callOf(2, writeTool), callOf(3, readTool))
		c.send(cancellationOf(2), cancellationOf(1), cancellationOf(99))
		c.wantRunning(1)
		if c.contextOf(1).Err() == nil {
			t.Error("the running call was not told to stop")
		}
		c.endCall(1)
		c.wantRunning(3)
		c.endCall(3)
		c.wantOutput("id", "3")
	})
}

func TestBadLinesAreAnswered(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send("not JSON", pingOf(1)+" and more", " \r", `{"id":"a"}`, `{"jsonrpc":"2.0","id":2}`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`, "[]")
		c.wantOutput("[id,error.code]", "[null,-32700]", "[null,-32700]", `["a",-32600]`, "[2,-32600]", "[null,-32600]", "[null,-32600]")
		huge := `"` + strings.Repeat(`\"},\"id\":9`, maxLine/11) + `"`
		deep := strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)
		c.send("\ufeff"+callWith(3, writeTool, huge), callWith(4, writeTool, deep))
		c.wantOutput("[id,result.isError,result.structuredContent.error.code]", `[3,true,"too_large"]`, `[4,true,"too_large"]`)
		c.send(`{"jsonrpc":"2.0","method":"ping","params":`+deep+`,"id":5}`, deep, "\ufeff"+pingOf(6)+"\r")
		c.wantOutput("[id,error.code]", "[5,-32600]", "[null,-32600]", "[6]")
	})
}

func TestAnIDIsInUseUntilItIsAnswered(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send(callOf(1, readTool), pingOf(1))
		c.endCall(1)
		c.send(pingOf(1))
		c.wantOutput("[id,error.code]", "[1,-32600]", "[1]", "[1]")
	})
}

func TestABatchIsAnsweredOnceItIsComplete(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.send("[" + strings.Join([]string{callOf(1, writeTool), "7", callOf(2, readTool), cancellationOf(2), callOf(3, readTool)}, ",") + "]")
		c.endCall(1)
		c.send("[" + cancellationOf(99) + "]")
		c.wantOutput("id")
		c.endCall(3)
		c.wantOutput("#.id", "[null,1,3]")
	})
}

func TestAFullBacklogStopsTheReader(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		padding := `"` + strings.Repeat("x", maxBacklog/5) + `"`
		for id := 1; id <= 4; id++ {
			c.send(callWith(id, writeTool, padding))
		}
		c.send(callWith(5, writeTool, padding), pingOf(6))
		c.wantOutput("id")
		c.endCall(1)
		c.wantOutput("id", "1", "6")
	})
}

func TestEndOfInputWaitsForEveryResponse(t *testing.T) {
	withStdioClient(t, func(t *testing.T, c *stdioClient) {
		c.send(callOf(1, writeTool), callOf(2, writeTool))
		c.in.Close()
		c.endCall(1)
		if c.contextOf(2).Err() != nil {
			t.Error("the end of input cancelled a call")
		}
		c.endCall(2)
		c.wantOutput("id", "1", "2")
		c.wantEnded(nil)
	})
}

func TestShutdownCancelsTheRunningCallAndStartsNoOther(t *testing.T) {
	withStdioClient(t, func(t *testing.T, c *stdioClient) {
		c.send(callOf(1, writeTool), callOf(2, writeTool))
		c.stop()
		synctest.Wait()
		if c.contextOf(1).Err() == nil {
			t.Error("the running call was not told to stop")
		}
		c.endCall(1)
		c.wantRunning()
		c.wantEnded(nil)
	})
}

func TestAFailedWriteEndsTheConnection(t *testing.T) {
	withStdioClient(t, func(_ *testing.T, c *stdioClient) {
		c.writeErr = io.ErrClosedPipe
		c.send(callOf(1, writeTool), callOf(2, writeTool))
		c.endCall(1)
		c.wantRunning()
		c.wantEnded(io.ErrClosedPipe)
	})
}
