package graph

import "slices"

// Apply makes the graph hold the After side of d.
func (g *Graph) Apply(d Delta) {
	for _, p := range d.Nodes {
		g.setNode(p.Latest().ID, p.After)
	}
	// Each list is filtered and sorted once, or editing a hub would be quadratic.
	touched := map[Handle]bool{}
	for _, p := range d.Edges {
		if old := g.edges[p.Latest().ID]; old != nil {
			delete(g.edges, old.ID)
			count(g.edgeTypes, old.Type, -1)
			touched[g.handles[old.SourceID]], touched[g.handles[old.TargetID]] = true, true
		}
	}
	gone := func(l Link) bool { return g.edges[l.Edge.ID] == nil }
	for h := range touched {
		s := &g.slots[h]
		s.out, s.in = slices.DeleteFunc(s.out, gone), slices.DeleteFunc(s.in, gone)
	}
	clear(touched)
	for _, p := range d.Edges {
		if p.After != nil {
			source, target := g.link(p.After)
			if !endsInOrder(g.slots[source].out) || !endsInOrder(g.slots[target].in) {
				touched[source], touched[target] = true, true
			}
		}
	}
	for h := range touched {
		slices.SortFunc(g.slots[h].out, compareLinks)
		slices.SortFunc(g.slots[h].in, compareLinks)
	}
}

func (g *Graph) handleFor(id string) Handle {
	h, ok := g.handles[id]
	if !ok {
		h = Handle(len(g.slots))
		g.handles[id] = h
		g.slots = append(g.slots, slot{})
	}
	return h
}

func (g *Graph) setNode(id string, n *Node) {
	h := g.handleFor(id)
	s := &g.slots[h]
	if s.node != nil {
		g.nodeCount--
		count(g.nodeTypes, s.node.Type, -1)
	}
	s.node = n
	if n != nil {
		g.nodeCount++
		count(g.nodeTypes, n.Type, 1)
	}
}

func (g *Graph) link(e *Edge) (source, target Handle) {
	source, target = g.handleFor(e.SourceID), g.handleFor(e.TargetID)
	g.edges[e.ID] = e
	count(g.edgeTypes, e.Type, 1)
	g.slots[source].out = append(g.slots[source].out, Link{e, target})
	g.slots[target].in = append(g.slots[target].in, Link{e, source})
	return source, target
}

func count(types map[string]int, name string, by int) {
	types[name] += by
	if types[name] == 0 {
		delete(types, name)
	}
}

func compareLinks(a, b Link) int { return CompareEdges(a.Edge, b.Edge) }

func endsInOrder(links []Link) bool {
	n := len(links)
	return n < 2 || compareLinks(links[n-2], links[n-1]) < 0
}
