package merge

import (
	"cmp"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Order hands out times of creation. Items are sorted by that time, so those
// that share a date are set a microsecond apart, and keep the order of their file.
type Order map[moment.Time]int

// Next returns the time for one more item with that date. No date gives none.
func (o Order) Next(date moment.Time) moment.Time {
	if date == 0 {
		return 0
	}
	o[date]++
	return date.Add(time.Duration(o[date]-1) * time.Microsecond)
}

// isEarlier reports whether a file's time is before a stored one, by more than an Order adds.
func isEarlier(written, stored moment.Time) bool {
	return written != 0 && written.Add(time.Second) < stored
}

// draftFact makes a fact of one of a node's observations. It starts when it was observed.
// If that is not known, it has no start, and counts as stored together with the node.
func (w *writer) draftFact(in Node, index int, order Order) graph.Node {
	properties := in.Observations[index]
	observed, err := entity.ObservedAt(properties, w.c.Zone())
	if err != nil {
		w.report.Note("%s, observation %d: %v", in.Where, index+1, err)
	}
	return graph.Node{
		Type: graph.Fact, Labels: in.Context, Properties: properties,
		CreatedAt: order.Next(cmp.Or(observed, in.CreatedAt)), Validity: graph.Validity{ValidFrom: observed},
	}
}

// redateFact gives the file's date to a fact that an earlier import has dated to its own day.
// One that was edited since gains no start, or it could win over the fact that has corrected it.
func (w *writer) redateFact(old *graph.Node, written graph.Node) error {
	if old == nil || old.ValidFrom != 0 || !isEarlier(written.CreatedAt, old.CreatedAt) {
		return nil
	}
	next := *old
	next.CreatedAt = written.CreatedAt
	if old.UpdatedAt == old.CreatedAt && old.ValidTo == 0 && !edit.HasRivals(old) {
		next.UpdatedAt, next.ValidFrom = written.CreatedAt, written.ValidFrom
	}
	if _, err := w.c.SaveNode(next); err != nil {
		return err
	}
	w.report.Updated++
	return nil
}

// dateNode sets the times of next, which is old combined with an imported node.
func (w *writer) dateNode(next *graph.Node, old graph.Node, in Node) {
	isDatedEntity := in.CreatedAt != 0 && !in.Verbatim && !in.ByHand
	switch {
	case isDatedEntity && w.c.Base().Graph.Node(old.ID) == nil: // an earlier line of the file has added it
		next.CreatedAt, next.UpdatedAt = min(old.CreatedAt, in.CreatedAt), max(old.UpdatedAt, in.UpdatedAt)
	case *next != old:
		next.UpdatedAt = w.c.Now()
	case isDatedEntity && old.UpdatedAt == old.CreatedAt && isEarlier(in.CreatedAt, old.CreatedAt):
		next.CreatedAt, next.UpdatedAt = in.CreatedAt, in.UpdatedAt
		w.report.Updated++
	}
}

// DropImported takes the relations that the memory has from an earlier import out of the
// batch, and gives those the file's dates. Call it before the batch is written.
//
// An edge's id follows from all that was read of it, and earlier versions read only its ends and
// its relationType, and made properties of the rest. plain has that reading of each of b.Edges.
func (b *Batch) DropImported(c *memory.Change, report *importer.Report, plain []graph.Edge) error {
	var kept []Edge
	for i, in := range b.Edges {
		typed := plain[i]
		typed.Type = c.Schema().Untyped(schema.Edge)
		old := c.Edge(relationID(Edge{Edge: plain[i]}, typed))
		if old == nil || plain[i] == in.Edge {
			kept = append(kept, in)
			continue
		}
		report.Merged++
		// Other dates could change which edge of a single type holds.
		if old.Validity != (graph.Validity{}) || edit.IsSingle(c, old.Type) {
			continue
		}
		next := *old
		next.Validity = in.Validity
		if isEarlier(in.CreatedAt, old.CreatedAt) {
			next.CreatedAt = in.CreatedAt
		}
		if next != *old {
			if _, err := c.SaveEdge(next); err != nil {
				return err
			}
			report.Updated++
		}
	}
	b.Edges = kept
	return nil
}
