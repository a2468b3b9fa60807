package meaning

import (
	"context"
	"maps"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// changes gathers the nodes whose text may have changed. It needs no lock of its
// own: writes add to it under the memory's write lock, and only the one worker
// empties it, under the read lock.
type changes struct{ ids map[string]bool }

var changesOf = memory.Derive(func(*graph.Graph) *changes { return &changes{map[string]bool{}} })

func (c *changes) Follow(_ *graph.Graph, d graph.Delta) {
	for _, p := range d.Nodes {
		c.ids[p.Latest().ID] = true
	}
}

// review drops the vectors that no longer fit their nodes, and queues the nodes
// that lack one. It looks at all nodes the first time, and after a reload.
func (w *worker) review(ctx context.Context) error {
	var ids []string
	var seq int64
	var followed *changes
	if err := w.memory.Read(func(s *memory.State) error {
		seq = s.Seq
		followed = changesOf.Of(s)
		if followed == w.changes {
			ids = slices.Collect(maps.Keys(followed.ids))
		} else {
			ids = slices.Collect(maps.Keys(w.digests))
			ids = slices.DeleteFunc(ids, func(id string) bool { return s.Graph.Node(id) != nil })
			for _, n := range s.Graph.Nodes() {
				ids = append(ids, n.ID)
			}
		}
		followed.ids = map[string]bool{}
		return nil
	}); err != nil {
		return err
	}
	var stale []string
	w.changes = nil // if reading fails, the ids are lost, and the next review must look at all nodes
	if err := w.readTexts(ctx, ids, func(id, text string) {
		made, has := w.digests[id]
		if has && made == digestOf(w.provider.ID(), text) {
			return
		}
		if has {
			stale = append(stale, id)
		}
		if text != "" {
			w.enqueue(id)
		}
	}); err != nil {
		return err
	}
	w.changes = followed
	w.set(func() {
		for _, id := range stale {
			w.index.Delete(id)
			delete(w.digests, id)
			w.saveLater(memory.Extra{Key: id})
		}
		w.stage = Ready
		w.pending = len(w.queue)
		w.busySince = time.Now()
		if !w.sizeChanged {
			w.reviewedSeq = seq
		}
	})
	return nil
}

// readTexts visits the text of each id, and lets writers in between.
func (w *worker) readTexts(ctx context.Context, ids []string, visit func(id, text string)) error {
	for chunk := range slices.Chunk(ids, 500) {
		if err := w.memory.Read(func(s *memory.State) error {
			for _, id := range chunk {
				visit(id, textOf(s.Graph.Node(id)))
			}
			return ctx.Err()
		}); err != nil {
			return err
		}
	}
	return nil
}
