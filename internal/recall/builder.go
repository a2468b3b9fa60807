package recall

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/search"
)

// builder adds items to an Answer until its budget of tokens is used.
type builder struct {
	Answer
	view   graph.View
	terms  []string
	budget int
	cited  map[*graph.Node]bool
	edges  map[*graph.Edge]bool
	keyed  map[string]map[string][]*graph.Node // by subject, then by key
}

func newBuilder(view graph.View, question string, budget int) *builder {
	const mostTerms = 32
	terms := search.Terms(question)
	return &builder{
		view: view, terms: terms[:min(len(terms), mostTerms)], budget: budget,
		cited: map[*graph.Node]bool{}, edges: map[*graph.Edge]bool{}, keyed: map[string]map[string][]*graph.Node{},
	}
}

// addNode adds a node, and its edges to the nodes that were added before. A fact
// comes with those that contradict it, or not at all. It reports whether the node is in the answer.
func (b *builder) addNode(n *graph.Node) bool {
	const largestGroup = 6
	if b.cited[n] || !b.view.Shows(n) {
		return b.cited[n]
	}
	group := []*graph.Node{n}
	for i := 0; i < len(group) && n.Type == graph.Fact; i++ {
		for _, other := range b.opponents(group[i]) {
			if len(group) < largestGroup && !b.cited[other] && !slices.Contains(group, other) {
				group = append(group, other)
			}
		}
	}
	items := make([]Item, len(group))
	for i, member := range group {
		items[i] = b.nodeItem(member)
	}
	if !b.add(items...) {
		return false
	}
	for _, member := range group {
		b.cited[member] = true
		b.Nodes = append(b.Nodes, member.ID)
	}
	for _, e := range b.userEdges(n, func(l graph.Link) bool { return b.cited[b.view.At(l.Other)] }) {
		b.addEdge(e)
	}
	return true
}

func (b *builder) addEdge(e *graph.Edge) {
	if !b.edges[e] {
		b.edges[e] = b.add(edgeItem(b.view, e))
	}
}

// add takes all the items or none. A long one is cut to a third of the budget. The
// first items of an answer are cut further if need be, so that it is not empty.
func (b *builder) add(items ...Item) bool {
	const leastShare, smallest = 150, 20
	share := max(b.budget/3, leastShare) // the most tokens for one item
	left, cost := b.budget-b.Tokens, 0
	if len(b.Items) == 0 {
		share = min(share, left/len(items))
	}
	for i := range items {
		fits := left-cost >= smallest
		if fits {
			items[i], fits = items[i].shortenTo(share, b.terms)
			cost += items[i].Tokens()
		}
		if !fits || cost > left {
			b.More = true
			return false
		}
	}
	b.Items = append(b.Items, items...)
	b.Tokens += cost
	return true
}
