package engine

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/schema"
)

// ListEdges lists edges, newest first.
var ListEdges = reading(Traits{Name: "list_edges"}, (*call).listEdges)

// ListEdgesRequest filters by the fields that it sets.
type ListEdgesRequest struct {
	SourceID string `json:"source_id" arg:"literal"`
	TargetID string `json:"target_id" arg:"literal"`
	Type     string `json:"type"`
	Limit    int    `json:"limit" arg:"min=1,max=200,default=50"`
	Offset   int    `json:"offset" arg:"min=0"`
	When
}

// ListEdgesReply is a page of edges.
type ListEdgesReply struct {
	Count   int    `json:"count"`
	Edges   []Edge `json:"edges"`
	HasMore bool   `json:"has_more"`
	ReadPoint
}

// Shorten implements Shortener.
func (r *ListEdgesReply) Shorten() string { return shortenPage(&r.Edges, &r.Count, &r.HasMore) }

func (c *call) listEdges(v view, req ListEdgesRequest) (ListEdgesReply, error) {
	req.Type = c.filterType(v, schema.Edge, req.Type)
	req.SourceID = c.resolveFilter(v, req.SourceID)
	req.TargetID = c.resolveFilter(v, req.TargetID)
	v = v.withChatsIfNamed([]string{req.SourceID, req.TargetID}, []string{req.Type})
	wanted := req.Offset + req.Limit + 1
	var edges []*graph.Edge
	if req.SourceID == "" && req.TargetID == "" {
		newest := graph.NewTop(wanted, func(a, b *graph.Edge) int { return graph.CompareEdges(b, a) })
		for e := range v.Edges() {
			if req.passes(v, e) {
				newest.Add(e)
			}
		}
		edges = newest.Sorted()
	}
	for _, l := range slices.Backward(req.links(v)) {
		if len(edges) == wanted {
			break
		}
		if req.passes(v, l.Edge) {
			edges = append(edges, l.Edge)
		}
	}
	edges, more := pageOf(edges, req.Offset, req.Limit)
	return ListEdgesReply{len(edges), each(edges, showEdge), more, ReadPoint{v.state.Seq}}, nil
}

// links returns the shorter of the lists that hold every edge asked for.
func (req *ListEdgesRequest) links(v view) []graph.Link {
	out, _ := v.Links(req.SourceID)
	_, in := v.Links(req.TargetID)
	if req.SourceID == "" || (req.TargetID != "" && len(in) < len(out)) {
		return in
	}
	return out
}

func (req *ListEdgesRequest) passes(v view, e *graph.Edge) bool {
	if (req.Type != "" && e.Type != req.Type) || (req.SourceID != "" && e.SourceID != req.SourceID) ||
		(req.TargetID != "" && e.TargetID != req.TargetID) || !v.ShowsEdge(e) {
		return false
	}
	// The link from a fact to its subject or its project lasts as long as the fact.
	return !graph.IsFactLink(e.Type) || req.SourceID != "" || v.Shows(v.Node(e.SourceID))
}
