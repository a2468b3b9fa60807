package engine

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Excerpt returns what a program needs to draw a part of the graph: little of each node, and every edge between them.
var Excerpt = reading(Traits{Name: "excerpt", Operator: true}, (*call).excerpt)

// ExcerptRequest picks nodes by id, and adds neighbours to them.
type ExcerptRequest struct {
	IDs    []string `json:"ids" doc:"Those that do not hold at the time asked about are left out" arg:"literal"`
	Expand []string `json:"expand" doc:"Add neighbours of these, but not facts or messages, and a chat only from its message" arg:"literal"`
	Depth  int      `json:"depth" arg:"min=1,max=5,default=1"`
	Add    int      `json:"add" doc:"The most neighbours to add" arg:"min=0,max=200,default=25"`
	Offset int      `json:"offset" doc:"Into the edges" arg:"min=0"`
	When
}

// ExcerptNode is a node in brief.
type ExcerptNode struct {
	Mention
	Links int `json:"links" doc:"Its edges, whether in the excerpt or not"`
}

// ExcerptEdge is an edge in brief.
type ExcerptEdge struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	SourceID string `json:"source_id"`
	TargetID string `json:"target_id"`
}

// ExcerptReply has the nodes, and a page of the edges.
type ExcerptReply struct {
	Nodes    []ExcerptNode `json:"nodes" doc:"On the first page only"`
	Edges    []ExcerptEdge `json:"edges"`
	Count    int           `json:"count" doc:"Of edges"`
	HasMore  bool          `json:"has_more"`
	Stored   moment.Time   `json:"first_stored,omitzero" doc:"When the oldest of the nodes was stored"`
	Earliest moment.Time   `json:"first_date,omitzero" doc:"The earliest start or end of the nodes, their edges and their facts"`
}

func (c *call) excerpt(v view, req ExcerptRequest) (ExcerptReply, error) {
	const mostEdges = 400
	chosen := selection{view: v, has: map[*graph.Node]bool{}}
	for _, id := range req.IDs {
		chosen.add(v.Node(id))
	}
	from, room := req.Expand, req.Add
	for range req.Depth {
		before := len(chosen.nodes)
		// Each round shares the room that is left, so hubs get what others don't use.
		for added := chosen.addNeighbours(from, room); added > 0; added = chosen.addNeighbours(from, room) {
			room -= added
		}
		from = idsOf(chosen.nodes[before:])
	}
	edges, more := pageOf(v.edgesAmong(chosen.nodes), req.Offset, mostEdges)
	reply := ExcerptReply{Nodes: []ExcerptNode{}, Count: len(edges), HasMore: more}
	reply.Edges = each(edges, func(e *graph.Edge) ExcerptEdge { return ExcerptEdge{e.ID, e.Type, e.SourceID, e.TargetID} })
	if req.Offset == 0 {
		for _, n := range chosen.nodes {
			reply.describe(v, n)
		}
	}
	return reply, nil
}

func (r *ExcerptReply) describe(v view, n *graph.Node) {
	shown := ExcerptNode{Mention: mentionOf(n)}
	r.Stored = earliest(r.Stored, n.CreatedAt)
	r.Earliest = earliest(r.Earliest, n.ValidFrom, n.ValidTo)
	for _, l := range slices.Concat(v.Links(n.ID)) {
		r.Earliest = earliest(r.Earliest, l.Edge.ValidFrom, l.Edge.ValidTo)
		if other := v.At(l.Other); other != nil && other.Type == graph.Fact {
			r.Earliest = earliest(r.Earliest, other.ValidFrom)
		} else if v.Follows(l) && isNeighbour(n, other) {
			shown.Links++
		}
	}
	r.Nodes = append(r.Nodes, shown)
}

// isNeighbour reports whether a node is drawn beside one that it is linked to.
func isNeighbour(n, other *graph.Node) bool {
	if other.Type == graph.Chat {
		return n.IsChatOrMessage()
	}
	return other.Type != graph.Fact && other.Type != graph.Message
}

// earliest ignores times that are not set.
func earliest(times ...moment.Time) (found moment.Time) {
	for _, t := range times {
		if t != 0 && (found == 0 || t < found) {
			found = t
		}
	}
	return found
}

// selection is a growing set of nodes that hold.
type selection struct {
	view
	nodes []*graph.Node
	has   map[*graph.Node]bool
}

func (s *selection) add(n *graph.Node) bool {
	if n == nil || s.has[n] || !s.Shows(n) {
		return false
	}
	s.has[n] = true
	s.nodes = append(s.nodes, n)
	return true
}

// addNeighbours shares the room between the nodes, so that one hub can't take it all.
func (s *selection) addNeighbours(ids []string, room int) (added int) {
	for i, id := range ids {
		left := len(ids) - i
		share := (room - added + left - 1) / left
		for _, l := range slices.Concat(s.Links(id)) {
			if share == 0 {
				break
			}
			if other := s.At(l.Other); s.Follows(l) && isNeighbour(s.Node(id), other) && s.add(other) {
				added++
				share--
			}
		}
	}
	return added
}
