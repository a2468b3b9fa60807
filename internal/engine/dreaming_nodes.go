package engine

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"

	"loregraph/internal/dream"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/planning"
)

// DreamNode is a node with the first of its edges.
type DreamNode struct {
	Node
	Strength float64 `json:"strength" doc:"1 when just written or read; it fades with disuse"`
	Edges    struct {
		Out     []DreamEdge `json:"out"`
		In      []DreamEdge `json:"in"`
		OutMore int         `json:"out_more"`
		InMore  int         `json:"in_more"`
	} `json:"edges"`
}

// DreamEdge is an edge as seen from one of its ends.
type DreamEdge struct {
	ID        string          `json:"id"`
	Direction graph.Direction `json:"direction"`
	Type      string          `json:"type"`
	OtherID   string          `json:"other_id"`
	OtherType *string         `json:"other_type" doc:"Null if that node does not exist"`
}

const dreamInstructions = "Look over these nodes and their edges for: the same thing stored twice (merge_nodes); " +
	"a wrong type, or stale or empty properties (update_node); missing links (add_edge); " +
	"repeated edges, and edges whose other_type is null (delete_edge); types that the schema lacks (apply_schema). " +
	"Ask the user before you delete what you are unsure of. While has_more, call dreaming again with cursor set to next_cursor; " +
	"then tell the user what you changed. With focus \"issues\", dreaming does the looking for you."

// byTypeAndAge is a total order, so that no page skips or repeats a node.
func byTypeAndAge(a, b *graph.Node) int {
	if a.Type != b.Type {
		return cmp.Compare(a.Type, b.Type)
	}
	return graph.CompareNodes(a, b)
}

func dreamNodes(v view, strengths dream.Strengths, req DreamingRequest) (DreamingReply, error) {
	last, err := readCursor(req.Cursor)
	if err != nil {
		return DreamingReply{}, err
	}
	if last != nil {
		req.Offset = 0 // an agent may send both, and they name the same place
	}
	total, seen := 0, 0
	unseen := graph.NewTop(req.Offset+req.Limit+1, byTypeAndAge)
	for _, n := range v.Nodes() {
		if !v.Shows(n) || planning.Owns(n) {
			continue
		}
		total++
		if last != nil && byTypeAndAge(n, last) <= 0 {
			seen++
		} else {
			unseen.Add(n)
		}
	}
	nodes, more := pageOf(unseen.Sorted(), req.Offset, req.Limit)
	reply := DreamingReply{Total: &total, Instructions: dreamInstructions, page: page{seen + req.Offset, each(nodes, cursorAt)}}
	reply.Nodes = each(nodes, func(n *graph.Node) DreamNode {
		shown := DreamNode{Node: v.show(n), Strength: math.Round(strengths.Strength(n)*100) / 100}
		out, in := v.Links(n.ID)
		shown.Edges.Out, shown.Edges.OutMore = dreamEdges(v, out, graph.Outward, req.EdgeCap)
		shown.Edges.In, shown.Edges.InMore = dreamEdges(v, in, graph.Inward, req.EdgeCap)
		return shown
	})
	reply.endAfter(len(nodes), more)
	return reply, nil
}

func dreamEdges(v view, links []graph.Link, direction graph.Direction, most int) (shown []DreamEdge, more int) {
	links = slices.DeleteFunc(slices.Clone(links), func(l graph.Link) bool {
		return !v.ShowsEdge(l.Edge) || (graph.IsFactLink(l.Edge.Type) && direction == graph.Inward && !v.Follows(l))
	})
	shown = each(lists.First(links, most), func(l graph.Link) DreamEdge {
		e := DreamEdge{ID: l.Edge.ID, Direction: direction, Type: l.Edge.Type, OtherID: l.Edge.TargetID}
		if direction == graph.Inward {
			e.OtherID = l.Edge.SourceID
		}
		if other := v.At(l.Other); other != nil {
			e.OtherType = &other.Type
		}
		return e
	})
	return shown, len(links) - len(shown)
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
