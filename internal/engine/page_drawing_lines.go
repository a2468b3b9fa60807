package engine

import (
	"iter"

	"loregraph/internal/graph"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// drawnTie is one reason to draw a line from a node to another.
type drawnTie struct {
	other    *graph.Node
	edge     *graph.Edge // nil if the reason is a fact about both
	outgoing bool
}

// isDrawnUnasked reports whether a node is a thing or a note. Any other is drawn only when it is chosen.
func isDrawnUnasked(n *graph.Node) bool {
	switch n.Type {
	case graph.Document, schema.OwnPerson, schema.OwnProject:
		return true
	}
	return !graph.IsSystem(n.Type) && n.ID != graph.BootstrapID
}

func (v view) linksBothWays(n *graph.Node) iter.Seq[graph.Link] {
	return func(yield func(graph.Link) bool) {
		out, in := v.Links(n.ID)
		for _, links := range [][]graph.Link{out, in} {
			for _, l := range links {
				if !yield(l) {
					return
				}
			}
		}
	}
}

// ties lists what holds between a node and others. Facts and passages are not drawn,
// so a fact ties its subjects to each other, and the links of a passage count as its note's.
func (d *sketch) ties(n *graph.Node) []drawnTie {
	ties, known := d.knownTies[n]
	if known {
		return ties
	}
	for l := range d.linksBothWays(n) {
		if !d.Follows(l) {
			continue
		}
		other, outgoing := d.At(l.Other), l.Edge.SourceID == n.ID
		switch {
		case other.Type == graph.Fact && l.Edge.Type == graph.About:
			for _, subject := range d.drawnTargets(other, graph.About) {
				if subject != n {
					ties = append(ties, drawnTie{other: subject})
				}
			}
		case n.Type == graph.Document && other.Type == graph.Passage && l.Edge.Type == graph.PassageOf:
			for _, tie := range d.ties(other) {
				if tie.other != n {
					ties = append(ties, tie)
				}
			}
		case other.Type == graph.Passage:
			for _, note := range d.drawnTargets(other, graph.PassageOf) {
				ties = append(ties, drawnTie{note, l.Edge, outgoing})
			}
		default:
			ties = append(ties, drawnTie{other, l.Edge, outgoing})
		}
	}
	d.knownTies[n] = ties
	return ties
}

func (v view) drawnTargets(n *graph.Node, edgeType string) (targets []*graph.Node) {
	out, _ := v.Links(n.ID)
	for _, l := range out {
		if l.Edge.Type == edgeType && v.Follows(l) {
			targets = append(targets, v.At(l.Other))
		}
	}
	return targets
}

// neighbours lists the nodes that expanding n would show. A message also leads to its chat.
func (d *sketch) neighbours(n *graph.Node) (neighbours []*graph.Node) {
	seen := map[*graph.Node]bool{n: true}
	for _, tie := range d.ties(n) {
		if !seen[tie.other] && (isDrawnUnasked(tie.other) || n.Type == graph.Message && tie.other.Type == graph.Chat) {
			seen[tie.other] = true
			neighbours = append(neighbours, tie.other)
		}
	}
	return neighbours
}

// lines returns each edge of the user's types. All other ties make one line for a pair of nodes, if no edge joins it.
func (d *sketch) lines() []DrawnLine {
	type pair struct{ a, b string }
	pairOf := func(a, b string) pair { return pair{min(a, b), max(a, b)} }
	lines := []DrawnLine{}
	var implied []DrawnLine
	joined, facts := map[pair]bool{}, map[pair]int{}
	for _, n := range d.nodes {
		for _, tie := range d.ties(n) {
			line := DrawnLine{Source: n.ID, Target: tie.other.ID}
			switch {
			case !d.has[tie.other]:
			case tie.edge == nil && n.ID < tie.other.ID:
				facts[pairOf(n.ID, tie.other.ID)]++
				implied = append(implied, line)
			case !tie.outgoing:
			case !graph.IsSystem(tie.edge.Type):
				line.Edge = new(showEdge(tie.edge))
				joined[pairOf(n.ID, tie.other.ID)] = true
				lines = append(lines, line)
			case tie.other != n:
				line.Words = wording.Name(tie.edge.Type)
				implied = append(implied, line)
			}
		}
	}
	for _, line := range implied {
		ends := pairOf(line.Source, line.Target)
		if joined[ends] {
			continue
		}
		joined[ends] = true
		if line.Words == "" {
			line.Facts = facts[ends]
		}
		lines = append(lines, line)
	}
	return lines
}
