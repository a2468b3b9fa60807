package tools

import (
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

func init() {
	register(plain(Tool{
		Name: "search", Title: "Search the memory", set: coreSet,
		Description: `Find nodes and facts by words, a name or a whole question, best first. An empty query lists the newest. ` +
			`Use it before you add anything. For a known id, use get_node. Example: {"query":"who works on Atlas?"}`,
	}, searchNodes))
	warmers = append(warmers, func(m *memory.Memory) {
		_ = m.Read(func(s *memory.State) error { // a memory that has closed needs no index
			searchIndex.Of(s)
			return nil
		})
	})
}

var searchIndex = memory.Derive(search.NewIndex)

type searchInput struct {
	Query   string         `json:"query" arg:"required"`
	Type    string         `json:"type" doc:"A node type; _fact for facts alone"`
	Label   string         `json:"label"`
	Session string         `json:"session"`
	Within  string         `json:"within" doc:"Only what belongs to this node id" arg:"literal"`
	Limit   int            `json:"limit" arg:"min=1,max=100,default=20"`
	Offset  int            `json:"offset" arg:"min=0"`
	Sort    search.Sort    `json:"sort" arg:"enum=relevance|updated|used"`
	Detail  string         `json:"detail" arg:"enum=summary|full|subgraph"`
	Weights search.Weights `json:"weights" doc:"By signal, as explain names them"`
	Explain bool           `json:"explain"`
	clocks
}

type hit struct {
	node
	Score   *float64                  `json:"score,omitempty"`
	Explain map[search.Signal]float64 `json:"explain,omitempty" doc:"What each signal added to score"`
}

type searchOutput struct {
	Count   int    `json:"count"`
	Nodes   []hit  `json:"nodes"`
	HasMore bool   `json:"has_more"`
	Edges   []edge `json:"edges,omitzero" doc:"With detail subgraph: the edges between the nodes"`
	Pinned  []node `json:"pinned,omitempty" doc:"With a connection's first search"`
	Next    string `json:"next,omitempty"`
}

func (o *searchOutput) shorten() string {
	if len(o.Edges) > 2*o.Count {
		o.Edges = o.Edges[:shorter(len(o.Edges))]
		return "Edges were left out; list_edges pages through all."
	}
	how := shortenPage(&o.Nodes, &o.Count, &o.HasMore)
	o.Edges = edgesBetween(o.Edges, each(o.Nodes, func(h hit) string { return h.ID }))
	return how
}

func searchNodes(e *env, in searchInput) (out searchOutput, err error) {
	query := search.Query{
		Text: in.Query, Label: in.Label, Session: in.Session, Within: in.Within,
		Sort: in.Sort, Weights: in.Weights, Explain: in.Explain, Limit: in.Limit, Offset: in.Offset,
	}
	if err := e.personalise(&query); err != nil {
		return out, err
	}
	nearby := e.meaningOf(query)
	err = e.view(in, func(s scene) error {
		query.Within = s.resolveOptional(e, in.Within)
		if query.Within != "" && s.Node(query.Within) == nil {
			return edit.NoNode(in.Within)
		}
		query.Type, query.Meaning = e.filterType(s, schema.Node, in.Type), nearby(s)
		query.Schema = s.state.Schema
		found, err := searchIndex.Of(s.state).Search(s.View, query)
		if err != nil {
			return err
		}
		if out = showHits(s, found, in); out.Count == 0 && in.Offset == 0 && in.Label != "" {
			e.warnOfLongerLabel(s, in.Label)
		}
		if e.call.FirstSearch {
			out.Pinned = e.pinned(s)
		}
		return nil
	})
	return out, err
}

// warnOfLongerLabel explains a miss to those who separate labels by spaces, as
// later versions of mcp-memory-graphdb do.
func (e *env) warnOfLongerLabel(s scene, wanted string) {
	isWanted := func(word string) bool { return strings.EqualFold(word, wanted) }
	for _, n := range s.Nodes() {
		if !strings.Contains(n.Labels, " ") {
			continue
		}
		for _, label := range graph.SplitLabels(n.Labels) {
			if !n.HasLabel(wanted) && slices.ContainsFunc(strings.Fields(label), isWanted) && s.Shows(n) {
				e.warn("the label %s does not match %s, which node %s has: commas separate labels, not spaces. "+
					"Give the whole label, put the word in the query, or split the label with update_node", fault.Quote(wanted), fault.Quote(label), fault.Quote(n.ID))
				return
			}
		}
	}
}

// personalise adds what is known of the caller and of past use to a query.
func (e *env) personalise(query *search.Query) (err error) {
	if query.Use, err = usageService.Of(e.memory); err != nil {
		return err
	}
	query.Context, err = e.context()
	return err
}

func showHits(s scene, found search.Result, in searchInput) searchOutput {
	const summarySize = 200
	out := searchOutput{Count: len(found.Hits), HasMore: found.HasMore}
	out.Nodes = each(found.Hits, func(h search.Hit) hit {
		shown := hit{node: s.node(h.Node), Explain: h.Signals}
		if in.Explain {
			shown.Score = &h.Score
		}
		if in.Detail == "summary" {
			shown.Properties = rawjson.Object(shrink(rawjson.Value(shown.Properties), summarySize))
		}
		return shown
	})
	if in.Detail == "subgraph" {
		out.Edges = showEdges(edgesAmong(s, each(found.Hits, func(h search.Hit) *graph.Node { return h.Node })))
	}
	if out.Count == 0 && in.Offset == 0 && in.Query != "" {
		out.Next = "Nothing matches. Try other words or fewer filters; an empty query lists what is stored."
	}
	return out
}

// edgesAmong returns the edges that have both ends among the nodes.
func edgesAmong(s scene, nodes []*graph.Node) []*graph.Edge {
	among := map[*graph.Node]bool{}
	for _, n := range nodes {
		among[n] = true
	}
	var edges []*graph.Edge
	for _, n := range nodes {
		out, _ := s.Links(n.ID)
		for _, l := range out {
			if among[s.At(l.Other)] && s.ShowsEdge(l.Edge) {
				edges = append(edges, l.Edge)
			}
		}
	}
	return edges
}
