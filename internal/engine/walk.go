package engine

import (
	"loregraph/internal/graph"
	"loregraph/schema"
)

// The operations that follow edges.
var (
	Traverse = reading(Traits{Name: "traverse"}, (*call).traverse)
	FindPath = reading(Traits{Name: "find_path"}, (*call).findPath)
)

// Along says which edges a walk may take.
type Along struct {
	Direction graph.Direction `json:"direction" arg:"enum=out|in|both,default=both"`
	EdgeTypes []string        `json:"edge_types"`
}

func (a Along) steps(v view) (graph.Steps, error) {
	types, err := v.typeNames(schema.Edge, a.EdgeTypes)
	return graph.Steps{Direction: a.Direction, EdgeTypes: types, Symmetric: v.symmetric()}, err
}

// TraverseRequest asks for what lies within Depth steps of a node.
type TraverseRequest struct {
	ID        string   `json:"id" arg:"required"`
	Depth     int      `json:"depth" arg:"min=0,max=10,default=2"`
	NodeTypes []string `json:"node_types"`
	Limit     int      `json:"limit" arg:"min=1,max=500,default=50"`
	Along
	When
}

// Reached is a node with its distance from the start.
type Reached struct {
	Node
	Depth int `json:"depth"`
}

// TraverseReply has the nodes reached, and the edges between them.
type TraverseReply struct {
	Nodes []Reached `json:"nodes" doc:"The start first, then by distance"`
	Edges []Edge    `json:"edges"`
}

// Shorten implements Shortener.
func (r *TraverseReply) Shorten() string {
	if len(r.Nodes) < 2 {
		return ""
	}
	r.Nodes = dropTail(r.Nodes)
	r.Edges = edgesBetween(r.Edges, each(r.Nodes, func(n Reached) string { return n.ID }))
	return "The farthest nodes were left out; narrow the walk with edge_types or node_types, or start from a nearer node."
}

func (c *call) traverse(v view, req TraverseRequest) (reply TraverseReply, err error) {
	along, err := req.steps(v)
	if err != nil {
		return reply, err
	}
	nodeTypes, err := v.typeNames(schema.Node, req.NodeTypes)
	if err != nil {
		return reply, err
	}
	v = v.withChatsIfNamed([]string{req.ID}, along.EdgeTypes, nodeTypes)
	found, err := v.Traverse(c.ctx, c.resolve(v, req.ID), along, req.Depth, nodeTypes, req.Limit)
	if err != nil {
		return reply, err
	}
	for i, n := range found.Nodes {
		reply.Nodes = append(reply.Nodes, Reached{v.show(n), found.Depths[i]})
	}
	reply.Edges = each(found.Edges, showEdge)
	if found.Cut {
		c.warnTruncated("more lies within that depth than is shown; raise limit, or narrow the walk with edge_types or node_types")
	}
	return reply, nil
}

// FindPathRequest asks how two nodes are connected.
type FindPathRequest struct {
	From     string `json:"from" arg:"required"`
	To       string `json:"to" arg:"required"`
	MaxDepth int    `json:"max_depth" arg:"min=1,max=20,default=6"`
	Along
	When
}

// FindPathReply is a shortest path.
type FindPathReply struct {
	Found bool   `json:"found"`
	Nodes []Node `json:"nodes" doc:"In path order"`
	Edges []Edge `json:"edges"`
}

func (c *call) findPath(v view, req FindPathRequest) (FindPathReply, error) {
	along, err := req.steps(v)
	if err != nil {
		return FindPathReply{}, err
	}
	v = v.withChatsIfNamed([]string{req.From, req.To}, along.EdgeTypes)
	path, err := v.FindPath(c.ctx, c.resolve(v, req.From), c.resolve(v, req.To), along, req.MaxDepth)
	if path.Cut {
		c.warnTruncated("the search reached its bound on work, so a path may still exist; narrow it with edge_types or direction")
	}
	return FindPathReply{path.Found, each(path.Nodes, v.show), each(path.Edges, showEdge)}, err
}
