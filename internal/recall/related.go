package recall

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/search"
)

// Reason is why one node is related to another.
type Reason string

// The reasons.
const (
	ByLink    Reason = "link"
	ByLabel   Reason = "label"
	ByMeaning Reason = "meaning"
	ByUse     Reason = "use together"
)

// Relative is a related node. Its reasons add up to its score.
type Relative struct {
	Node    *graph.Node
	Reason  Reason   // the strongest
	Details []string // all reasons, in words
	score   float64
}

// Hints are what is known of a node from outside the graph.
type Hints struct {
	Together map[string]int // how often each node was read along with it
	Meaning  search.Meaning // may be nil
}

// connection is one reason why a node is related. Its detail is computed only if the node is shown.
type connection struct {
	reason   Reason
	strength float64 // at most 1
	detail   func() string
}

// Related returns the nodes most related to one, best first.
func Related(view graph.View, n *graph.Node, hints Hints, most int) []Relative {
	connections := map[*graph.Node][]connection{}
	add := func(other *graph.Node, t connection) {
		if other != n && view.Shows(other) {
			connections[other] = append(connections[other], t)
		}
	}
	addLinks(view, n, add)
	addLabels(view, n, add)
	for id, times := range hints.Together {
		add(view.Node(id), connection{ByUse, float64(times) / float64(times+2), func() string { return fmt.Sprintf("read together %d×", times) }})
	}
	if hints.Meaning != nil {
		const near = 0.4
		for _, s := range hints.Meaning(most, func(id string) bool { return id != n.ID && view.Shows(view.Node(id)) }) {
			if s.Similarity >= near {
				add(view.Node(s.ID), connection{ByMeaning, s.Similarity, func() string { return fmt.Sprintf("similarity %.2f", s.Similarity) }})
			}
		}
	}
	top := graph.NewTop(most, func(a, b Relative) int {
		return cmp.Or(cmp.Compare(b.score, a.score), graph.CompareNodes(b.Node, a.Node))
	})
	for other, its := range connections {
		strongest := slices.MaxFunc(its, func(a, b connection) int { return cmp.Compare(a.strength, b.strength) })
		r := Relative{Node: other, Reason: strongest.reason}
		for _, t := range its {
			r.score += t.strength
		}
		top.Add(r)
	}
	relatives := top.Sorted()
	for i, r := range relatives {
		for _, t := range connections[r.Node] {
			relatives[i].Details = append(relatives[i].Details, string(t.reason)+": "+t.detail())
		}
	}
	return relatives
}

func addLinks(view graph.View, n *graph.Node, add func(*graph.Node, connection)) {
	const partStrength = 0.5 // a node's own facts and passages would crowd out all else
	for _, l := range slices.Concat(view.Links(n.ID)) {
		e, strength := l.Edge, 1.0
		if e.TargetID == n.ID && (e.Type == graph.About || e.Type == graph.PassageOf) {
			strength = partStrength
		}
		if view.ShowsEdge(e) {
			add(view.At(l.Other), connection{ByLink, strength, func() string { return inWords(view, e) }})
		}
	}
}

// addLabels counts a label for less the more nodes have it.
func addLabels(view graph.View, n *graph.Node, add func(*graph.Node, connection)) {
	const mostLabels = 16
	labels := slices.DeleteFunc(graph.SplitLabels(n.Labels), func(label string) bool {
		return strings.EqualFold(label, graph.Pinned) || strings.EqualFold(label, graph.Archived)
	})
	for _, label := range labels[:min(len(labels), mostLabels)] {
		var labelled []*graph.Node
		for _, other := range view.Nodes() {
			if other.Labels != "" && other.HasLabel(label) {
				labelled = append(labelled, other)
			}
		}
		t := connection{ByLabel, 1 / math.Log2(float64(2+len(labelled))), func() string { return label }}
		for _, other := range labelled {
			add(other, t)
		}
	}
}
