package duckdb

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// separateLabels puts commas between the labels of mcp-memory-graphdb's nodes, and returns what it has changed.
//
// Later versions of that server write "pinned work" for two labels, and never a comma. Earlier ones
// stored what they were given, such as "work,active", or the one label "team lead". A file does not
// name its version, and may have been used with both. So spaces separate if more nodes use them than commas.
func separateLabels(nodes []*graph.Node) (changed graph.Delta) {
	hasComma := func(n *graph.Node) bool { return strings.Contains(n.Labels, ",") }
	isPin := func(word string) bool { return strings.EqualFold(word, graph.Pinned) }
	spaced := lists.Filter(nodes, func(n *graph.Node) bool { return !hasComma(n) && len(strings.Fields(n.Labels)) > 1 })
	spacesSeparate := len(spaced) > len(lists.Filter(nodes, hasComma))
	for _, n := range spaced {
		words := strings.Fields(n.Labels)
		if spacesSeparate || slices.ContainsFunc(words, isPin) {
			before := *n
			n.Labels = strings.Join(words, ",")
			changed.Nodes = append(changed.Nodes, graph.Pair[graph.Node]{Before: &before, After: n})
		}
	}
	return changed
}
