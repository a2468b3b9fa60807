package duckdb

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
)

// separateLabels puts commas between the labels of mcp-memory-graphdb's nodes, and returns what it has changed.
//
// Later versions of that server write "pinned work" for two labels, and never a comma. Earlier ones
// stored what they were given, such as "work,active", or the one label "team lead". A file does not
// name its version. So where any label has a comma, only those with the word "pinned" are separated.
func separateLabels(nodes []*graph.Node) (changed graph.Delta) {
	hasComma := func(n *graph.Node) bool { return strings.Contains(n.Labels, ",") }
	isPin := func(word string) bool { return strings.EqualFold(word, graph.Pinned) }
	isLaterVersion := !slices.ContainsFunc(nodes, hasComma)
	for _, n := range nodes {
		words := strings.Fields(n.Labels)
		if len(words) < 2 || hasComma(n) {
			continue
		}
		if isLaterVersion || slices.ContainsFunc(words, isPin) {
			before := *n
			n.Labels = strings.Join(words, ",")
			changed.Nodes = append(changed.Nodes, graph.Pair[graph.Node]{Before: &before, After: n})
		}
	}
	return changed
}
