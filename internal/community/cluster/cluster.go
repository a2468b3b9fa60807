// Package cluster splits a network into communities with the Louvain method,
// and gives the same answer for the same network every time.
package cluster

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"

	"loregraph/internal/lists"
)

// Edge joins two members, which are numbered from zero.
type Edge struct{ A, B int }

// gonum's Louvain goes through a whole community for each move that it
// considers, so a network with more linked members than this is made coarser first.
const mostForLouvain = 600

// Split returns for each member the number of its community.
func Split(ctx context.Context, members int, edges []Edge) ([]int, error) {
	net := newNetwork(members)
	for _, t := range edges {
		net.addEdge(t.A, t.B, 1)
	}
	net.mergeArcs()
	fine, groups := net, lists.Indexes(members) // each member starts in a group of its own
	for net.linkedMembers() > mostForLouvain {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		coarse, size := renumber(net.moveMembers(lists.Indexes(len(net.arcs))))
		if size == len(net.arcs) {
			return fine.moveMembers(groups), nil // no move gains anything, which is where Louvain ends too
		}
		net = net.collapse(coarse, size)
		regroup(groups, coarse)
	}
	regroup(groups, net.louvain())
	return fine.moveMembers(groups), nil // a member that was grouped early may fit better elsewhere
}

// regroup moves the members of each group g to the group next[g].
func regroup(groups, next []int) {
	for i, g := range groups {
		groups[i] = next[g]
	}
}

// renumber closes the gaps between the numbers of groups.
func renumber(groups []int) (renumbered []int, size int) {
	numbers := make([]int, len(groups))
	for i, g := range groups {
		if numbers[g] == 0 {
			size++
			numbers[g] = size
		}
		groups[i] = numbers[g] - 1
	}
	return groups, size
}

type arc struct {
	to     int
	weight float64
}

// network is an undirected graph with weights.
type network struct {
	arcs  [][]arc   // by member, in the order of their far ends
	inner []float64 // the weight of the edges inside a member that stands for a group
}

func newNetwork(members int) *network {
	return &network{arcs: make([][]arc, members), inner: make([]float64, members)}
}

func (n *network) addEdge(a, b int, weight float64) {
	if a == b {
		n.inner[a] += weight
		return
	}
	n.arcs[a] = append(n.arcs[a], arc{b, weight})
	n.arcs[b] = append(n.arcs[b], arc{a, weight})
}

// mergeArcs sorts the arcs, and adds up those with the same ends.
func (n *network) mergeArcs() {
	for i, arcs := range n.arcs {
		slices.SortFunc(arcs, func(a, b arc) int { return cmp.Compare(a.to, b.to) })
		summed := arcs[:0]
		for _, a := range arcs {
			if last := len(summed) - 1; last >= 0 && summed[last].to == a.to {
				summed[last].weight += a.weight
			} else {
				summed = append(summed, a)
			}
		}
		n.arcs[i] = summed
	}
}

func (n *network) linkedMembers() (members int) {
	for _, arcs := range n.arcs {
		members += min(1, len(arcs))
	}
	return members
}

// collapse returns the network whose members are the groups.
func (n *network) collapse(groups []int, size int) *network {
	coarse := newNetwork(size)
	for i, arcs := range n.arcs {
		coarse.inner[groups[i]] += n.inner[i]
		for _, a := range arcs {
			if i < a.to {
				coarse.addEdge(groups[i], groups[a.to], a.weight)
			}
		}
	}
	coarse.mergeArcs()
	return coarse
}

// moveMembers moves each member to the neighbouring group that raises modularity
// most. It keeps a total per group, so a sweep takes linear time.
func (n *network) moveMembers(groups []int) []int {
	const sweeps = 8
	degrees := make([]float64, len(groups))  // by member
	totals := make([]float64, len(groups))   // by group: the sum of its degrees
	weightTo := make([]float64, len(groups)) // by group: the weight of the arcs to it from the member in hand
	totalDegree := 0.0
	for i, arcs := range n.arcs {
		degrees[i] = 2 * n.inner[i]
		for _, a := range arcs {
			degrees[i] += a.weight
		}
		totalDegree += degrees[i]
		totals[groups[i]] += degrees[i]
	}
	for sweep, moved := 0, true; moved && sweep < sweeps; sweep++ {
		moved = false
		for i, arcs := range n.arcs {
			for _, a := range arcs {
				weightTo[groups[a.to]] += a.weight
			}
			// Whole numbers throughout, so that no processor rounds in its own way.
			gain := func(g int) float64 { return weightTo[g]*totalDegree - totals[g]*degrees[i] }
			best := groups[i]
			totals[best] -= degrees[i]
			for _, a := range arcs {
				if g := groups[a.to]; gain(g) > gain(best) {
					best = g
				}
			}
			for _, a := range arcs {
				weightTo[groups[a.to]] = 0
			}
			totals[best] += degrees[i]
			moved = moved || best != groups[i]
			groups[i] = best
		}
	}
	return groups
}

// louvain names each member's community by one of its members.
func (n *network) louvain() []int {
	groups := lists.Indexes(len(n.arcs))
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
