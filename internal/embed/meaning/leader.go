package meaning

import (
	"context"
	"maps"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// Several servers may share one PostgreSQL memory. So that a node is embedded only
// once, the leader works through a long queue, and the others copy what it stores.

// leaderPoll is the state of polling for the leader's vectors. It is zero while there is no polling.
type leaderPoll struct {
	next   time.Time
	misses int // polls in a row that found nothing
}

// leavesToLeader reports whether another server should work through a queue.
// A few new nodes are embedded here, so that they can be found at once. So is
// the rest if the leader stores nothing, since it may lack the model or its key.
func (w *worker) leavesToLeader(poll leaderPoll, waiting int) bool {
	const few, mostMisses = 32, 8
	polling := !poll.next.IsZero()
	return !w.memory.Leads() && poll.misses < mostMisses && (polling || waiting > few)
}

// copyFromLeader takes the stored vectors that fit the queue's nodes, if a poll is due.
func (w *worker) copyFromLeader(ctx context.Context, poll *leaderPoll) error {
	const pauseFactor = 10 // the pause is this many times as long as the poll took
	started := time.Now()
	if started.Before(poll.next) {
		time.Sleep(50 * time.Millisecond) // briefly, so that new writes are still reviewed
		return nil
	}
	stored := map[string][]byte{}
	if err := w.memory.Extras(ctx, VectorSpace, func(e memory.Extra) {
		if w.queued[e.Key] && len(e.Value) > len(digest{}) {
			stored[e.Key] = e.Value
		}
	}); err != nil {
		return err
	}
	var fitting []*graph.Node
	if err := w.readNodes(ctx, slices.Collect(maps.Keys(stored)), func(id string, n *graph.Node) {
		if digest(stored[id]) == digestOf(w.provider.ID(), textOf(n)) {
			fitting = append(fitting, n)
		}
	}); err != nil {
		return err
	}
	poll.next = time.Now().Add(max(time.Second, pauseFactor*time.Since(started)))
	poll.misses++
	w.set(func() {
		for _, n := range fitting {
			if value := stored[n.ID]; w.index.Set(n.ID, value[len(digest{}):]) {
				w.noteVector(n, digest(value))
				poll.misses = 0
				delete(w.queued, n.ID)
			}
		}
		w.queue = slices.DeleteFunc(w.queue, func(id string) bool { return !w.queued[id] })
		w.messages = slices.DeleteFunc(w.messages, func(m waitingMessage) bool { return !w.queued[m.id] })
		w.pending, w.pendingMessages = len(w.queue), len(w.messages)
	})
	return nil
}
