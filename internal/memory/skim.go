package memory

import (
	"context"
	"maps"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// CountByClient counts the changes that pass a filter.
func (m *Memory) CountByClient(ctx context.Context, filter Filter) (map[string]int, error) {
	return fromStore(ctx, m, func(store datastore.Store) (map[string]int, error) { return store.CountByClient(ctx, filter) })
}

// Skim reads a change, or the first items of a large one with the counts of all.
func (m *Memory) Skim(ctx context.Context, seq int64) (*datastore.Skimmed, error) {
	skimmed, err := fromStore(ctx, m, func(store datastore.Store) (*datastore.Skimmed, error) { return store.Skim(ctx, seq) })
	if err == nil && skimmed == nil {
		err = noSuchChange(seq)
	}
	return skimmed, err
}

// PartOfChange reads what a change did to one item and its first edges, or returns nil.
func (m *Memory) PartOfChange(ctx context.Context, seq int64, itemID string) (*datastore.Record, error) {
	return fromStore(ctx, m, func(store datastore.Store) (*datastore.Record, error) { return store.PartOfChange(ctx, seq, itemID) })
}

// NodesAfter returns each node as it stood after a change, or nil if there was none.
// Unlike ReadAt, it copies no graph.
func (m *Memory) NodesAfter(ctx context.Context, wanted []datastore.NodeAfter) (map[datastore.NodeAfter]*graph.Node, error) {
	// The present is read first, so that the journal has any change that comes in between.
	nodes := map[datastore.NodeAfter]*graph.Node{}
	err := m.Read(func(s *State) error {
		for _, w := range wanted {
			nodes[w] = s.Graph.Node(w.ID)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	former, err := fromStore(ctx, m, func(store datastore.Store) (map[datastore.NodeAfter]*graph.Node, error) {
		return store.FormerNodes(ctx, wanted)
	})
	maps.Copy(nodes, former)
	return nodes, err
}
