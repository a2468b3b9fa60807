package meaning

import (
	"context"
	"maps"
	"slices"
	"time"

	"loregraph/internal/memory"
)

// Several servers may share one PostgreSQL memory. So that a node is embedded only
// once, the leader works through a long queue, and the others copy what it stores.

// leaderPoll is the state of polling for the leader's vectors. It is zero while there is no polling.
type leaderPoll struct {
	next   time.Time
	misses int // polls in a row that found nothing
}

// leavesToLeader reports whether another server should work through the queue.
// A few new nodes are embedded here, so that they can be found at once. So is
// the rest if the leader stores nothing, since it may lack the model or its key.
func (w *worker) leavesToLeader() bool {
	const few, mostMisses = 32, 8
	polling := !w.poll.next.IsZero()
	return !w.memory.Leads() && w.poll.misses < mostMisses && (polling || len(w.queue) > few)
}

// copyFromLeader takes the stored vectors that fit the queue's nodes, if a poll is due.
func (w *worker) copyFromLeader(ctx context.Context) error {
	const pauseFactor = 10 // the pause is this many times as long as the poll took
	started := time.Now()
	if started.Before(w.poll.next) {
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
	if err := w.readTexts(ctx, slices.Collect(maps.Keys(stored)), func(id, text string) {
		if digest(stored[id]) != digestOf(w.provider.ID(), text) {
			delete(stored, id)
		}
	}); err != nil {
		return err
	}
	w.poll.next = time.Now().Add(max(time.Second, pauseFactor*time.Since(started)))
	w.poll.misses++
	w.set(func() {
		for id, value := range stored {
			if w.index.Set(id, value[len(digest{}):]) {
				w.digests[id] = digest(value)
				w.poll.misses = 0
				delete(w.queued, id)
			}
		}
		w.queue = slices.DeleteFunc(w.queue, func(id string) bool { return !w.queued[id] })
		w.pending = len(w.queue)
	})
	return nil
}
