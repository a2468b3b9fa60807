package mcpserver

import (
	"context"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/caller"
)

type progressKey struct{}

// withProgress returns a context whose call also reports its progress to hear.
func withProgress(ctx context.Context, hear func(caller.Progress)) context.Context {
	earlier := progressListener(ctx)
	return context.WithValue(ctx, progressKey{}, func(p caller.Progress) {
		earlier(p)
		hear(p)
	})
}

// progressListener returns what reports to all who have asked through withProgress.
func progressListener(ctx context.Context) func(caller.Progress) {
	if listener, ok := ctx.Value(progressKey{}).(func(caller.Progress)); ok {
		return listener
	}
	return func(caller.Progress) {}
}

// notifyProgress turns the progress of the call that gets the returned context
// into MCP notifications, if the client has sent a token. finish returns once
// the last has been sent, so it must come before the response.
func notifyProgress(ctx context.Context, token any, send func(*mcp.ProgressNotificationParams)) (_ context.Context, finish func()) {
	if token == nil {
		return ctx, func() {}
	}
	n := &notifier{token: token, unsent: make(chan *mcp.ProgressNotificationParams, 64), last: caller.Progress{Done: -1}}
	// A call may hold the memory's write lock while it reports, so it must never
	// wait for a client that does not read. Another goroutine sends.
	n.sending.Go(func() {
		for params := range n.unsent {
			if ctx.Err() == nil { // a cancelled call gets no more messages
				send(params)
			}
		}
	})
	return withProgress(ctx, n.report), n.finish
}

type notifier struct {
	token   any
	unsent  chan *mcp.ProgressNotificationParams
	sending sync.WaitGroup

	mu       sync.Mutex
	last     caller.Progress // Done is -1 before the first report
	base     int64           // what the earlier stages count for
	finished bool
}

func (n *notifier) report(p caller.Progress) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case n.finished:
		return
	case p.Stage != n.last.Stage || p.Done < n.last.Done:
		// MCP wants one number that always rises. Each stage counts from 0, and
		// so does a call that is sent again to a new owner.
		n.base += n.last.Done + 1
	case p.Done == n.last.Done:
		return
	}
	n.last = p
	params := &mcp.ProgressNotificationParams{ProgressToken: n.token, Progress: float64(n.base + p.Done), Message: p.Stage}
	if p.Total > 0 {
		params.Total = float64(n.base + p.Total)
		params.Message = fmt.Sprintf("%s: %d of %d", p.Stage, p.Done, p.Total)
	}
	select {
	case n.unsent <- params:
	default: // the client is far behind, and a later report says more
	}
}

func (n *notifier) finish() {
	n.mu.Lock()
	n.finished = true
	close(n.unsent)
	n.mu.Unlock()
	n.sending.Wait()
}
