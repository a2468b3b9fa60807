package succession

import (
	"slices"

	"loregraph/internal/graph"
)

// rewound is a graph as it was before some writes.
type rewound struct {
	Graph
	nodes   map[string]*graph.Node
	edges   map[string]*graph.Edge
	out, in map[string][]*graph.Edge
}

func rewind(g Graph, writes graph.Delta) rewound {
	r := rewound{g, map[string]*graph.Node{}, map[string]*graph.Edge{}, map[string][]*graph.Edge{}, map[string][]*graph.Edge{}}
	for _, p := range slices.Backward(writes.Nodes) {
		r.nodes[p.Latest().ID] = p.Before
	}
	for _, p := range slices.Backward(writes.Edges) {
		r.edges[p.Latest().ID] = p.Before
	}
	for _, e := range r.edges {
		if e != nil {
			r.out[e.SourceID] = append(r.out[e.SourceID], e)
			r.in[e.TargetID] = append(r.in[e.TargetID], e)
		}
	}
	return r
}

func (r rewound) Node(id string) *graph.Node {
	if n, written := r.nodes[id]; written {
		return n
	}
	return r.Graph.Node(id)
}

func (r rewound) Edge(id string) *graph.Edge {
	if e, written := r.edges[id]; written {
		return e
	}
	return r.Graph.Edge(id)
}

func (r rewound) Out(id string) []*graph.Edge {
	return append(slices.DeleteFunc(r.Graph.Out(id), r.isWritten), r.out[id]...)
}

func (r rewound) In(id string) []*graph.Edge {
	return append(slices.DeleteFunc(r.Graph.In(id), r.isWritten), r.in[id]...)
}

func (r rewound) isWritten(e *graph.Edge) bool {
	_, written := r.edges[e.ID]
	return written
}
