package tables

import (
	"context"
	"fmt"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// Erase applies an eraser to all the tables of a memory of that format. Run it in a transaction.
func (s DB) Erase(ctx context.Context, format int, eraser datastore.Eraser) error {
	if err := s.eraseGraph(ctx, format, eraser); err != nil || format == 0 {
		return err
	}
	var head datastore.Contents
	if err := s.Head(ctx, &head); err != nil {
		return err
	}
	if err := s.SetSetting(ctx, "schema", eraser.YAML(head.Schema)); err != nil {
		return err
	}
	if err := s.eraseExtras(ctx, eraser); err != nil {
		return err
	}
	// Any stored reply may quote what is erased. They serve only retries, which come within seconds.
	if err := s.Exec(ctx, `UPDATE journal SET reply = NULL WHERE reply IS NOT NULL`); err != nil {
		return err
	}
	for first := int64(0); first <= head.Seq; first += changesPerQuery {
		if err := s.eraseChanges(ctx, eraser, first, first+changesPerQuery-1); err != nil {
			return err
		}
	}
	return nil
}

// eraseGraph applies an eraser to the nodes and edges. Format 0 lacks their
// last two columns, which are those for validity.
func (s DB) eraseGraph(ctx context.Context, format int, eraser datastore.Eraser) error {
	nodes, edges, err := s.Graph(ctx, format)
	if err != nil {
		return err
	}
	editsOf := func(t Table) edits {
		if format == 0 {
			t.Columns = t.Columns[:len(t.Columns)-2]
		}
		return t.edits()
	}
	if err := writePairs(ctx, s, editsOf(Nodes), erasedPairs(nodes, eraser.Node, graph.NodeID), nodeRow); err != nil {
		return err
	}
	return writePairs(ctx, s, editsOf(Edges), erasedPairs(edges, eraser.Edge, graph.EdgeID), edgeRow)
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

func (s DB) eraseExtras(ctx context.Context, eraser datastore.Eraser) error {
	var erased []Row
	err := s.Query(ctx, `SELECT space, key, node_id, value FROM extras WHERE space <> $1`, Row{datastore.MarkSpace}, func(r Row) error {
		if !eraser.Keeps(datastore.Extra{Space: r.Text(0), Key: r.Text(1), NodeID: r.Text(2), Value: r.Bytes(3)}) {
			erased = append(erased, Row{r[0], r[1]})
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.Run(ctx, extraEdits.remove, erased); err != nil {
		return err
	}
	return s.SaveExtras(ctx, eraser.Marks())
}

// journalEntry is the part of a journal row that a purge may alter.
type journalEntry struct {
	client, connection       string
	kind, id, source, target string
	before, after            string
}

var journalEntryEdits = Table{"journal", 2, []Column{
	{"change", IntegerColumn}, {"item", IntegerColumn}, {"client", TextColumn}, {"connection", TextColumn}, {"kind", TextColumn},
	{"id", TextColumn}, {"source_id", TextColumn}, {"target_id", TextColumn}, {"before", TextColumn}, {"after", TextColumn},
}}.edits()

// eraseChanges applies an eraser to the journal from first to last. A row is
// blanked rather than deleted, so that the numbers of changes stay whole.
func (s DB) eraseChanges(ctx context.Context, eraser datastore.Eraser, first, last int64) error {
	const query = `SELECT change, item, client, connection, kind, id, source_id, target_id, before, after FROM journal WHERE change BETWEEN $1 AND $2`
	var altered []Row
	err := s.Query(ctx, query, Row{first, last}, func(r Row) error {
		stored := journalEntry{r.Text(2), r.Text(3), r.Text(4), r.Text(5), r.Text(6), r.Text(7), r.Text(8), r.Text(9)}
		left, err := stored.erased(eraser)
		if err != nil {
			return fmt.Errorf("a journal row of change %d is corrupt: %w", r.Int(0), err)
		}
		if left != stored {
			altered = append(altered, slices.Concat(r[:2], Row{
				orNull(left.client), orNull(left.connection), left.kind,
				orNull(left.id), orNull(left.source), orNull(left.target), orNull(left.before), orNull(left.after),
			}))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.Run(ctx, journalEntryEdits.update, altered)
}

func (j journalEntry) erased(eraser datastore.Eraser) (journalEntry, error) {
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
