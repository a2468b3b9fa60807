package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/caller"
	"loregraph/internal/llm"
	"loregraph/tools"
)

// patience is how long a call that may be long keeps later calls waiting. One
// that needs no model is nearly always done by then, and so stays in order.
var patience = sync.OnceValue(func() time.Duration {
	if model, _ := llm.Open(environment()); model != nil { // the call reports bad settings
		return 200 * time.Millisecond
	}
	return 2 * time.Second
})

// WhenLong returns the context for a call of the tool, and calls tell if the
// call proves to be long. The call may have ended by then.
func WhenLong(ctx context.Context, tool *tools.Tool, tell func()) context.Context {
	if tool == nil || tool.SharesCommits() {
		return ctx
	}
	startClock := func() { time.AfterFunc(patience(), tell) }
	if tool.WaitsOnModel {
		startClock()
		return ctx
	}
	// The clock starts with the work, so that the time to open a memory does not count.
	var once sync.Once
	return withProgress(ctx, func(p caller.Progress) {
		if p.Done < p.Total {
			once.Do(startClock)
		}
	})
}

// watchIfLong returns the context for a running call, which steps aside if it proves to be long.
func (s *stdio) watchIfLong(ctx context.Context, t *turn) context.Context {
	if t == nil {
		return ctx
	}
	return WhenLong(ctx, t.tool, func() { s.stepAside(t) })
}

// stepAside lets later calls begin while t goes on.
func (s *stdio) stepAside(t *turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.running) == 1 && s.running[0] == t && len(s.aside) < maxRunning {
		s.running = nil
		s.aside = append(s.aside, t)
		s.advance()
	}
}

// heldBack reports whether next must wait for a long call. Only a long write
// holds any back: other writes, and reads too once it is cancelled, since it is
// then about to store what it has finished. The caller holds mu.
func (s *stdio) heldBack(next *turn) bool {
	return slices.ContainsFunc(s.aside, func(long *turn) bool {
		return long.writes() && (next.writes() || s.open[long.request.ID].cancelled)
	})
}

type stdioKey struct{}

// watchLongCalls is watchIfLong for the calls that the SDK runs for a stdio connection.
func watchLongCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if s, ok := ctx.Value(stdioKey{}).(*stdio); ok && method == "tools/call" {
			ctx = s.watchIfLong(ctx, s.turnOfSDK())
		}
		return next(ctx, method, req)
	}
}

// turnOfSDK returns the call that the SDK has just begun. It is given a call
// only when no other is running.
func (s *stdio) turnOfSDK() *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.running) == 0 { // a client has used one id twice
		return nil
	}
	return s.running[0]
}
