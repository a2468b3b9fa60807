package mcpserver

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/internal/llm"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

// maxLongCalls is how many calls of one client may run beside its queue.
const maxLongCalls = 128

// longAfter is how long a call that may be long keeps later calls waiting. One
// that needs no model is nearly always done by then, and so stays in order.
var longAfter = sync.OnceValue(func() time.Duration {
	if model, _ := llm.Open(caller.Environment()); model != nil { // the call reports bad settings
		return 200 * time.Millisecond
	}
	return 2 * time.Second
})

// Queue runs one client's calls one at a time, in the order received. The SDK
// alone would run them side by side, so a read could miss the write sent before
// it. A call that proves long steps aside, and goes on while later ones run.
// The zero value is an empty queue.
type Queue struct {
	mu      sync.Mutex
	waiting []*queuedCall
	current *queuedCall
	long    []*queuedCall
}

type queuedCall struct {
	id        jsonrpc.ID
	tool      *toolkit.Tool // nil for a resource, or an unknown name
	start     func()        // called with the queue locked
	drop      func()        // called in place of start, if the client cancels first
	cancelled bool
}

func (c *queuedCall) writes() bool { return c.tool != nil && c.tool.Writes }

// Wait is for Streamable HTTP, where each message has a goroutine. It blocks
// until the message may go to the SDK, and done must follow the response. It
// reports false if the call was cancelled first.
func (q *Queue) Wait(ctx context.Context, body []byte) (done func(), ok bool) {
	message, _ := jsonrpc.DecodeMessage(body) // the SDK answers what is not a message
	request, isRequest := message.(*jsonrpc.Request)
	if isRequest && isCancellation(request) {
		q.cancel(cancelledID(request))
	}
	if !isRequest || !needsOrder(request) {
		return func() {}, true
	}
	ctx, drop := context.WithCancel(ctx)
	defer drop()
	started := make(chan struct{})
	call := newQueuedCall(request, func() { close(started) }, drop)
	q.add(call)
	select {
	case <-started:
		return func() { q.remove(call) }, true
	case <-ctx.Done():
		q.remove(call)
		return nil, false
	}
}

func newQueuedCall(request *jsonrpc.Request, start, drop func()) *queuedCall {
	return &queuedCall{id: request.ID, tool: tools.Find(gjson.GetBytes(request.Params, "name").Str), start: start, drop: drop}
}

func (q *Queue) add(call *queuedCall) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, call)
	q.startNext()
}

// remove forgets a call that has been answered or given up.
func (q *Queue) remove(call *queuedCall) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.current == call {
		q.current = nil
	} else {
		same := func(other *queuedCall) bool { return other == call }
		q.waiting = slices.DeleteFunc(q.waiting, same)
		q.long = slices.DeleteFunc(q.long, same)
	}
	q.startNext()
}

// cancel drops a call that is still waiting. One that has started is for the
// SDK to stop, and keeps its place until it has stopped.
func (q *Queue) cancel(id jsonrpc.ID) {
	var dropped *queuedCall
	q.mu.Lock()
	for _, call := range slices.Concat(q.long, []*queuedCall{q.current}) {
		if call != nil && call.id == id {
			call.cancelled = true
		}
	}
	if i := slices.IndexFunc(q.waiting, func(call *queuedCall) bool { return call.id == id }); i >= 0 {
		dropped = q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	q.mu.Unlock()
	if dropped != nil {
		dropped.drop()
	}
}

// startNext starts the first waiting call, if it may. The caller holds mu.
func (q *Queue) startNext() {
	if q.current != nil || len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0]
	for _, long := range q.long {
		// Writes never overtake a write. Reads wait for it only once it is
		// cancelled, since it is then about to store what it has finished.
		if long.writes() && (next.writes() || long.cancelled) {
			return
		}
	}
	q.waiting[0] = nil // or the array would keep the request in RAM
	q.waiting = q.waiting[1:]
	q.current = next
	next.start()
}

// WatchLongCalls is the middleware that has long calls step aside.
func (q *Queue) WatchLongCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "tools/call" {
			ctx = q.watchCurrent(ctx)
		}
		return next(ctx, method, req)
	}
}

// watchCurrent returns the context for the call that the SDK has just begun.
func (q *Queue) watchCurrent(ctx context.Context) context.Context {
	q.mu.Lock()
	call := q.current
	q.mu.Unlock()
	if call == nil || call.tool == nil || call.tool.GroupCommit { // a plain write never steps aside
		return ctx
	}
	startClock := sync.OnceFunc(func() { time.AfterFunc(longAfter(), func() { q.stepAside(call) }) })
	if call.tool.WaitsOnModel {
		startClock()
		return ctx
	}
	// The clock starts with the work, so that the time to open a memory does not count.
	return withProgress(ctx, func(p caller.Progress) {
		if p.Done < p.Total {
			startClock()
		}
	})
}

func (q *Queue) stepAside(call *queuedCall) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.current == call && len(q.long) < maxLongCalls {
		q.current = nil
		q.long = append(q.long, call)
		q.startNext()
	}
}

// needsOrder reports whether a request touches the memory. Others, such as a ping, never wait.
func needsOrder(request *jsonrpc.Request) bool {
	return request.IsCall() && (request.Method == "tools/call" || request.Method == "resources/read")
}

func isCancellation(request *jsonrpc.Request) bool {
	return !request.IsCall() && request.Method == "notifications/cancelled"
}

func cancelledID(cancellation *jsonrpc.Request) jsonrpc.ID {
	return idAt(cancellation.Params, "requestId")
}

// idAt reads a request's id from a member of an object. It is not valid unless it is a string or a number.
func idAt(object []byte, member string) jsonrpc.ID {
	id, _ := jsonrpc.MakeID(gjson.GetBytes(object, member).Value())
	return id
}
