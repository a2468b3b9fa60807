// Package recall gathers the material for answering a question, within a
// budget of tokens, and finds the nodes that are related to one.
package recall

import (
	"slices"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/search"
)

// Answer is the material on one question, most relevant first.
type Answer struct {
	Found  bool
	Items  []Item
	Tokens int
	Nodes  []string // the ids of the items that are not edges
	More   bool     // the budget left something out
}

// Gather builds an answer from the result of searching for the question.
func Gather(view graph.View, question string, found search.Result, budget int) Answer {
	const mostNeighbours = 10
	b := newBuilder(view, question, budget)
	// Search does not read edges, and "where does Ana live?" is answered by one.
	asked := b.edgesAskedFor(found.Subjects)
	b.Found = found.Found() || len(asked) > 0
	if !b.Found {
		return b.Answer
	}
	for _, e := range asked[:min(len(asked), 2*mostNeighbours)] {
		b.addEdge(e)
	}
	for _, n := range strongHits(found) {
		if b.addNode(n) {
			for _, id := range facts.Subjects(view.Graph, n) {
				b.addNode(view.Node(id))
			}
		}
	}
	for _, subject := range found.Subjects {
		b.addNode(subject)
	}
	for _, subject := range found.Subjects {
		b.addNeighbours(subject, mostNeighbours)
	}
	return b.Answer
}

// strongHits drops the long tail of hits that share little with the question.
func strongHits(found search.Result) (nodes []*graph.Node) {
	const leastShare = 0.2
	best := 0.0 // leaves out the nodes that the question names, which score far above the rest
	for _, hit := range found.Hits {
		if !slices.Contains(found.Subjects, hit.Node) {
			best = max(best, hit.Score)
		}
		if hit.Score >= leastShare*best {
			nodes = append(nodes, hit.Node)
		}
	}
	return nodes
}

// userEdges returns the shown edges of the user's types at a node, newest first.
func (b *builder) userEdges(n *graph.Node, keep func(graph.Link) bool) (edges []*graph.Edge) {
	out, in := b.view.Links(n.ID)
	for _, links := range [][]graph.Link{out, in} {
		for _, l := range slices.Backward(links) {
			if !graph.IsSystem(l.Edge.Type) && keep(l) && b.view.Follows(l) {
				edges = append(edges, l.Edge)
			}
		}
	}
	return edges
}

// edgesAskedFor returns the subjects' edges whose type is a word of the question.
func (b *builder) edgesAskedFor(subjects []*graph.Node) (edges []*graph.Edge) {
	asked := map[string]bool{}
	for name := range b.view.EdgeTypes() {
		asked[name] = slices.ContainsFunc(search.Terms(name), func(term string) bool { return slices.Contains(b.terms, term) })
	}
	for _, subject := range subjects {
		edges = append(edges, b.userEdges(subject, func(l graph.Link) bool { return asked[l.Edge.Type] })...)
	}
	return edges
}

// addNeighbours adds a subject's newest edges and facts, which need not share a word with the question.
func (b *builder) addNeighbours(subject *graph.Node, most int) {
	edges := b.userEdges(subject, func(graph.Link) bool { return true })
	for _, e := range edges[:min(len(edges), most)] {
		b.addEdge(e)
	}
	_, in := b.view.Links(subject.ID)
	for _, l := range slices.Backward(in) {
		if most == 0 {
			return
		}
		if l.Edge.Type == graph.About && b.view.Follows(l) {
			b.addNode(b.view.At(l.Other))
			most--
		}
	}
}
