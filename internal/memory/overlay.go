package memory

import (
	"slices"

	"loregraph/internal/graph"
)

// overlay holds the items that a change has touched, in the order touched.
type overlay[T graph.Node | graph.Edge] struct {
	pairs []graph.Pair[T]
	place map[string]int // id → index in pairs
	// log has every write in order, each with the version that it replaced. The
	// first of them may be inherited from earlier changes of a group commit.
	log       []graph.Pair[T]
	inherited int
}

func (o *overlay[T]) get(id string, base *T) *T {
	if i, ok := o.place[id]; ok {
		return o.pairs[i].After
	}
	return base
}

func (o *overlay[T]) set(id string, base, after *T) {
	if before := o.get(id, base); before != nil || after != nil {
		o.log = append(o.log, graph.Pair[T]{Before: before, After: after})
	}
	if i, ok := o.place[id]; ok {
		o.pairs[i].After = after
		return
	}
	if o.place == nil {
		o.place = map[string]int{}
	}
	o.place[id] = len(o.pairs)
	o.pairs = append(o.pairs, graph.Pair[T]{Before: base, After: after})
}

// net leaves out the items that ended as they began.
func (o *overlay[T]) net() []graph.Pair[T] {
	return slices.DeleteFunc(slices.Clone(o.pairs), func(p graph.Pair[T]) bool { return same(p.Before, p.After) })
}

// changed reports whether net would hold anything, without copying the pairs.
func (o *overlay[T]) changed() bool {
	return slices.ContainsFunc(o.pairs, func(p graph.Pair[T]) bool { return !same(p.Before, p.After) })
}

func same[T graph.Node | graph.Edge](a, b *T) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// Node returns the node with the id, or nil.
func (c *Change) Node(id string) *graph.Node { return c.nodes.get(id, c.base.Graph.Node(id)) }

// Edge returns the edge with the id, or nil.
func (c *Change) Edge(id string) *graph.Edge { return c.edges.get(id, c.base.Graph.Edge(id)) }

// Out returns the edges that leave a node.
func (c *Change) Out(id string) []*graph.Edge {
	out, _ := c.base.Graph.Links(id)
	return c.current(out, c.out[id], func(e *graph.Edge) bool { return e.SourceID == id })
}

// In returns the edges that reach a node.
func (c *Change) In(id string) []*graph.Edge {
	_, in := c.base.Graph.Links(id)
	return c.current(in, c.in[id], func(e *graph.Edge) bool { return e.TargetID == id })
}

// InCost returns how many edges In would look at.
func (c *Change) InCost(id string) int {
	_, in := c.base.Graph.Links(id)
	return len(in) + len(c.in[id])
}

// Between returns the edges from source to target.
func (c *Change) Between(source, target string) []*graph.Edge {
	out, _ := c.base.Graph.Links(source)
	_, in := c.base.Graph.Links(target)
	joins := func(e *graph.Edge) bool { return e.SourceID == source && e.TargetID == target }
	if len(out)+len(c.out[source]) <= len(in)+len(c.in[target]) {
		return c.current(out, c.out[source], joins)
	}
	return c.current(in, c.in[target], joins)
}

// current returns the untouched links and the written edges that pass keep.
func (c *Change) current(links []graph.Link, written []string, keep func(*graph.Edge) bool) []*graph.Edge {
	var edges []*graph.Edge
	for _, l := range links {
		if keep(l.Edge) {
			if _, touched := c.edges.place[l.Edge.ID]; !touched {
				edges = append(edges, l.Edge)
			}
		}
	}
	for _, id := range written {
		if e := c.edges.get(id, nil); e != nil && keep(e) {
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, graph.CompareEdges)
	return slices.Compact(edges)
}

// putNode writes a node with no checks; nil deletes it.
func (c *Change) putNode(id string, n *graph.Node) { c.nodes.set(id, c.base.Graph.Node(id), n) }

// putEdge writes an edge with no checks; nil deletes it.
func (c *Change) putEdge(id string, e *graph.Edge) {
	c.edges.set(id, c.base.Graph.Edge(id), e)
	if e != nil {
		c.out[e.SourceID] = append(c.out[e.SourceID], id)
		c.in[e.TargetID] = append(c.in[e.TargetID], id)
	}
}

// inherit makes what has been written so far the starting point, so that it is no part of net.
func (o *overlay[T]) inherit() {
	o.inherited = len(o.log)
	for i := range o.pairs {
		o.pairs[i].Before = o.pairs[i].After
	}
}
