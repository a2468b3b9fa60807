package memory

import (
	"context"
	"math"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// Lookback tells a change in the making what items were like at an earlier
// change. It reads each part of the journal once, however often it is asked.
// It may be used only inside the Update that builds the change.
type Lookback struct {
	store  datastore.Store
	change *Change
	// oldest is how far back the journal has been read.
	oldest       int64
	lastRestore  int64
	nodeVersions versions[graph.Node]
	edgeVersions versions[graph.Edge]
}

// Lookback returns a Lookback for a change that is being built.
func (m *Memory) Lookback(c *Change) *Lookback {
	return &Lookback{
		store: m.store, change: c, oldest: c.base.Seq,
		nodeVersions: versions[graph.Node]{}, edgeVersions: versions[graph.Edge]{},
	}
}

// Latest returns the number of the last change before the one in the making.
func (l *Lookback) Latest() int64 { return l.change.base.Seq + l.change.ahead }

// Reach reads the journal back to the change seq, so that Node and Edge can
// answer for it. It reports false if the number says nothing about this
// memory: it lies in the future, or a restore has replaced the memory since.
func (l *Lookback) Reach(ctx context.Context, seq int64) (known bool, err error) {
	if seq < l.oldest {
		err := l.store.Changes(ctx, seq+1, l.oldest, func(c *datastore.Record) error {
			if c.Op == RestoreOp {
				l.lastRestore = max(l.lastRestore, c.Seq)
			}
			l.nodeVersions.add(c.Seq, c.Nodes, graph.NodeID)
			l.edgeVersions.add(c.Seq, c.Edges, graph.EdgeID)
			return ctx.Err()
		})
		if err != nil {
			return false, err
		}
		l.oldest = seq
	}
	return l.lastRestore <= seq && seq <= l.Latest(), nil
}

// Node returns a node as it was after the change seq, and as the change in the
// making found it. Either is nil if there was no such node.
func (l *Lookback) Node(id string, seq int64) graph.Pair[graph.Node] {
	return l.nodeVersions.pair(id, seq, l.Latest(), &l.change.nodes, l.change.base.Graph.Node(id))
}

// Edge is Node for an edge.
func (l *Lookback) Edge(id string, seq int64) graph.Pair[graph.Edge] {
	return l.edgeVersions.pair(id, seq, l.Latest(), &l.change.edges, l.change.base.Graph.Edge(id))
}

// version is an item as it was until the change replacedBy.
type version[T graph.Node | graph.Edge] struct {
	replacedBy int64
	item       *T
}

// versions holds the earlier versions of items by id, in no order.
type versions[T graph.Node | graph.Edge] map[string][]version[T]

func (v versions[T]) add(seq int64, pairs []graph.Pair[T], idOf func(*T) string) {
	for _, p := range pairs {
		id := idOf(p.Latest())
		v[id] = append(v[id], version[T]{seq, p.Before})
	}
}

// pair is Lookback.Node for either kind of item.
func (v versions[T]) pair(id string, seq, latest int64, written *overlay[T], stored *T) graph.Pair[T] {
	found := stored
	// The writes ahead in a group commit are in neither the state nor the journal yet.
	if i, ok := written.place[id]; ok {
		found = written.pairs[i].Before
	}
	if seq >= latest {
		return graph.Pair[T]{Before: found, After: found}
	}
	// After seq, the item was what the next change to it replaced. With no such change, it is as stored.
	then := version[T]{math.MaxInt64, stored}
	for _, candidate := range v[id] {
		if seq < candidate.replacedBy && candidate.replacedBy < then.replacedBy {
			then = candidate
		}
	}
	return graph.Pair[T]{Before: then.item, After: found}
}
