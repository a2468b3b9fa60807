package cluster

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
)

// louvain names each member's community by one of its members.
func (n *network) louvain() []int {
	groups := singletons(len(n.arcs))
	g := ordered{simple.NewWeightedUndirectedGraph(0, 0)}
	for i, arcs := range n.arcs {
		for _, a := range arcs {
			g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(i), T: simple.Node(a.to), W: a.weight})
		}
		// gonum leaves out a node's loop, so an edge to a twin carries that weight.
		if len(arcs) > 0 && n.inner[i] > 0 {
			g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(i), T: simple.Node(len(groups) + i), W: n.inner[i]})
		}
	}
	for _, members := range community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities() {
		members = slices.DeleteFunc(members, func(m graph.Node) bool { return int(m.ID()) >= len(groups) })
		for _, m := range members {
			groups[m.ID()] = int(members[0].ID())
		}
	}
	return groups
}

// ordered yields neighbours by number, where gonum's own graph yields them in the order of a map.
type ordered struct {
	*simple.WeightedUndirectedGraph
}

func (g ordered) From(id int64) graph.Nodes {
	nodes := graph.NodesOf(g.WeightedUndirectedGraph.From(id))
	slices.SortFunc(nodes, func(a, b graph.Node) int { return int(a.ID() - b.ID()) })
	return iterator.NewOrderedNodes(nodes)
}
