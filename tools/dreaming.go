package tools

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"

	"loregraph/internal/dream"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
)

func init() {
	register(plain(Tool{
		Name: "dreaming", Title: "Review the memory", set: coreSet,
		Description: `Review the memory, to tidy it when the user asks; changes nothing. Focus issues ranks what is amiss, each with a fix; nodes pages through all. ` +
			`Example: {"focus":"issues"} and then {"cursor":"<next_cursor>"}`,
	}, dreaming))
}

type dreamingInput struct {
	Focus   string     `json:"focus" arg:"enum=nodes|issues"`
	Kind    dream.Kind `json:"kind" arg:"enum=duplicate|contradiction|dangling_edge|repeated_edge|schema_violation|similar_types|undeclared_type|undeclared_property|orphan|low_confidence|unsourced|hub|cold"`
	Limit   int        `json:"limit" doc:"At most 10 for nodes" arg:"min=1,max=200,default=10"`
	Offset  int        `json:"offset" arg:"min=0"`
	Cursor  string     `json:"cursor" doc:"Unlike offset, safe while you edit"`
	EdgeCap int        `json:"edge_cap" arg:"min=0,max=20,default=10"`
	clocks
}

type dreamEdge struct {
	ID        string          `json:"id"`
	Direction graph.Direction `json:"direction"`
	Type      string          `json:"type"`
	OtherID   string          `json:"other_id"`
	OtherType *string         `json:"other_type" doc:"Null if that node does not exist"`
}

type dreamNode struct {
	node
	Strength float64 `json:"strength" doc:"1 when just written or read; it fades with disuse"`
	Edges    struct {
		Out     []dreamEdge `json:"out"`
		In      []dreamEdge `json:"in"`
		OutMore int         `json:"out_more"`
		InMore  int         `json:"in_more"`
	} `json:"edges"`
	cursor string
}

type dreamingOutput struct {
	Total        *int            `json:"total,omitempty" doc:"Of findings, on the first page only"`
	Nodes        []dreamNode     `json:"nodes,omitzero"`
	Findings     []dream.Finding `json:"findings,omitzero"`
	HasMore      bool            `json:"has_more"`
	NextOffset   *int            `json:"next_offset"`
	NextCursor   *string         `json:"next_cursor"`
	Instructions string          `json:"instructions"`
	start        int
}

const dreamInstructions = "Look over these nodes and their edges for: the same thing stored twice (merge_nodes); " +
	"a wrong type, or stale or empty properties (update_node); missing links (add_edge); " +
	"repeated edges, and edges whose other_type is null (delete_edge); types that the schema lacks (apply_schema). " +
	"Ask the user before you delete what you are unsure of. While has_more, call dreaming again with cursor set to next_cursor; " +
	"then tell the user what you changed. With focus \"issues\", dreaming does the looking for you."

func (o *dreamingOutput) endAfter(count int, more bool) {
	o.HasMore, o.NextOffset = more, nextOffset(o.start+count, more)
	switch {
	case !more:
	case o.Findings != nil:
		o.Findings, o.NextCursor = o.Findings[:count], &o.Findings[count-1].Cursor
	default:
		o.Nodes, o.NextCursor = o.Nodes[:count], &o.Nodes[count-1].cursor
	}
}

func (o *dreamingOutput) shorten() string {
	count := len(o.Nodes) + len(o.Findings)
	if count < 2 {
		return ""
	}
	o.endAfter(shorter(count), true)
	return "Fewer than asked for fit; next_cursor leads on."
}

// byTypeAndAge is a total order, so that no page skips or repeats a node.
func byTypeAndAge(a, b *graph.Node) int {
	if a.Type != b.Type {
		return cmp.Compare(a.Type, b.Type)
	}
	return graph.CompareNodes(a, b)
}

func dreaming(e *env, in dreamingInput) (out dreamingOutput, err error) {
	const mostNodes = 10
	d, err := dreamService.Of(e.memory)
	switch {
	case err != nil:
		return out, err
	case in.Focus == "issues" || (in.Focus == "" && (in.Kind != "" || dream.IsCursor(in.Cursor))):
		return findings(e, d, in)
	case in.Kind != "":
		return out, fault.Invalid(`kind picks findings, which only focus "issues" gives. Change the focus, or leave kind out`)
	case in.Limit > mostNodes:
		return out, fault.Invalid(`limit must be at most %d; got %d. Only focus "issues" takes more`, mostNodes, in.Limit)
	}
	gauge := d.Gauge()
	err = e.view(in, func(s scene) (err error) {
		out, err = dreamNodes(s, gauge, in)
		return err
	})
	return out, err
}

func dreamNodes(s scene, gauge dream.Gauge, in dreamingInput) (out dreamingOutput, err error) {
	out.Total = new(0)
	last, err := readCursor(in.Cursor)
	if err != nil {
		return out, err
	}
	if last != nil {
		in.Offset = 0 // an agent may send both, and they name the same place
	}
	first := graph.NewTop(in.Offset+in.Limit+1, byTypeAndAge)
	for _, n := range s.Nodes() {
		if !s.Shows(n) || planning.Owns(n) {
			continue
		}
		if *out.Total++; last != nil && byTypeAndAge(n, last) <= 0 {
			out.start++
		} else {
			first.Add(n)
		}
	}
	nodes, more := page(first.Sorted(), in.Offset, in.Limit)
	out.start, out.Instructions = out.start+in.Offset, dreamInstructions
	out.Nodes = each(nodes, func(n *graph.Node) dreamNode {
		d := dreamNode{node: s.node(n), Strength: math.Round(gauge.Strength(n)*100) / 100, cursor: cursorAt(n)}
		outgoing, incoming := s.Links(n.ID)
		d.Edges.Out, d.Edges.OutMore = dreamEdges(s, outgoing, graph.Outward, in.EdgeCap)
		d.Edges.In, d.Edges.InMore = dreamEdges(s, incoming, graph.Inward, in.EdgeCap)
		return d
	})
	out.endAfter(len(nodes), more)
	return out, nil
}

func dreamEdges(s scene, links []graph.Link, direction graph.Direction, most int) (shown []dreamEdge, more int) {
	links = slices.DeleteFunc(slices.Clone(links), func(l graph.Link) bool {
		return !s.ShowsEdge(l.Edge) || (l.Edge.Type == graph.About && direction == graph.Inward && !s.Follows(l))
	})
	return each(links[:min(most, len(links))], func(l graph.Link) dreamEdge {
		d := dreamEdge{ID: l.Edge.ID, Direction: direction, Type: l.Edge.Type, OtherID: l.Edge.TargetID}
		if direction == graph.Inward {
			d.OtherID = l.Edge.SourceID
		}
		if other := s.At(l.Other); other != nil {
			d.OtherType = &other.Type
		}
		return d
	}), max(0, len(links)-most)
}

// A cursor is a place in the order, so it outlives the node that it was made from.
func cursorAt(n *graph.Node) string {
	text, _ := json.Marshal([]string{n.Type, n.CreatedAt.String(), n.ID}) // strings always encode
	return base64.RawURLEncoding.EncodeToString(text)
}

func readCursor(cursor string) (*graph.Node, error) {
	if cursor == "" {
		return nil, nil
	}
	var n graph.Node
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(text, &[]any{&n.Type, &n.CreatedAt, &n.ID}) != nil || n.ID == "" {
		return nil, fault.Invalid("the cursor %s is not one that dreaming gave. Pass next_cursor as it came, or leave it out to start again", fault.Quote(cursor))
	}
	return &n, nil
}
