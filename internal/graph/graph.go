package graph

import (
	"iter"
	"slices"
)

// Handle is a small number that stands for a node id. An id keeps its handle
// for the life of a Graph, also while no node has that id.
type Handle uint32

// Link is an edge seen from one of its ends.
type Link struct {
	Edge  *Edge
	Other Handle
}

type slot struct {
	node    *Node // nil if deleted, or known only as the end of a dangling edge
	out, in []Link
}

// Graph is the copy of a memory in RAM that answers reads. Any number of readers
// may use it at once, but none during Apply.
type Graph struct {
	handles   map[string]Handle
	slots     []slot
	edges     map[string]*Edge
	nodeCount int
	nodeTypes map[string]int
	edgeTypes map[string]int
}

// Node returns the node with the id, or nil.
func (g *Graph) Node(id string) *Node {
	if h, ok := g.handles[id]; ok {
		return g.slots[h].node
	}
	return nil
}

// Edge returns the edge with the id, or nil.
func (g *Graph) Edge(id string) *Edge { return g.edges[id] }

// Handle returns the handle of an id that is, or was, in the graph.
func (g *Graph) Handle(id string) (Handle, bool) {
	h, ok := g.handles[id]
	return h, ok
}

// Handles returns a number above every handle, for sizing tables.
func (g *Graph) Handles() int { return len(g.slots) }

// At returns the node of a handle, or nil if there is none now.
func (g *Graph) At(h Handle) *Node { return g.slots[h].node }

// Out returns the edges that leave h, oldest first. The slice is the graph's own.
func (g *Graph) Out(h Handle) []Link { return g.slots[h].out }

// In returns the edges that reach h, oldest first. The slice is the graph's own.
func (g *Graph) In(h Handle) []Link { return g.slots[h].in }

// Links returns Out and In for an id, which need not exist.
func (g *Graph) Links(id string) (out, in []Link) {
	if h, ok := g.handles[id]; ok {
		return g.slots[h].out, g.slots[h].in
	}
	return nil, nil
}

// Nodes yields every node in the order of handles, which callers must not
// show: it differs after a restart.
func (g *Graph) Nodes() iter.Seq2[Handle, *Node] {
	return func(yield func(Handle, *Node) bool) {
		for h := range g.slots {
			if n := g.slots[h].node; n != nil && !yield(Handle(h), n) {
				return
			}
		}
	}
}

// Edges yields every edge, in no set order.
func (g *Graph) Edges() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for h := range g.slots {
			for _, l := range g.slots[h].out {
				if !yield(l.Edge) {
					return
				}
			}
		}
	}
}

// SortedNodes returns every node, oldest first.
func (g *Graph) SortedNodes() []*Node {
	nodes := make([]*Node, 0, g.nodeCount)
	for _, n := range g.Nodes() {
		nodes = append(nodes, n)
	}
	slices.SortFunc(nodes, CompareNodes)
	return nodes
}

// SortedEdges returns every edge, oldest first.
func (g *Graph) SortedEdges() []*Edge { return slices.SortedFunc(g.Edges(), CompareEdges) }

// NodeCount returns the number of nodes.
func (g *Graph) NodeCount() int { return g.nodeCount }

// EdgeCount returns the number of edges.
func (g *Graph) EdgeCount() int { return len(g.edges) }

// NodeTypes returns how many nodes each type in use has. The map is the graph's own.
func (g *Graph) NodeTypes() map[string]int { return g.nodeTypes }

// EdgeTypes returns how many edges each type in use has. The map is the graph's own.
func (g *Graph) EdgeTypes() map[string]int { return g.edgeTypes }

// Caption returns what to call an id in a sentence: its node's name, else the id.
func (g *Graph) Caption(id string) string {
	if n := g.Node(id); n != nil && n.Name() != "" {
		return n.Name()
	}
	return id
}
