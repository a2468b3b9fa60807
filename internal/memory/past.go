package memory

import (
	"context"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// pastState is what the memory held from the time state.at until just before until.
type pastState struct {
	state *State
	until moment.Time
}

// ReadAt is Read on what the memory held at knownAt. Zero means now.
func (m *Memory) ReadAt(ctx context.Context, knownAt moment.Time, look func(*State) error) error {
	isPast := false
	err := m.Read(func(s *State) error {
		// Even a change that is dated ahead of the clock is known by now.
		isPast = knownAt != 0 && knownAt < min(s.at, m.Now())
		if isPast {
			return nil
		}
		return look(s)
	})
	if !isPast {
		return err
	}
	if past := m.past.Load(); past != nil && past.state.at <= knownAt && knownAt < past.until {
		return look(past.state)
	}
	state, err := fromStore(ctx, m, func(store datastore.Store) (*State, error) { return m.rewind(ctx, store, knownAt) })
	if err != nil {
		return err
	}
	return look(state)
}

// rewind takes a copy of the present back through the journal to the time t.
func (m *Memory) rewind(ctx context.Context, store datastore.Store, t moment.Time) (*State, error) {
	m.mu.RLock()
	present := m.state
	m.mu.RUnlock()
	state, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	last, err := lastKnown(ctx, store, t)
	if err != nil {
		return nil, err
	}
	var nodes overlay[graph.Node]
	var edges overlay[graph.Edge]
	var schemaText string
	until := m.Now()
	err = store.Changes(ctx, last.Seq+1, state.Seq, func(c *datastore.Record) error {
		until = min(until, c.At)
		if schemaText == "" {
			schemaText = c.SchemaBefore
		}
		keepFirst(&nodes, c.Nodes, state.Graph.Node, graph.NodeID)
		keepFirst(&edges, c.Edges, state.Graph.Edge, graph.EdgeID)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	state.Graph.Apply(graph.Delta{Nodes: nodes.net(), Edges: edges.net()})
	if schemaText != "" {
		state.Schema, err = schema.Parse(schemaText)
		if err != nil {
			return nil, err
		}
	}
	state.Seq, state.at = last.Seq, last.At
	if last.Seq == 0 {
		dropLater(state.Graph, t)
		state.at, until = t, t+1
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.state == present { // a purge meanwhile must not leave the node cached
		m.past.Store(&pastState{state, until})
	}
	return state, nil
}

// lastKnown returns the last change that had been made at the time t, or no
// change. Times in the journal rise, except where the clock was far off.
func lastKnown(ctx context.Context, store datastore.Store, t moment.Time) (datastore.Header, error) {
	found, err := store.Headers(ctx, Filter{Until: t, Limit: 1})
	if err != nil || len(found) == 0 {
		return datastore.Header{}, err
	}
	last := found[0]
	// Where the clock went back, two changes can each seem to be the last, and the
	// changes between them vote. Say t is in June, and changes 1 to 5 are dated May,
	// July, July, July and March. Most of 2 to 5 are after t, so March is wrong and
	// the answer is 1. With May, next year, March, March and March, the answer is 5.
	candidates, err := store.Headers(ctx, Filter{Since: last.At + 1, Until: t, Limit: 1})
	if err != nil || len(candidates) == 0 {
		return last, err
	}
	earlier := candidates[0]
	between, err := store.Headers(ctx, Filter{Below: last.Seq + 1, Limit: int(last.Seq - earlier.Seq)})
	if err != nil {
		return last, err
	}
	later := 0
	for _, h := range between {
		if h.At > t {
			later++
		}
	}
	if 2*later >= len(between) {
		return earlier, nil
	}
	return last, nil
}

// keepFirst records each item as it was before the first change that touched it.
func keepFirst[T graph.Node | graph.Edge](o *overlay[T], pairs []graph.Pair[T], present func(string) *T, idOf func(*T) string) {
	for _, p := range pairs {
		id := idOf(p.Latest())
		if _, seen := o.place[id]; !seen {
			o.set(id, present(id), p.Before)
		}
	}
}

// dropLater rewinds past the start of the journal, where the creation times
// of adopted rows are all that is known.
func dropLater(g *graph.Graph, t moment.Time) {
	var d graph.Delta
	for _, n := range g.Nodes() {
		if n.CreatedAt > t {
			d.Nodes = append(d.Nodes, graph.Pair[graph.Node]{Before: n})
		}
	}
	for e := range g.Edges() {
		if e.CreatedAt > t {
			d.Edges = append(d.Edges, graph.Pair[graph.Edge]{Before: e})
		}
	}
	g.Apply(d)
}
