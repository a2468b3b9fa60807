package merge

import (
	"cmp"
	"context"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
)

// maxTypes bounds the types that one import may name. Each new one joins the schema.
const maxTypes = 10_000

// Admit counts what the batch will store beyond the items that its reader has
// counted, and returns the step that writes it.
func (b *Batch) Admit(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	types := map[string]bool{}
	ids := map[string]bool{}
	for _, n := range b.Nodes {
		types[n.Type] = true
		ids[n.ID] = true
		texts := []string{n.ID, n.Labels, string(n.Properties)}
		for _, observation := range n.Observations {
			texts = append(texts, string(observation))
		}
		if err := cmp.Or(ctx.Err(), job.Budget.AddNodes(1+len(n.Observations)), job.Budget.AddWords(texts...)); err != nil {
			return nil, err
		}
	}
	for _, e := range b.Edges {
		types[e.Type] = true
		for _, end := range []string{e.SourceID, e.TargetID} {
			// An end that is no node of the batch may become a placeholder.
			if !e.Verbatim && !ids[end] {
				ids[end] = true
				if err := cmp.Or(job.Budget.AddItems(1, len(end)), job.Budget.AddNodes(1), job.Budget.AddWords(end)); err != nil {
					return nil, err
				}
			}
		}
	}
	if len(types) > maxTypes {
		return nil, fault.New(fault.TooLarge, "%s is over the limit of %d different types for one import, so nothing was changed. Check that the right column or key holds the type", job.Path, maxTypes)
	}
	if err := cmp.Or(countRepeats(job, b.Nodes, nodeParts), countRepeats(job, b.Edges, edgeParts)); err != nil {
		return nil, err
	}
	return b.apply(ctx, job), nil
}

// FactsSize returns about how many bytes some facts and their edges hold besides their text.
func FactsSize(facts int, subject string) int {
	const idsAndSource = 100
	return facts * (idsAndSource + min(len(subject), memory.MaxID))
}
