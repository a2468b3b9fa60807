package engine

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Query matches a pattern of nodes and edges.
var Query = reading(Traits{Name: "query"}, (*call).query)

// QueryRequest is the pattern, and what to return of its matches.
type QueryRequest struct {
	Nodes   PatternNodes  `json:"nodes" doc:"Name → {id?, type?, label?, where?}" arg:"required"`
	Edges   []PatternEdge `json:"edges"`
	Return  []string      `json:"return"`
	OrderBy []string      `json:"order_by" doc:"Such as \"p.name desc\""`
	Count   Counting      `json:"count" doc:"group: matches per row" arg:"enum=only|group|none"`
	Limit   int           `json:"limit" arg:"min=1,max=200,default=50"`
	Offset  int           `json:"offset" arg:"min=0"`
	When
}

// PatternNodes is given as an object. Its order is kept, as it is the order of a row.
type PatternNodes []graph.PatternNode

// Describe implements args.Describer.
func (PatternNodes) Describe() args.Schema { return args.InputSchema[rawjson.Object]() }

// ReadArgument implements args.Reader.
func (p *PatternNodes) ReadArgument(path string, v rawjson.Value) error {
	object, err := args.AsObject(path, v)
	for name, value := range object.All() {
		if len(name) > memory.MaxID { // every row repeats it
			return fault.New(fault.TooLarge, "the name %s in %s takes %d bytes; the limit is %d", fault.Quote(name), path, len(name), memory.MaxID)
		}
		var n struct {
			ID    string         `json:"id"`
			Type  string         `json:"type"`
			Label string         `json:"label"`
			Where rawjson.Object `json:"where"`
		}
		if err := args.Read(path+"."+name, value, &n); err != nil {
			return err
		}
		*p = append(*p, graph.PatternNode{Name: name, ID: n.ID, Type: n.Type, Label: n.Label, Where: n.Where})
	}
	return err
}

// PatternEdge joins two of the pattern's nodes, by their names.
type PatternEdge struct {
	From      string          `json:"from" arg:"required"`
	To        string          `json:"to" arg:"required"`
	Type      string          `json:"type"`
	Where     rawjson.Object  `json:"where"`
	MinHops   int             `json:"min_hops" arg:"min=0,max=10,default=1"`
	MaxHops   int             `json:"max_hops" arg:"min=1,max=10"`
	Direction graph.Direction `json:"direction" arg:"enum=out|in|both"`
}

// Counting also takes true and false, which is what many would write.
type Counting string

// ReadArgument implements args.Reader.
func (c *Counting) ReadArgument(_ string, v rawjson.Value) error {
	*c = Counting(cmp.Or(map[string]string{"true": "only", "false": "none"}[v.Text()], v.Text()))
	return nil
}

// QueryReply is a page of matches.
type QueryReply struct {
	Count   int               `json:"count" doc:"Rows in this reply; with count only, all rows"`
	Total   int               `json:"total"`
	Rows    []map[string]Node `json:"rows"`
	Counts  []int             `json:"counts,omitempty" doc:"With count group: the matches behind each row"`
	HasMore bool              `json:"has_more"`
}

// Shorten implements Shortener.
func (r *QueryReply) Shorten() string {
	how := shortenPage(&r.Rows, &r.Count, &r.HasMore)
	r.Counts = lists.First(r.Counts, len(r.Rows))
	return how
}

func (c *call) query(v view, req QueryRequest) (QueryReply, error) {
	pattern, err := req.pattern(v)
	if err != nil {
		return QueryReply{}, err
	}
	pattern.Now = c.who.Now()
	var ids, types []string
	for i, n := range pattern.Nodes {
		pattern.Nodes[i].ID = c.resolve(v, n.ID)
		ids, types = append(ids, n.ID), append(types, n.Type)
	}
	v = v.withChatsIfNamed(ids, types, each(pattern.Edges, func(e graph.PatternEdge) string { return e.Type }))
	found, err := v.Match(c.ctx, pattern)
	if err != nil {
		return QueryReply{}, err
	}
	reply := QueryReply{Count: len(found.Rows), Total: found.Total, Counts: found.Counts, HasMore: found.HasMore}
	reply.Rows = each(found.Rows, func(nodes []*graph.Node) map[string]Node {
		row := make(map[string]Node, len(nodes))
		for i, n := range nodes {
			row[found.Names[i]] = v.show(n)
		}
		return row
	})
	if pattern.CountOnly {
		reply.Count = found.Total
	}
	if found.Cut {
		c.warnTruncated("the query reached its bound on work, so rows may be missing and counts low; start from an id, or add types and filters")
	}
	return reply, nil
}

func (req QueryRequest) pattern(v view) (p graph.Pattern, err error) {
	p = graph.Pattern{
		Nodes: slices.Clone(req.Nodes), Return: req.Return, Limit: req.Limit, Offset: req.Offset,
		CountOnly: req.Count == "only", GroupCount: req.Count == "group", Symmetric: v.symmetric(),
	}
	for i, n := range p.Nodes {
		p.Nodes[i].Type, err = v.typeName(schema.Node, n.Type)
		if err != nil {
			return p, fmt.Errorf("nodes.%s: %w", n.Name, err)
		}
	}
	for i, e := range req.Edges {
		edgeType, err := v.typeName(schema.Edge, e.Type)
		if err != nil {
			return p, fmt.Errorf("edges[%d]: %w", i, err)
		}
		p.Edges = append(p.Edges, graph.PatternEdge{
			From: e.From, To: e.To, Type: edgeType, Where: e.Where, Direction: e.Direction,
			MinHops: e.MinHops, MaxHops: cmp.Or(e.MaxHops, max(e.MinHops, 1)),
		})
	}
	for _, text := range req.OrderBy {
		order, err := graph.ParseOrder(text)
		if err != nil {
			return p, err
		}
		p.OrderBy = append(p.OrderBy, order)
	}
	return p, nil
}
