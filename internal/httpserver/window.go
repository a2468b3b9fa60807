package httpserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"loregraph/internal/fault"
	"loregraph/tools"
)

// windowID returns the id under which the journal keeps a client's changes. An
// undo that names no change takes the latest under that id.
func (id identity) windowID() string {
	if id.session == "" && !id.mayBeSeveral() {
		return fmt.Sprintf("http: %x", digestOf(fmt.Sprint(id.name, id.program, id.address)))
	}
	return rand.Text() // a session's own id is a secret
}

// mayBeSeveral reports whether the requests can come from several agents, such
// as two windows of one program. REST is for programs, which choose their names.
func (id identity) mayBeSeveral() bool { return id.session == "" && !id.named && id.route != apiPath }

// sharedWindow guards the undo of a client that may be several agents. With two
// changes in the window, the latest may be another agent's, so undo needs a number.
type sharedWindow struct {
	// Writes share the lock. An undo with no number takes it alone, so that no
	// change slips in between its check and its work.
	writing sync.RWMutex
	changes atomic.Int64
}

var errWhichChange = fault.Invalid(`undo needs the number of a change here: without a session, the server can't tell yours from another agent's. ` +
	`Give the "change" of your write's reply, as in {"change":42}`)

// write runs a call of a tool that writes.
func (w *sharedWindow) write(ctx context.Context, tool *tools.Tool, run func(context.Context) tools.Reply) tools.Reply {
	if tool.Name == "undo" && ctx.Value(namesChangeKey{}) == nil {
		return w.undoOnlyChange(ctx, run)
	}
	w.writing.RLock()
	defer w.writing.RUnlock()
	reply := run(ctx)
	// A call that was cut short may have made a change, and the tools of the compat set report none.
	_, isCompat := tool.CompatText(reply)
	if tool.Name != "undo" && (ctx.Err() != nil || isCompat || gjson.Get(reply.Text, "change").Exists()) {
		w.changes.Add(1)
	}
	return reply
}

func (w *sharedWindow) undoOnlyChange(ctx context.Context, run func(context.Context) tools.Reply) tools.Reply {
	if !w.writing.TryLock() {
		return tools.Failure(errWhichChange)
	}
	defer w.writing.Unlock()
	if w.changes.Load() > 1 {
		return tools.Failure(errWhichChange)
	}
	reply := run(ctx)
	if !reply.Failed {
		w.changes.Store(0)
	}
	return reply
}

type namesChangeKey struct{}

// noteChange marks a request whose arguments hold the number of a change.
func noteChange(r *http.Request, arguments gjson.Result) *http.Request {
	if arguments.Get("change").Int() < 1 {
		return r
	}
	return r.WithContext(context.WithValue(r.Context(), namesChangeKey{}, true))
}
