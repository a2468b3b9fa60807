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
	var stale, messages []string // messages are those whose vector fits
	waiting := len(w.messages)
	w.changes = nil // if reading fails, the ids are lost, and the next review must look at all nodes
	if err := w.readNodes(ctx, ids, func(id string, n *graph.Node) {
		made, has := w.digests[id]
		text := w.textToSend(n)
		if has && made == digestOf(w.provider.ID(), text) {
			if n.Type == graph.Message {
				messages = append(messages, id)
			}
			return
		}
		if has {
			stale = append(stale, id)
		}
		if text != "" {
			w.enqueue(n)
		}
	}); err != nil {
		return err
	}
	w.changes = followed
	if len(w.messages) > waiting {
		w.sortMessages()
	}
	w.set(func() {
		for _, id := range messages {
			w.embeddedMessages[id] = true
		}
		for _, id := range stale {
			delete(w.embeddedMessages, id)
			w.index.Delete(id)
			delete(w.digests, id)
			w.saveLater(memory.Extra{Key: id})
		}
		w.stage = Ready
		w.pending, w.pendingMessages = len(w.queue), len(w.messages)
		w.busySince = time.Now()
		if !w.sizeChanged {
			w.reviewedSeq = seq
		}
	})
	return nil
}

// readNodes visits the node of each id, or nil if it is gone, and lets writers in between.
func (w *worker) readNodes(ctx context.Context, ids []string, visit func(id string, n *graph.Node)) error {
	for chunk := range slices.Chunk(ids, 500) {
		if err := w.memory.Read(func(s *memory.State) error {
			for _, id := range chunk {
				visit(id, s.Graph.Node(id))
			}
			return ctx.Err()
		}); err != nil {
			return err
		}
	}
	return nil
}
