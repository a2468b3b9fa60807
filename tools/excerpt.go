package tools

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// The page draws its graph from this: little of each node, and every edge between them.
func init() {
	register(viewer(Tool{Name: "excerpt", set: operatorSet}, excerpt))
}

type excerptInput struct {
	IDs    []string `json:"ids" doc:"Those that do not hold at the time asked about are left out" arg:"literal"`
	Expand []string `json:"expand" doc:"Add neighbours of these, but not facts" arg:"literal"`
	Depth  int      `json:"depth" arg:"min=1,max=5,default=1"`
	Add    int      `json:"add" doc:"The most neighbours to add" arg:"min=0,max=200,default=25"`
	Offset int      `json:"offset" doc:"Into the edges" arg:"min=0"`
	clocks
}

type excerptNode struct {
	mention
	Links int `json:"links" doc:"Its edges, whether in the excerpt or not"`
}

type excerptEdge struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	SourceID string `json:"source_id"`
	TargetID string `json:"target_id"`
}

type excerptOutput struct {
	Nodes    []excerptNode `json:"nodes" doc:"On the first page only"`
	Edges    []excerptEdge `json:"edges"`
	Count    int           `json:"count" doc:"Of edges"`
	HasMore  bool          `json:"has_more"`
	Stored   moment.Time   `json:"first_stored,omitzero" doc:"When the oldest of the nodes was stored"`
	Earliest moment.Time   `json:"first_date,omitzero" doc:"The earliest start or end of the nodes, their edges and their facts"`
}

func (o *excerptOutput) shorten() string { return shortenPage(&o.Edges, &o.Count, &o.HasMore) }

func excerpt(_ *env, s scene, in excerptInput) (out excerptOutput, err error) {
	const mostEdges = 400
	chosen := selection{scene: s, has: map[*graph.Node]bool{}}
	for _, id := range in.IDs {
		chosen.take(s.Node(id))
	}
	from, room := in.Expand, in.Add
	for range in.Depth {
		var added []*graph.Node
		for more := chosen.widen(from, room); len(more) > 0; more = chosen.widen(from, room) { // hubs get what others leave
			added, room = append(added, more...), room-len(more)
		}
		from = idsOf(added)
	}
	edges, more := page(edgesAmong(s, chosen.nodes), in.Offset, mostEdges)
	out.Nodes, out.Count, out.HasMore = []excerptNode{}, len(edges), more
	out.Edges = each(edges, func(e *graph.Edge) excerptEdge { return excerptEdge{e.ID, e.Type, e.SourceID, e.TargetID} })
	if in.Offset == 0 {
		for _, n := range chosen.nodes {
			out.describe(s, n)
		}
	}
	return out, nil
}

func (o *excerptOutput) describe(s scene, n *graph.Node) {
	shown := excerptNode{mention: mentionOf(n)}
	o.Stored, o.Earliest = earliest(o.Stored, n.CreatedAt), earliest(o.Earliest, n.ValidFrom, n.ValidTo)
	for _, l := range slices.Concat(s.Links(n.ID)) {
		o.Earliest = earliest(o.Earliest, l.Edge.ValidFrom, l.Edge.ValidTo)
		if other := s.At(l.Other); other != nil && other.Type == graph.Fact {
			o.Earliest = earliest(o.Earliest, other.ValidFrom)
		} else if s.Follows(l) {
			shown.Links++
		}
	}
	o.Nodes = append(o.Nodes, shown)
}

// earliest ignores times that are not set.
func earliest(times ...moment.Time) (first moment.Time) {
	for _, t := range times {
		if t != 0 && (first == 0 || t < first) {
			first = t
		}
	}
	return first
}

// selection is a growing set of nodes that hold.
type selection struct {
	scene
	nodes []*graph.Node
	has   map[*graph.Node]bool
}

func (s *selection) take(n *graph.Node) bool {
	if n == nil || s.has[n] || !s.Shows(n) {
		return false
	}
	s.has[n], s.nodes = true, append(s.nodes, n)
	return true
}

// widen shares the room between the nodes, so that one hub can't take it all.
func (s *selection) widen(ids []string, room int) (added []*graph.Node) {
	for i, id := range ids {
		left := len(ids) - i
		share := (room - len(added) + left - 1) / left
		for _, l := range slices.Concat(s.Links(id)) {
			if share == 0 {
				break
			}
			if other := s.At(l.Other); s.Follows(l) && other.Type != graph.Fact && s.take(other) {
				added, share = append(added, other), share-1
			}
		}
	}
	return added
}
