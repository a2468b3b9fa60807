package tools

import (
	"loregraph/internal/graph"
	"loregraph/schema"
)

func init() {
	register(viewer(Tool{
		Name: "traverse", Title: "Explore around a node", set: defaultSet,
		Description: `The nodes and edges within some steps of a node, nearest first. For a precise question, use query. Example: {"id":"atlas","depth":2}`,
	}, traverse))
	register(viewer(Tool{
		Name: "find_path", Title: "Find a path", set: defaultSet,
		Description: `A shortest chain of edges between two node ids: how are they connected? With one id, use traverse. Example: {"from":"ana","to":"duckdb"}`,
	}, findPath))
}

// steps is the arguments that say which edges a walk may take.
type steps struct {
	Direction graph.Direction `json:"direction" arg:"enum=out|in|both,default=both"`
	EdgeTypes []string        `json:"edge_types"`
}

func (in steps) resolve(s scene) (graph.Steps, error) {
	types, err := s.typeNames(schema.Edge, in.EdgeTypes)
	return graph.Steps{Direction: in.Direction, EdgeTypes: types, Symmetric: s.symmetric()}, err
}

type traverseInput struct {
	ID        string   `json:"id" arg:"required"`
	Depth     int      `json:"depth" arg:"min=0,max=10,default=2"`
	NodeTypes []string `json:"node_types"`
	Limit     int      `json:"limit" arg:"min=1,max=500,default=50"`
	steps
	clocks
}

type reached struct {
	node
	Depth int `json:"depth"`
}

type traverseOutput struct {
	Nodes     []reached `json:"nodes" doc:"The start first, then by distance"`
	Edges     []edge    `json:"edges"`
	Truncated bool      `json:"truncated,omitempty"`
}

func (o *traverseOutput) shorten() string {
	if len(o.Nodes) < 2 {
		return ""
	}
	o.Nodes = o.Nodes[:shorter(len(o.Nodes))]
	o.Edges = edgesBetween(o.Edges, each(o.Nodes, func(r reached) string { return r.ID }))
	return "The farthest nodes were left out; narrow the walk with edge_types or node_types, or start from a nearer node."
}

func traverse(e *env, s scene, in traverseInput) (out traverseOutput, err error) {
	along, err := in.resolve(s)
	if err != nil {
		return out, err
	}
	nodeTypes, err := s.typeNames(schema.Node, in.NodeTypes)
	if err != nil {
		return out, err
	}
	found, err := s.Traverse(e.ctx, s.resolve(e, in.ID), along, in.Depth, nodeTypes, in.Limit)
	if err != nil {
		return out, err
	}
	for i, n := range found.Nodes {
		out.Nodes = append(out.Nodes, reached{s.node(n), found.Depths[i]})
	}
	if out.Edges, out.Truncated = showEdges(found.Edges), found.Cut; found.Cut {
		e.warn("more lies within that depth than is shown; raise limit, or narrow the walk with edge_types or node_types")
	}
	return out, nil
}

type findPathInput struct {
	From     string `json:"from" arg:"required"`
	To       string `json:"to" arg:"required"`
	MaxDepth int    `json:"max_depth" arg:"min=1,max=20,default=6"`
	steps
	clocks
}

type findPathOutput struct {
	Found     bool   `json:"found"`
	Nodes     []node `json:"nodes" doc:"In path order"`
	Edges     []edge `json:"edges"`
	Truncated bool   `json:"truncated,omitempty"`
}

func findPath(e *env, s scene, in findPathInput) (findPathOutput, error) {
	along, err := in.resolve(s)
	if err != nil {
		return findPathOutput{}, err
	}
	path, err := s.FindPath(e.ctx, s.resolve(e, in.From), s.resolve(e, in.To), along, in.MaxDepth)
	if path.Cut {
		e.warn("the search reached its bound on work, so a path may still exist; narrow it with edge_types or direction")
	}
	return findPathOutput{Found: path.Found, Nodes: s.nodes(path.Nodes), Edges: showEdges(path.Edges), Truncated: path.Cut}, err
}
