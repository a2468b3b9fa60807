package engine

import (
	"slices"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/effects"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// The operations by which a person merges nodes.
var (
	// MergeSides sets nodes side by side.
	MergeSides = reading(Traits{Name: "merge_sides", Operator: true}, (*call).mergeSides)
	// MergeChoice is a merge in which each value may come from another node.
	MergeChoice = writing(Traits{Name: "merge_choice"}, (*call).mergeChoice)
)

// MergeSidesRequest names the nodes.
type MergeSidesRequest struct {
	IDs []string `json:"ids" arg:"required,literal"`
	Times
}

// MergeSidesReply has a column for each node, and a row for each property that any has.
type MergeSidesReply struct {
	Sides []MergeSide `json:"sides"`
	Rows  []MergeRow  `json:"rows"`
}

// MergeSide is a node with what hangs on it.
type MergeSide struct {
	Card  Card `json:"card"`
	Facts int  `json:"facts"`
	Links int  `json:"links"`
}

// MergeRow is one property.
type MergeRow struct {
	Property string   `json:"property"`
	Name     string   `json:"name"`
	Values   []string `json:"values" doc:"One for each side; empty if it has none"`
	Conflict bool     `json:"conflict" doc:"Only one of the values can stay"`
}

func (c *call) mergeSides(v view, req MergeSidesRequest) (MergeSidesReply, error) {
	var reply MergeSidesReply
	var nodes []*graph.Node
	var keys []string
	for _, id := range req.IDs {
		n := v.Node(id)
		if n == nil {
			return reply, edit.NoNode(id)
		}
		nodes = append(nodes, n)
		keys = append(keys, edit.Knowledge(n).Keys()...)
		reply.Sides = append(reply.Sides, v.mergeSide(n))
	}
	reply.Rows = each(lists.Unique(keys), func(key string) MergeRow {
		values := lists.Map(nodes, func(n *graph.Node) rawjson.Value { return n.Properties.Get(key) })
		return MergeRow{Property: key, Name: wording.Label(key), Values: each(values, effects.ShortValue), Conflict: edit.InConflict(values)}
	})
	return reply, nil
}

func (v view) mergeSide(n *graph.Node) MergeSide {
	side := MergeSide{Card: v.card(n)}
	out, in := v.Links(n.ID)
	for _, l := range slices.Concat(out, in) {
		if l.Edge.Type == graph.About && l.Edge.TargetID == n.ID {
			side.Facts++
		} else if !display.IsBelonging(l.Edge.Type) {
			side.Links++
		}
	}
	return side
}

// MergeChoiceRequest folds the nodes of Merge into Keep.
type MergeChoiceRequest struct {
	Keep  string            `json:"keep" arg:"required"`
	Merge []string          `json:"merge" arg:"required,literal"`
	Take  map[string]string `json:"take" doc:"By property, the node whose value stays; otherwise that of keep does"`
}

func (c *call) mergeChoice(change *memory.Change, req MergeChoiceRequest) (MergeReply, error) {
	chosen := map[string]rawjson.Value{}
	for key, id := range req.Take {
		n := change.Node(id)
		if n == nil || (id != req.Keep && !slices.Contains(req.Merge, id)) {
			return MergeReply{}, edit.NoNode(id)
		}
		chosen[key] = n.Properties.Get(key)
	}
	reply, err := c.mergeNodes(change, MergeRequest{Keep: req.Keep, Merge: req.Merge})
	if err != nil {
		return reply, err
	}
	n, err := edit.Prefer(change, change.Node(reply.Node.ID), chosen)
	if err != nil {
		return reply, err
	}
	reply.Node = showNode(n)
	return reply, nil
}
