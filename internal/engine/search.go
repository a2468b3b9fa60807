package engine

import (
	"cmp"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/internal/shrink"
	"loregraph/schema"
)

// Search lists the nodes that match a query, best first.
var Search = operation(Traits{Name: "search"}, (*call).search)

// SearchRequest lists the newest nodes if Query is empty. It may be nil only with a filter.
type SearchRequest struct {
	Query   *string        `json:"query"`
	Type    string         `json:"type" doc:"_fact, _message or other"`
	Label   string         `json:"label"`
	Session string         `json:"session"`
	Limit   int            `json:"limit" arg:"min=1,max=100,default=20"`
	Offset  int            `json:"offset" arg:"min=0"`
	Sort    search.Sort    `json:"sort" arg:"enum=relevance|updated|used"`
	Detail  string         `json:"detail" arg:"enum=summary|full|subgraph"`
	Weights search.Weights `json:"weights"`
	Explain bool           `json:"explain"`
	Filters
	When
}

// Hit is a node that matches.
type Hit struct {
	Node
	Project string                    `json:"project,omitempty" doc:"Its project, if that is not the caller's"`
	Score   *float64                  `json:"score,omitempty"`
	Explain map[search.Signal]float64 `json:"explain,omitempty" doc:"What each signal added to score"`
}

const onlyHiddenMatches = "What matches has ended or not yet begun; include_obsolete shows it."

// SearchReply is a page of hits.
type SearchReply struct {
	Count   int           `json:"count"`
	Nodes   []Hit         `json:"nodes"`
	HasMore bool          `json:"has_more"`
	Hidden  search.Hidden `json:"hidden,omitzero" doc:"Matches left out for their dates"`
	Edges   []Edge        `json:"edges,omitzero" doc:"With detail subgraph: the edges between the nodes"`
	Pinned  []Node        `json:"pinned,omitempty" doc:"With a connection's first search"`
	Next    string        `json:"next,omitempty"`
}

// Shorten implements Shortener.
func (r *SearchReply) Shorten() string {
	if len(r.Edges) > 2*r.Count {
		r.Edges = dropTail(r.Edges)
		return "Edges were left out; list_edges pages through all."
	}
	how := shortenPage(&r.Nodes, &r.Count, &r.HasMore)
	r.Edges = edgesBetween(r.Edges, each(r.Nodes, func(h Hit) string { return h.ID }))
	return how
}

func (c *call) search(req SearchRequest) (reply SearchReply, err error) {
	if req.Query == nil && req.Filters == (Filters{}) && req.Type+req.Label+req.Session == "" {
		return reply, fault.Invalid(`query is missing. Give words, a filter such as kind, or "" to list the newest`)
	}
	req.Query = cmp.Or(req.Query, new(""))
	retrieval, err := c.newRetrieval(search.Query{
		Text: *req.Query, Label: req.Label, Session: req.Session,
		Sort: req.Sort, Weights: req.Weights, Explain: req.Explain, Limit: req.Limit, Offset: req.Offset,
	}, req.Filters)
	if err != nil {
		return reply, err
	}
	err = c.read(req.When, func(v view) error {
		retrieval.query.Type = c.filterType(v, schema.Node, req.Type)
		found, err := retrieval.run(v)
		if err != nil {
			return err
		}
		reply = showHits(v, found, req)
		if c.who.FirstUse {
			reply.Pinned = c.pinned(v)
		}
		return nil
	})
	return reply, err
}

func showHits(v view, found search.Result, req SearchRequest) SearchReply {
	const summarySize = 200
	passageSize := 600
	if req.Detail == "summary" {
		passageSize = summarySize
	}
	reply := SearchReply{Count: len(found.Hits), HasMore: found.HasMore, Hidden: found.Hidden}
	reply.Nodes = each(found.Hits, func(h search.Hit) Hit {
		shown := Hit{Node: v.show(h.Node), Explain: h.Signals}
		if h.Project != nil {
			shown.Project = h.Project.ID
		}
		if h.Node.Type == graph.Message {
			shown.Properties = shown.Properties.With("text", rawjson.String(h.Passage(passageSize)))
		}
		if req.Explain {
			shown.Score = &h.Score
		}
		if req.Detail == "summary" && h.Node.Type != graph.Message {
			shown.Properties = rawjson.Object(shrink.Value(rawjson.Value(shown.Properties), summarySize))
		}
		return shown
	})
	if req.Detail == "subgraph" {
		reply.Edges = each(v.edgesAmong(nodesOf(found)), showEdge)
	}
	switch {
	case reply.Count > 0 || req.Offset > 0:
	case found.Hidden.Any():
		reply.Next = onlyHiddenMatches
	case *req.Query != "":
		reply.Next = "Nothing matches. Try other words or fewer filters; an empty query lists what is stored."
	}
	return reply
}
