package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Event is one step in the history of a subject: a node or an edge began to hold.
type Event struct {
	At   moment.Time // when it began or, if it has no start, when it was stored
	Node *graph.Node // the subject itself, or a fact
	Edge *graph.Edge
}

// Timeline returns the history of a node, oldest first: the node, its facts and
// its edges, ended or not. The history of a fact is the facts that it has
// replaced, been replaced by or contradicted, and theirs in turn.
func Timeline(g *graph.Graph, subject *graph.Node) []Event {
	var events []Event
	seen := map[*graph.Node]bool{subject: true}
	for queue := []*graph.Node{subject}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		events = append(events, Event{At: startOf(n.Validity, n.CreatedAt), Node: n})
		out, in := g.Links(n.ID)
		for i, l := range slices.Concat(out, in) {
			e, other := l.Edge, g.At(l.Other)
			incoming := i >= len(out)
			aboutSubject := e.Type == graph.About && incoming && n == subject
			betweenFacts := e.Type != graph.About && subject.Type == graph.Fact
			if !graph.IsSystem(e.Type) {
				if n == subject && (!incoming || other != n) { // a loop is in both lists, and counts once
					events = append(events, Event{At: startOf(e.Validity, e.CreatedAt), Edge: e})
				}
			} else if (aboutSubject || betweenFacts) && other != nil && other.Type == graph.Fact && !seen[other] {
				seen[other] = true
				queue = append(queue, other)
			}
		}
	}
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.stored(), b.stored()), cmp.Compare(a.ID(), b.ID()))
	})
	return events
}

// startOf returns the time by which an item is sorted. For one with no start, that
// is when it was stored, or its end if that is earlier. It then comes before a
// dated item that replaced it.
func startOf(v graph.Validity, stored moment.Time) moment.Time {
	if v.ValidFrom != 0 {
		return v.ValidFrom
	}
	return min(stored, cmp.Or(v.ValidTo, stored))
}

// ID returns the id of the node or edge.
func (e Event) ID() string {
	if e.Edge != nil {
		return e.Edge.ID
	}
	return e.Node.ID
}

// Validity returns that of the node or edge.
func (e Event) Validity() graph.Validity {
	if e.Edge != nil {
		return e.Edge.Validity
	}
	return e.Node.Validity
}

// stored orders events with the same time. An item with no start comes first.
func (e Event) stored() moment.Time {
	switch {
	case e.Validity().ValidFrom == 0:
		return 0
	case e.Edge != nil:
		return e.Edge.CreatedAt
	}
	return e.Node.CreatedAt
}
