package merge

import (
	"context"

	"loregraph/internal/fault"
	"loregraph/internal/ingest"
)

// maxTypes bounds the types that one import may name. Each new one joins the schema.
const maxTypes = 10_000

// Admit counts what the batch will store beyond the items that its reader has
// counted, and returns the step that writes it.
func (b *Batch) Admit(ctx context.Context, job *ingest.Job) (ingest.Apply, error) {
	types := map[string]bool{}
	ids := map[string]bool{}
	for _, n := range b.Nodes {
		types[n.Type], ids[n.ID] = true, true
	}
	placeholders := 0
	for _, e := range b.Edges {
		types[e.Type] = true
		for _, end := range []string{e.SourceID, e.TargetID} {
			if !e.Verbatim && !ids[end] {
				ids[end] = true
				placeholders++
			}
		}
	}
	if len(types) > maxTypes {
		return nil, fault.New(fault.TooLarge, "%s is over the limit of %d different types for one import, so nothing was changed. Check that the right column or key holds the type", job.Path, maxTypes)
	}
	if err := job.Budget.AddItems(placeholders, 0); err != nil {
		return nil, err
	}
	return b.Apply(ctx, job), nil
}
