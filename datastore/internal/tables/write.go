package tables

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// combine returns what consecutive changes do to the tables, and their journal rows.
func combine(changes []*datastore.Record) (net *datastore.Record, journal []Row, err error) {
	net = &datastore.Record{}
	for _, c := range changes {
		rows, err := journalRows(c)
		if err != nil || len(changes) == 1 {
			return c, rows, err
		}
		journal = append(journal, rows...)
		net.Extras = append(net.Extras, c.Extras...)
		net.SchemaAfter = cmp.Or(c.SchemaAfter, net.SchemaAfter)
		if !c.JournalOnly {
			net.Nodes = append(net.Nodes, c.Nodes...)
			net.Edges = append(net.Edges, c.Edges...)
		}
	}
	net.Nodes = netPairs(net.Nodes, graph.NodeID)
	net.Edges = netPairs(net.Edges, graph.EdgeID)
	return net, journal, nil
}

// netPairs leaves one pair for each item: from its first before to its last after.
func netPairs[T graph.Node | graph.Edge](pairs []graph.Pair[T], idOf func(*T) string) (net []graph.Pair[T]) {
	place := map[string]int{}
	for _, p := range pairs {
		if i, seen := place[idOf(p.Latest())]; seen {
			net[i].After = p.After
		} else {
			place[idOf(p.Latest())] = len(net)
			net = append(net, p)
		}
	}
	return slices.DeleteFunc(net, func(p graph.Pair[T]) bool { return p.Latest() == nil })
}

// Write stores consecutive changes and their journal rows. Run it in a transaction.
func (s DB) Write(ctx context.Context, changes ...*datastore.Record) error {
	c, journal, err := combine(changes)
	if err != nil {
		return err
	}
	if !c.JournalOnly {
		if err := s.Apply(ctx, c.Delta); err != nil {
			return err
		}
	}
	if c.SchemaAfter != "" {
		if err := s.SetSetting(ctx, "schema", c.SchemaAfter); err != nil {
			return err
		}
	}
	if err := s.SaveExtras(ctx, c.Extras); err != nil {
		return err
	}
	return s.Run(ctx, journalEdits.insert, journal)
}

// Apply writes a delta to the tables of nodes and edges, and keeps no journal.
func (s DB) Apply(ctx context.Context, d graph.Delta) error {
	if err := writePairs(ctx, s, nodeEdits, d.Nodes, nodeRow); err != nil {
		return err
	}
	return writePairs(ctx, s, edgeEdits, d.Edges, edgeRow)
}

func writePairs[T graph.Node | graph.Edge](ctx context.Context, s DB, e edits, pairs []graph.Pair[T], toRow func(*T) Row) error {
	var added, updated, removed []Row
	for _, p := range pairs {
		switch {
		case p.Before == nil:
			added = append(added, toRow(p.After))
		case p.After == nil:
			removed = append(removed, toRow(p.Before))
		default:
			updated = append(updated, toRow(p.After))
		}
	}
	if err := s.Run(ctx, e.remove, removed); err != nil {
		return err
	}
	if err := s.Run(ctx, e.update, updated); err != nil {
		return err
	}
	return s.Run(ctx, e.insert, added)
}

// SetSetting changes a value in the table of settings.
func (s DB) SetSetting(ctx context.Context, key, value string) error {
	return s.Exec(ctx, `UPDATE loregraph SET value = $2 WHERE key = $1`, key, value)
}

// SaveExtras stores entries, and deletes those with no value. Run it in a transaction.
func (s DB) SaveExtras(ctx context.Context, entries []datastore.Extra) error {
	var all, kept []Row
	seen := map[[2]string]bool{}
	for _, e := range slices.Backward(entries) { // the last entry for a key wins
		if key := [2]string{e.Space, e.Key}; !seen[key] {
			seen[key] = true
			r := Row{e.Space, strings.ToValidUTF8(e.Key, "?"), orNull(e.NodeID), e.Value}
			all = append(all, r)
			if len(e.Value) > 0 {
				kept = append(kept, r)
			}
		}
	}
	if err := s.Run(ctx, extraEdits.remove, all); err != nil {
		return err
	}
	return s.Run(ctx, extraEdits.insert, kept)
}

// Additions returns the delta that adds the items.
func Additions(nodes []*graph.Node, edges []*graph.Edge) graph.Delta {
	return graph.Delta{Nodes: lists.Map(nodes, addition), Edges: lists.Map(edges, addition)}
}

func addition[T graph.Node | graph.Edge](item *T) graph.Pair[T] { return graph.Pair[T]{After: item} }
