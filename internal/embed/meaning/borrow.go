package meaning

import (
	"context"
	"maps"
	"slices"
	"time"

	"loregraph/internal/memory"
)

// loan is how a server fares in waiting for the vectors of the one that leads.
type loan struct {
	lookAt time.Time
	misses int // looks in a row that found nothing
}

// leavesToLeader reports whether another server should work through the queue.
// A few new nodes are embedded here, so that they can be found at once; so is
// the rest if the leader makes no headway, since it may lack the model or its key.
func (f *filler) leavesToLeader() bool {
	const few, mostMisses = 32, 8
	waiting := !f.loan.lookAt.IsZero()
	return !f.memory.Leads() && f.loan.misses < mostMisses && (waiting || len(f.queue) > few)
}

// borrow takes the stored vectors that fit the queue's nodes.
func (f *filler) borrow(ctx context.Context) error {
	const restPerWork = 10
	started := time.Now()
	if started.Before(f.loan.lookAt) {
		time.Sleep(50 * time.Millisecond) // briefly, so that new writes are still reviewed
		return nil
	}
	stored := map[string][]byte{}
	if err := f.memory.Extras(ctx, VectorSpace, func(e memory.Extra) {
		if f.queued[e.Key] && len(e.Value) > len(digest{}) {
			stored[e.Key] = e.Value
		}
	}); err != nil {
		return err
	}
	if err := f.readTexts(ctx, slices.Collect(maps.Keys(stored)), func(id, text string) {
		if digest(stored[id]) != digestOf(f.provider.ID(), text) {
			delete(stored, id)
		}
	}); err != nil {
		return err
	}
	f.loan = loan{time.Now().Add(max(time.Second, restPerWork*time.Since(started))), f.loan.misses + 1}
	f.set(func() {
		for id, value := range stored {
			if f.index.Set(id, value[len(digest{}):]) == nil {
				f.digests[id], f.loan.misses = digest(value), 0
				delete(f.queued, id)
			}
		}
		f.queue = slices.DeleteFunc(f.queue, func(id string) bool { return !f.queued[id] })
		f.pending = len(f.queue)
	})
	return nil
}
