package tools

import (
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
)

func init() {
	register(plain(Tool{
		Name: "get_node", Title: "Get nodes by id", set: coreSet,
		Description: `Read a node by id, or several by ids. Without an id, use search. Example: {"id":"ana","include":["edges","facts"]}`,
	}, getNode))
}

type getNodeInput struct {
	ID       string   `json:"id" arg:"literal"`
	IDs      []string `json:"ids" arg:"literal"`
	Include  []string `json:"include" arg:"enum=edges|facts"`
	Property *string  `json:"property" doc:"Page through this long value"`
	Offset   *int     `json:"offset" arg:"min=0"`
	clocks
}

// dropAbsent takes "null" for absent where the other of id and ids is given.
// Alone it is an id like any other, which a node may have.
func (in *getNodeInput) dropAbsent() {
	namesNodes := slices.ContainsFunc(in.IDs, func(id string) bool { return !MeansAbsent(id) })
	switch {
	case in.ID != "" && !namesNodes:
		in.IDs = nil
	case MeansAbsent(in.ID):
		in.ID = ""
	}
}

type getNodeOutput struct {
	Node      *node    `json:"node,omitempty"`
	Nodes     []node   `json:"nodes,omitzero"`
	Missing   []string `json:"missing,omitzero"`
	Edges     []edge   `json:"edges,omitzero" doc:"Newest first"`
	Facts     []node   `json:"facts,omitzero" doc:"Newest first"`
	MoreEdges int      `json:"more_edges,omitempty" doc:"Edges left out; list_edges pages through all"`
	MoreFacts int      `json:"more_facts,omitempty" doc:"Facts left out; timeline pages through all"`
	*valuePage
	readPoint
}

func (o *getNodeOutput) shorten() string {
	if keptEdges, keptFacts := shorter(len(o.Edges)), shorter(len(o.Facts)); len(o.Edges)+len(o.Facts) > 0 {
		o.MoreEdges, o.MoreFacts = o.MoreEdges+len(o.Edges)-keptEdges, o.MoreFacts+len(o.Facts)-keptFacts
		o.Edges, o.Facts = o.Edges[:keptEdges], o.Facts[:keptFacts]
		return "Edges or facts were left out; list_edges and timeline page through all."
	}
	switch {
	case len(o.Missing) > len(o.Nodes):
		o.Missing = o.Missing[:shorter(len(o.Missing))]
	case len(o.Nodes) > 1:
		o.Nodes = o.Nodes[:shorter(len(o.Nodes))]
	default:
		return ""
	}
	return "Only the first nodes fit; ask again for the ids that are in neither nodes nor missing."
}

func getNode(e *env, in getNodeInput) (out getNodeOutput, err error) {
	const mostIDs = 10_000
	in.dropAbsent()
	paging := in.Property != nil || in.Offset != nil
	switch {
	case (in.ID == "") == (in.IDs == nil):
		return out, fault.Invalid("give either id or ids")
	case paging && in.ID == "":
		return out, fault.Invalid("property and offset page through one node. Give id, not ids")
	case len(in.IDs) > mostIDs:
		return out, fault.New(fault.TooLarge, "ids lists %d nodes; the limit is %d. Ask in several calls", len(in.IDs), mostIDs)
	}
	var found []*graph.Node
	err = e.view(in, func(s scene) (err error) {
		out.AsOfChange = s.state.Seq
		if !paging || s.Edge(in.ID) == nil {
			in.ID = s.resolve(e, in.ID)
		}
		in.IDs = each(in.IDs, func(id string) string { return s.resolve(e, id) })
		if paging {
			out.valuePage, err = pageValue(s, in, e.replyLimit())
			return err
		}
		if found, err = out.fill(s, in); err == nil && len(in.Include) > 0 {
			out.include(s, found, in.Include)
		}
		return err
	})
	e.recordUse(idsOf(found))
	return out, err
}

func (o *getNodeOutput) fill(s scene, in getNodeInput) (found []*graph.Node, err error) {
	if in.ID != "" {
		n := s.Node(in.ID)
		if n == nil {
			return nil, edit.NoNode(in.ID)
		}
		o.Node = new(s.node(n))
		return []*graph.Node{n}, nil
	}
	o.Missing = []string{}
	seen := map[string]bool{}
	for _, id := range in.IDs {
		switch n := s.Node(id); {
		case seen[id], n == nil && MeansAbsent(id):
		case n == nil:
			o.Missing = append(o.Missing, id)
		default:
			found = append(found, n)
		}
		seen[id] = true
	}
	o.Nodes = s.nodes(found)
	return found, nil
}

func (o *getNodeOutput) include(s scene, nodes []*graph.Node, what []string) {
	const most = 100
	var edges []*graph.Edge
	var facts []*graph.Node
	for _, n := range nodes {
		out, in := s.Links(n.ID)
		for i, l := range slices.Concat(out, in) {
			if isFact := l.Edge.Type == graph.About && i >= len(out); isFact && s.Follows(l) {
				facts = append(facts, s.At(l.Other))
			} else if !isFact && s.ShowsEdge(l.Edge) {
				edges = append(edges, l.Edge)
			}
		}
	}
	if slices.Contains(what, "edges") {
		edges = newestFirst(edges, graph.CompareEdges)
		o.Edges, o.MoreEdges = showEdges(edges[:min(most, len(edges))]), max(0, len(edges)-most)
	}
	if slices.Contains(what, "facts") {
		facts = newestFirst(facts, graph.CompareNodes)
		o.Facts, o.MoreFacts = s.nodes(facts[:min(most, len(facts))]), max(0, len(facts)-most)
	}
}

func newestFirst[T comparable](items []T, compare func(a, b T) int) []T {
	slices.SortFunc(items, func(a, b T) int { return compare(b, a) })
	return slices.Compact(items)
}

// recordUse counts nodes as read. A caller that may not write leaves no trace.
func (e *env) recordUse(ids []string) {
	if e.call.ReadOnly || len(ids) == 0 {
		return
	}
	if counts, err := usageService.Of(e.memory); err == nil { // a read is worth more than its count
		counts.Record(ids...)
	}
}
