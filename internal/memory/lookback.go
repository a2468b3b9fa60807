package memory

import (
	"context"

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
		err := l.store.Changes(ctx, seq+1, l.oldest, func(c *datastore.Change) error {
			if c.Op == restoreOp {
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
	stored := l.change.base.Graph.Node(id)
	found := l.change.nodes.start(id, stored)
	if seq >= l.Latest() {
		return graph.Pair[graph.Node]{Before: found, After: found}
	}
	return graph.Pair[graph.Node]{Before: l.nodeVersions.at(id, seq, stored), After: found}
}

// Edge is Node for an edge.
func (l *Lookback) Edge(id string, seq int64) graph.Pair[graph.Edge] {
	stored := l.change.base.Graph.Edge(id)
	found := l.change.edges.start(id, stored)
	if seq >= l.Latest() {
		return graph.Pair[graph.Edge]{Before: found, After: found}
	}
	return graph.Pair[graph.Edge]{Before: l.edgeVersions.at(id, seq, stored), After: found}
}

// start returns an item as the change found it. That includes the writes ahead
// of it in a shared commit, which neither the state nor the journal has yet.
func (o *overlay[T]) start(id string, stored *T) *T {
	if i, ok := o.place[id]; ok {
		return o.pairs[i].Before
	}
	return stored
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

// at returns the item as it was after the change seq: the version that the
// next change to it replaced, or the stored one if there was no such change.
func (v versions[T]) at(id string, seq int64, stored *T) *T {
	var next version[T]
	for _, candidate := range v[id] {
		if candidate.replacedBy > seq && (next.replacedBy == 0 || candidate.replacedBy < next.replacedBy) {
			next = candidate
		}
	}
	if next.replacedBy == 0 {
		return stored
	}
	return next.item
}
