package tools

import (
	"cmp"
	"fmt"
	"reflect"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

func init() {
	register(viewer(Tool{
		Name: "query", Title: "Match a pattern", set: defaultSet,
		Description: `Match a pattern of named nodes and edges: joins, filters, counts. A where value is a literal or {op:value} with ` +
			`eq, ne, gt, ge, lt, le, in, contains, exists. For words, use search. Example: ` +
			`{"nodes":{"who":{"type":"person","where":{"name":"Ana"}},"p":{"type":"project"}},"edges":[{"from":"who","type":"works_on","to":"p"}],"return":["p"]}`,
	}, query))
}

type patternNode struct {
	ID    string         `json:"id"`
	Type  string         `json:"type"`
	Label string         `json:"label"`
	Where rawjson.Object `json:"where"`
}

// patternNodes is an object whose order is kept, as it is the order of a row.
type patternNodes []graph.PatternNode

func (patternNodes) describe() jsonSchema { return schemaOf(reflect.TypeFor[rawjson.Object](), false) }

func (p *patternNodes) read(path string, v rawjson.Value) error {
	object, err := asObject(path, v)
	for name, value := range object.All() {
		if len(name) > memory.MaxID { // every row repeats it
			return fault.New(fault.TooLarge, "the name %s in %s takes %d bytes; the limit is %d", fault.Quote(name), path, len(name), memory.MaxID)
		}
		var n patternNode
		if err := decodeValue(join(path, name), value, reflect.ValueOf(&n).Elem()); err != nil {
			return err
		}
		*p = append(*p, graph.PatternNode{Name: name, ID: n.ID, Type: n.Type, Label: n.Label, Where: n.Where})
	}
	return err
}

type patternEdge struct {
	From      string          `json:"from" arg:"required"`
	To        string          `json:"to" arg:"required"`
	Type      string          `json:"type"`
	Where     rawjson.Object  `json:"where"`
	MinHops   int             `json:"min_hops" arg:"min=0,max=10,default=1"`
	MaxHops   int             `json:"max_hops" arg:"min=1,max=10"`
	Direction graph.Direction `json:"direction" arg:"enum=out|in|both"`
}

type queryInput struct {
	Nodes   patternNodes  `json:"nodes" doc:"Name → {id?, type?, label?, where?}" arg:"required"`
	Edges   []patternEdge `json:"edges"`
	Return  []string      `json:"return"`
	OrderBy []string      `json:"order_by" doc:"Such as \"p.name desc\""`
	Count   counting      `json:"count" doc:"only: just the number; group: matches per row" arg:"enum=only|group|none"`
	Limit   int           `json:"limit" arg:"min=1,max=200,default=50"`
	Offset  int           `json:"offset" arg:"min=0"`
	clocks
}

// counting also takes true and false, which is what many would write.
type counting string

func (c *counting) read(_ string, v rawjson.Value) error { //nolint:unparam // the decoder asks for this shape
	*c = counting(cmp.Or(map[string]string{"true": "only", "false": "none"}[v.Text()], v.Text()))
	return nil
}

type queryOutput struct {
	Count     int               `json:"count" doc:"Rows in this reply; with count only, all rows"`
	Total     int               `json:"total"`
	Rows      []map[string]node `json:"rows"`
	Counts    []int             `json:"counts,omitempty" doc:"With count group: the matches behind each row"`
	HasMore   bool              `json:"has_more"`
	Truncated bool              `json:"truncated,omitempty"`
}

func (o *queryOutput) shorten() string {
	how := shortenPage(&o.Rows, &o.Count, &o.HasMore)
	o.Counts = o.Counts[:min(len(o.Counts), len(o.Rows))]
	return how
}

func query(e *env, s scene, in queryInput) (out queryOutput, err error) {
	pattern, err := in.pattern(s)
	if err != nil {
		return out, err
	}
	for i, n := range pattern.Nodes {
		pattern.Nodes[i].ID = s.resolve(e, n.ID)
	}
	found, err := s.Match(e.ctx, pattern)
	if err != nil {
		return out, err
	}
	out = queryOutput{Count: len(found.Rows), Total: found.Total, Counts: found.Counts, HasMore: found.HasMore, Truncated: found.Cut}
	out.Rows = each(found.Rows, func(nodes []*graph.Node) map[string]node {
		row := make(map[string]node, len(nodes))
		for i, n := range nodes {
			row[found.Names[i]] = s.node(n)
		}
		return row
	})
	if pattern.CountOnly {
		out.Count = found.Total
	}
	if found.Cut {
		e.warn("the query reached its bound on work, so rows may be missing and counts low; start from an id, or add types and filters")
	}
	return out, nil
}

func (in queryInput) pattern(s scene) (p graph.Pattern, err error) {
	p = graph.Pattern{
		Nodes: in.Nodes, Return: in.Return, Limit: in.Limit, Offset: in.Offset,
		CountOnly: in.Count == "only", GroupCount: in.Count == "group", Symmetric: s.symmetric(),
	}
	for i, n := range p.Nodes {
		if p.Nodes[i].Type, err = s.typeName(schema.Node, n.Type); err != nil {
			return p, fmt.Errorf("nodes.%s: %w", n.Name, err)
		}
	}
	for i, e := range in.Edges {
		if e.Type, err = s.typeName(schema.Edge, e.Type); err != nil {
			return p, fmt.Errorf("edges[%d]: %w", i, err)
		}
		p.Edges = append(p.Edges, graph.PatternEdge{
			From: e.From, To: e.To, Type: e.Type, Where: e.Where, Direction: e.Direction,
			MinHops: e.MinHops, MaxHops: cmp.Or(e.MaxHops, max(e.MinHops, 1)),
		})
	}
	for _, text := range in.OrderBy {
		order, err := graph.ParseOrder(text)
		if err != nil {
			return p, err
		}
		p.OrderBy = append(p.OrderBy, order)
	}
	return p, nil
}
