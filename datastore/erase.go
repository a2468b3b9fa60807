package datastore

import (
	"context"
	"fmt"
	"slices"

	"loregraph/internal/graph"
)

// Eraser says what a purge leaves of each thing that a memory holds.
//
// Node and Edge see every version of an item, in the tables and on both sides
// of each change. They return their argument to keep it, a copy to replace it,
// or nil to erase it. Equal versions must get equal answers, or the journal
// would no longer lead to the tables.
type Eraser interface {
	Node(*graph.Node) *graph.Node
	Edge(*graph.Edge) *graph.Edge
	// YAML returns what is left of a schema.
	YAML(text string) string
	// Text returns what is left of other text, such as a client's name.
	Text(text string) string
	// Keeps reports whether an entry stays.
	Keeps(Extra) bool
}

// Records is what a memory or a backup holds, from which a purge is planned.
type Records struct {
	Nodes  []*graph.Node
	Edges  []*graph.Edge
	Schema string
	// Journal reads every change, in order. It may be called more than once.
	Journal func(visit func(*Change) error) error
}

// erase applies an eraser to all the tables. Run it in a transaction.
func (s tables) erase(ctx context.Context, eraser Eraser) error {
	if err := s.eraseGraph(ctx, eraser, true); err != nil {
		return err
	}
	var head Contents
	if err := s.head(ctx, &head); err != nil {
		return err
	}
	if err := s.setSetting(ctx, "schema", eraser.YAML(head.Schema)); err != nil {
		return err
	}
	if err := s.eraseExtras(ctx, eraser); err != nil {
		return err
	}
	// Any stored reply may quote what is erased. They serve only retries, which come within seconds.
	if err := s.exec(ctx, `UPDATE journal SET reply = NULL WHERE reply IS NOT NULL`); err != nil {
		return err
	}
	for first := int64(0); first <= head.Seq; first += changesPerQuery {
		if err := s.eraseChanges(ctx, eraser, first, first+changesPerQuery-1); err != nil {
			return err
		}
	}
	return nil
}

// eraseGraph applies an eraser to the nodes and edges. A file of
// mcp-memory-graphdb has only those, and no columns for validity.
func (s tables) eraseGraph(ctx context.Context, eraser Eraser, hasValidity bool) error {
	nodes, err := s.nodes(ctx, hasValidity)
	if err != nil {
		return err
	}
	edges, err := s.edges(ctx, hasValidity)
	if err != nil {
		return err
	}
	editsOf := func(t table) edits {
		if !hasValidity {
			t.columns = t.columns[:len(t.columns)-2]
		}
		return t.edits()
	}
	if err := writePairs(ctx, s, editsOf(nodesTable), erasedPairs(nodes, eraser.Node, graph.NodeID), nodeRow); err != nil {
		return err
	}
	return writePairs(ctx, s, editsOf(edgesTable), erasedPairs(edges, eraser.Edge, graph.EdgeID), edgeRow)
}

// erasedPairs returns the edits that turn the items into what is left of them.
func erasedPairs[T graph.Node | graph.Edge](items []*T, erase func(*T) *T, idOf func(*T) string) []graph.Pair[T] {
	var pairs []graph.Pair[T]
	for _, item := range items {
		left := erase(item)
		switch {
		case left == item:
		case left == nil || idOf(left) == idOf(item):
			pairs = append(pairs, graph.Pair[T]{Before: item, After: left})
		default:
			pairs = append(pairs, graph.Pair[T]{Before: item}, graph.Pair[T]{After: left})
		}
	}
	return pairs
}

func (s tables) eraseExtras(ctx context.Context, eraser Eraser) error {
	var doomed []row
	err := s.query(ctx, `SELECT space, key, node_id, value FROM extras`, nil, func(r row) error {
		value, _ := r[3].([]byte)
		if !eraser.Keeps(Extra{Space: r.text(0), Key: r.text(1), NodeID: r.text(2), Value: value}) {
			doomed = append(doomed, row{r[0], r[1]})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.run(ctx, extraEdits.remove, doomed)
}

// journalEntry is the part of a journal row that a purge may alter.
type journalEntry struct {
	client, connection       string
	kind, id, source, target string
	before, after            string
}

var journalEntryEdits = table{"journal", 2, []column{
	{"change", integerColumn}, {"item", integerColumn}, {"client", textColumn}, {"connection", textColumn}, {"kind", textColumn},
	{"id", textColumn}, {"source_id", textColumn}, {"target_id", textColumn}, {"before", textColumn}, {"after", textColumn},
}}.edits()

// eraseChanges applies an eraser to the journal from first to last. A row is
// blanked rather than deleted, so that the numbers of changes stay whole.
func (s tables) eraseChanges(ctx context.Context, eraser Eraser, first, last int64) error {
	const query = `SELECT change, item, client, connection, kind, id, source_id, target_id, before, after FROM journal WHERE change BETWEEN $1 AND $2`
	var altered []row
	err := s.query(ctx, query, row{first, last}, func(r row) error {
		stored := journalEntry{r.text(2), r.text(3), r.text(4), r.text(5), r.text(6), r.text(7), r.text(8), r.text(9)}
		left, err := stored.erased(eraser)
		if err != nil {
			return fmt.Errorf("a journal row of change %d is corrupt: %w", r.integer(0), err)
		}
		if left != stored {
			altered = append(altered, slices.Concat(r[:2], row{
				orNull(left.client), orNull(left.connection), left.kind,
				orNull(left.id), orNull(left.source), orNull(left.target), orNull(left.before), orNull(left.after),
			}))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.run(ctx, journalEntryEdits.update, altered)
}

func (j journalEntry) erased(eraser Eraser) (journalEntry, error) {
	j.client, j.connection = eraser.Text(j.client), eraser.Text(j.connection)
	switch j.kind {
	case kindSchema:
		j.before, j.after = eraser.YAML(j.before), eraser.YAML(j.after)
	case kindNode:
		n, err := eraseSides(&j, eraser.Node)
		if n != nil {
			j.id = n.ID
		}
		return j, err
	case kindEdge:
		e, err := eraseSides(&j, eraser.Edge)
		if e != nil {
			j.id, j.source, j.target = e.ID, e.SourceID, e.TargetID
		}
		return j, err
	}
	return j, nil
}

// eraseSides alters the entry's before and after, and returns the later of
// them that is left. If neither is, it blanks the entry.
func eraseSides[T graph.Node | graph.Edge](j *journalEntry, erase func(*T) *T) (latest *T, err error) {
	stored, err := decodePair[T](j.before, j.after)
	if err != nil {
		return nil, err
	}
	left := stored
	if stored.Before != nil {
		left.Before = erase(stored.Before)
	}
	if stored.After != nil {
		left.After = erase(stored.After)
	}
	if left.Latest() == nil {
		*j = journalEntry{client: j.client, connection: j.connection, kind: kindPurged}
	} else if left != stored {
		j.before, j.after, err = encodePair(left)
	}
	return left.Latest(), err
}
