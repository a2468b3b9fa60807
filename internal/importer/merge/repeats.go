package merge

import (
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/rawjson"
)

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
