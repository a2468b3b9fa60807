package merge

import (
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/schema"
)

// DropImported takes the relations that the memory has from an earlier import out of the
// batch, and gives those the file's dates. Call it before the batch is written.
//
// An edge's id follows from all that was read of it. Version 0.1.0 read only its ends and its relationType,
// and made properties of the rest, so it gave another id. oldReadings has that reading of each of b.Edges.
func (b *Batch) DropImported(c *memory.Change, report *importer.Report, oldReadings []graph.Edge) error {
	var kept []Edge
	for i, in := range b.Edges {
		typed := oldReadings[i]
		typed.Type = c.Schema().Untyped(schema.Edge)
		old := c.Edge(relationID(Edge{Edge: oldReadings[i]}, typed))
		if old == nil || oldReadings[i] == in.Edge {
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
