package merge

import (
	"cmp"
	"context"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// maxTypes bounds the types that one import may name. Each new one joins the schema.
const maxTypes = 10_000

// Admit counts what the batch will store beyond the items that its reader has
// counted, and returns the step that writes it.
func (b *Batch) Admit(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	b.upgrade(job.Report)
	types := map[string]bool{}
	ids := map[string]bool{}
	for _, n := range b.Nodes {
		types[n.Type] = true
		ids[n.ID] = true
		texts := []string{n.ID, n.Labels, string(n.Properties)}
		for _, observation := range n.Observations {
			texts = append(texts, string(observation))
		}
		if err := cmp.Or(ctx.Err(), job.Budget.AddNodes(1+len(n.Observations), texts...)); err != nil {
			return nil, err
		}
	}
	for _, e := range b.Edges {
		types[e.Type] = true
		for _, end := range []string{e.SourceID, e.TargetID} {
			// An end that is no node of the batch may become a placeholder.
			if !e.Verbatim && !ids[end] {
				ids[end] = true
				if err := cmp.Or(job.Budget.AddItems(1, len(end)), job.Budget.AddNodes(1, end)); err != nil {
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
	b.removeSecrets(job.Secrets)
	return func(c *memory.Change) error { return b.write(ctx, job, c) }, nil
}

// FactsSize returns about how many bytes some facts and their edges hold besides their text.
func FactsSize(facts int, subject string) int {
	const idsAndSource = 100
	return facts * (idsAndSource + min(len(subject), memory.MaxID))
}

// maxAdditions bounds the lines that each add something to one item. Each makes
// a new copy of the whole item, so their cost grows with the square of their number.
const maxAdditions = 1000

// repeated is what the lines with one id have given it so far.
type repeated struct {
	values          map[string][]rawjson.Value
	labels          map[string]bool
	size, additions int
}

// add takes in a line, and reports whether it gave the item anything new.
func (r *repeated) add(properties rawjson.Object, labels string) bool {
	before := r.size
	for key, value := range properties.All() {
		if held := r.values[key]; len(held) <= mostVersions && !slices.Contains(held, value) {
			r.values[key] = append(held, value)
			r.size += len(key) + len(value)
		}
	}
	for _, label := range graph.SplitLabels(labels) {
		if !r.labels[label] {
			r.labels[label] = true
			r.size += len(label)
		}
	}
	return r.size > before
}

// countRepeats charges the budget with the copies of items whose id is on several lines.
func countRepeats[T Node | Edge](job *importer.Job, items []T, parts func(*T) (id string, properties rawjson.Object, labels string)) error {
	const copiesPerStored = 8 // a copy is not stored, so it takes far less than stored text
	first := map[string]int{}
	repeats := map[string]*repeated{}
	for i := range items {
		id, properties, labels := parts(&items[i])
		earlier, seen := first[id]
		if !seen || id == "" {
			first[id] = i
			continue
		}
		r := repeats[id]
		if r == nil {
			r = &repeated{values: map[string][]rawjson.Value{}, labels: map[string]bool{}}
			_, firstProperties, firstLabels := parts(&items[earlier])
			r.add(firstProperties, firstLabels)
			repeats[id] = r
		}
		if !r.add(properties, labels) {
			continue
		}
		r.additions++
		if r.additions > maxAdditions {
			return fault.New(fault.TooLarge, "%s is over the limit of %d lines that add properties or labels to %s, so nothing was changed. Join them in one line",
				job.Path, maxAdditions, fault.Quote(id))
		}
		if err := job.Budget.AddItems(0, r.size/copiesPerStored); err != nil {
			return err
		}
	}
	return nil
}

func nodeParts(n *Node) (string, rawjson.Object, string) { return n.ID, n.Properties, n.Labels }

func edgeParts(e *Edge) (string, rawjson.Object, string) { return e.ID, e.Properties, "" }
