package graph

import "context"

// Neighbourhood is what lies around a node.
type Neighbourhood struct {
	// Nodes holds the start, then the rest by distance. Within one distance
	// facts come last, and older nodes first.
	Nodes  []*Node
	Depths []int // the distance of each node
	// Edges holds each edge that leads from a node nearer than the full depth
	// to any of Nodes.
	Edges []*Edge
	Cut   bool // the limit or the work budget left something out
}

// Traverse returns up to limit nodes within depth steps of id, itself
// included. If nodeTypes is not empty, the walk enters only nodes of those types.
func (v View) Traverse(ctx context.Context, id string, steps Steps, depth int, nodeTypes []string, limit int) (Neighbourhood, error) {
	if err := steps.Direction.validate(); err != nil {
		return Neighbourhood{}, err
	}
	start, err := v.locate("start", id)
	if err != nil {
		return Neighbourhood{}, err
	}
	t := traversal{
		walker: v.walker(v.newBudget(ctx), steps), nodeTypes: map[string]bool{}, listed: map[*Edge]bool{},
		met: v.getSet(), kept: v.getSet(),
	}
	defer t.met.release()
	defer t.kept.release()
	for _, name := range nodeTypes {
		t.nodeTypes[name] = true
	}
	t.met.add(start)
	t.keep(start, 0)
	for level, distance := []Handle{start}, 1; distance <= depth && len(level) > 0; distance++ {
		level = t.widen(level, distance, limit-len(t.found.Nodes))
	}
	t.found.Cut = t.found.Cut || t.budget.spent()
	return t.found, t.budget.err
}

type traversal struct {
	walker
	nodeTypes map[string]bool
	met, kept *handleSet
	listed    map[*Edge]bool
	found     Neighbourhood
}

// widen adds the best neighbours of a level that there is room for, and that level's
// edges. It returns the nodes added, which are the next level.
func (t *traversal) widen(level []Handle, distance, room int) []Handle {
	best := NewTop(room, func(a, b Handle) int { return compareNeighbours(t.view.At(a), t.view.At(b)) })
	var links []Link
	before := len(t.met.members)
	for _, h := range level {
		for l := range t.links(h, t.enters) {
			links = append(links, l)
			if t.met.lacks(l.Other) {
				t.met.add(l.Other)
				best.Add(l.Other)
			}
		}
	}
	next := best.Sorted()
	t.found.Cut = t.found.Cut || len(next) < len(t.met.members)-before
	for _, h := range next {
		t.keep(h, distance)
	}
	for _, l := range links {
		if t.kept.has(l.Other) && !t.listed[l.Edge] {
			t.listed[l.Edge] = true
			t.found.Edges = append(t.found.Edges, l.Edge)
		}
	}
	return next
}

// enters reports whether a link to h can still add to the result.
func (t *traversal) enters(h Handle) bool {
	if t.kept.has(h) {
		return true
	}
	if t.found.Cut {
		return false
	}
	n := t.view.At(h)
	return n != nil && (len(t.nodeTypes) == 0 || t.nodeTypes[n.Type])
}

func (t *traversal) keep(h Handle, distance int) {
	t.kept.add(h)
	t.found.Nodes = append(t.found.Nodes, t.view.At(h))
	t.found.Depths = append(t.found.Depths, distance)
}

// compareNeighbours puts facts last, so that the many facts about a node do not
// use up the limit before its other neighbours.
func compareNeighbours(a, b *Node) int {
	switch {
	case (a.Type == Fact) == (b.Type == Fact):
		return CompareNodes(a, b)
	case a.Type == Fact:
		return 1
	default:
		return -1
	}
}
