package httpserver

import (
	"context"
	"sync"
	"sync/atomic"
)

// queue lets a session's calls through one at a time, in the order in which
// they came. A long call gives up its turn, and later writes still wait for a long write.
type queue struct {
	turn    chan struct{} // Go wakes a channel's senders in order
	writing chan struct{}
	waiting sync.Map // a request's id, as JSON → context.CancelFunc
	// leave gives up the turn of the latest call, unless that is over.
	leave atomic.Pointer[func()]
}

func newQueue() *queue {
	return &queue{turn: make(chan struct{}, 1), writing: make(chan struct{}, 1)}
}

// wait reports whether the call's turn has come, after which it must call done.
func (q *queue) wait(ctx context.Context, id string, writes bool) (done func(), ok bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	q.waiting.Store(id, cancel)
	defer q.waiting.Delete(id)
	select {
	case q.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, false
	}
	leave := sync.OnceFunc(func() { <-q.turn })
	q.leave.Store(&leave)
	if !writes {
		return leave, true
	}
	select {
	case q.writing <- struct{}{}:
	case <-ctx.Done():
		leave()
		return nil, false
	}
	return func() {
		<-q.writing
		leave()
	}, true
}

// cancel drops a call that has not begun, and of which the SDK knows nothing yet.
func (q *queue) cancel(id string) {
	if cancel, ok := q.waiting.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
}
