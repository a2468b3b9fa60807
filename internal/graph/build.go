package graph

import (
	"maps"
	"slices"
	"sync"
)

// New builds a graph. It sorts the slices and keeps the items, so the caller must not use them again.
func New(nodes []*Node, edges []*Edge) *Graph {
	g := &Graph{
		handles:   make(map[string]Handle, len(nodes)),
		slots:     make([]slot, 0, len(nodes)+len(nodes)/16), // room for the next writes
		nodeTypes: map[string]int{},
		edgeTypes: map[string]int{},
	}
	var wait sync.WaitGroup
	wait.Go(func() {
		slices.SortFunc(nodes, CompareNodes)
		for _, n := range nodes {
			g.setNode(n.ID, n)
		}
	})
	slices.SortFunc(edges, CompareEdges)
	wait.Wait()
	wait.Go(func() {
		g.edges = make(map[string]*Edge, len(edges))
		for _, e := range edges {
			g.edges[e.ID] = e
			g.edgeTypes[e.Type]++
		}
	})
	g.linkAll(edges)
	wait.Wait()
	return g
}

// linkAll fills the empty lists of links, each made at its final size.
func (g *Graph) linkAll(edges []*Edge) {
	type ends struct{ source, target Handle }
	type degree struct{ out, in int32 }
	joined := make([]ends, len(edges))
	for i, e := range edges {
		joined[i] = ends{g.handleFor(e.SourceID), g.handleFor(e.TargetID)}
	}
	degrees := make([]degree, len(g.slots))
	for _, j := range joined {
		degrees[j.source].out++
		degrees[j.target].in++
	}
	room, ids := make(linkArena, 2*len(edges)), make([]string, len(g.slots))
	for h, d := range degrees {
		g.slots[h].out, g.slots[h].in = room.take(int(d.out)), room.take(int(d.in))
	}
	for id, h := range g.handles {
		ids[h] = id
	}
	for i, e := range edges {
		j := joined[i]
		g.slots[j.source].out = append(g.slots[j.source].out, Link{e, j.target})
		g.slots[j.target].in = append(g.slots[j.target].in, Link{e, j.source})
		// Sharing the ends' strings saves a third of an edge's memory.
		e.SourceID, e.TargetID = ids[j.source], ids[j.target]
	}
}

// linkArena is one allocation that many lists are cut from.
type linkArena []Link

// take returns an empty list that moves elsewhere if it outgrows its size.
func (r *linkArena) take(size int) (links []Link) {
	links, *r = (*r)[:0:size], (*r)[size:]
	return links
}

// Clone returns a graph that can be changed without touching g.
func (g *Graph) Clone() *Graph {
	c := &Graph{
		handles: maps.Clone(g.handles), slots: slices.Clone(g.slots), edges: maps.Clone(g.edges),
		nodeCount: g.nodeCount, nodeTypes: maps.Clone(g.nodeTypes), edgeTypes: maps.Clone(g.edgeTypes),
	}
	room := make(linkArena, 2*len(g.edges))
	for i := range c.slots {
		s := &c.slots[i]
		s.out, s.in = append(room.take(len(s.out)), s.out...), append(room.take(len(s.in)), s.in...)
	}
	return c
}
