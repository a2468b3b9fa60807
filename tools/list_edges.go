package tools

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/schema"
)

func init() {
	register(viewer(Tool{
		Name: "list_edges", Title: "List edges", set: coreSet,
		Description: `List edges by source, target or type, newest first. For more than one step, use traverse. Example: {"source_id":"ana","type":"works_on"}`,
	}, listEdges))
}

type listEdgesInput struct {
	SourceID string `json:"source_id" arg:"literal"`
	TargetID string `json:"target_id" arg:"literal"`
	Type     string `json:"type"`
	Limit    int    `json:"limit" arg:"min=1,max=200,default=50"`
	Offset   int    `json:"offset" arg:"min=0"`
	clocks
}

type listEdgesOutput struct {
	Count   int    `json:"count"`
	Edges   []edge `json:"edges"`
	HasMore bool   `json:"has_more"`
	readPoint
}

func (o *listEdgesOutput) shorten() string { return shortenPage(&o.Edges, &o.Count, &o.HasMore) }

func listEdges(e *env, s scene, in listEdgesInput) (listEdgesOutput, error) {
	in.Type = e.filterType(s, schema.Edge, in.Type)
	in.SourceID, in.TargetID = s.resolveOptional(e, in.SourceID), s.resolveOptional(e, in.TargetID)
	wanted := in.Offset + in.Limit + 1
	var edges []*graph.Edge
	if in.SourceID == "" && in.TargetID == "" {
		newest := graph.NewTop(wanted, func(a, b *graph.Edge) int { return graph.CompareEdges(b, a) })
		for e := range s.Edges() {
			if in.passes(s, e) {
				newest.Add(e)
			}
		}
		edges = newest.Sorted()
	}
	for _, l := range slices.Backward(in.links(s)) {
		if len(edges) == wanted {
			break
		}
		if in.passes(s, l.Edge) {
			edges = append(edges, l.Edge)
		}
	}
	edges, more := page(edges, in.Offset, in.Limit)
	return listEdgesOutput{Count: len(edges), Edges: showEdges(edges), HasMore: more, readPoint: readPoint{s.state.Seq}}, nil
}

// links returns the shorter of the lists that hold every edge asked for.
func (in *listEdgesInput) links(s scene) []graph.Link {
	out, _ := s.Links(in.SourceID)
	_, incoming := s.Links(in.TargetID)
	if in.SourceID == "" || (in.TargetID != "" && len(incoming) < len(out)) {
		return incoming
	}
	return out
}

func (in *listEdgesInput) passes(s scene, e *graph.Edge) bool {
	if (in.Type != "" && e.Type != in.Type) || (in.SourceID != "" && e.SourceID != in.SourceID) ||
		(in.TargetID != "" && e.TargetID != in.TargetID) || !s.ShowsEdge(e) {
		return false
	}
	// The link from a fact to its subject lasts as long as the fact.
	return e.Type != graph.About || in.SourceID != "" || s.Shows(s.Node(e.SourceID))
}
