package duckdb

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// separateLabels puts commas between the labels of mcp-memory-graphdb's nodes, and returns what it has changed.
//
// Later versions of that server write "pinned work" for two labels, and never a comma. Earlier ones
// stored what they were given, such as "work,active", or the one label "team lead". A file does not
// name its version, and may have been used with both. So spaces separate labels in the rows that
// were written after the last row with a comma, unless those are too few to show a change of version.
func separateLabels(nodes []*graph.Node) (changed graph.Delta) {
	const fewestAfterCommas = 3
	var lastComma moment.Time
	var spaced []*graph.Node
	for _, n := range nodes {
		if strings.Contains(n.Labels, ",") {
			lastComma = max(lastComma, n.CreatedAt)
		} else if len(strings.Fields(n.Labels)) > 1 {
			spaced = append(spaced, n)
		}
	}
	isLater := func(n *graph.Node) bool { return n.UpdatedAt > lastComma }
	hasLaterVersion := lastComma == 0 || len(lists.Filter(spaced, isLater)) >= fewestAfterCommas
	for _, n := range spaced {
		before, words := *n, strings.Fields(n.Labels)
		isPinned := slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, graph.Pinned) })
		if isPinned || hasLaterVersion && isLater(n) {
			n.Labels = strings.Join(words, ",")
			changed.Nodes = append(changed.Nodes, graph.Pair[graph.Node]{Before: &before, After: n})
		}
	}
	return changed
}
