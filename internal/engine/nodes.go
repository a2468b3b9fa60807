package engine

import (
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// The operations that write nodes.
var (
	AddNode    = writing(Traits{Name: "add_node", GroupCommit: true}, (*call).addNode)
	UpdateNode = writing(Traits{Name: memory.UpdateNodeOp, GroupCommit: true}, (*call).updateNode)
	DeleteNode = writing(Traits{Name: "delete_node", GroupCommit: true}, (*call).deleteNode)
	MergeNodes = writing(Traits{Name: "merge_nodes", GroupCommit: true}, (*call).mergeNodes)
)

// AddNodeRequest is a new node.
type AddNodeRequest struct {
	ID         *string        `json:"id" doc:"Short and stable"`
	Type       string         `json:"type" arg:"required"`
	Labels     Labels         `json:"labels" doc:"pinned shows it in every chat"`
	Properties rawjson.Object `json:"properties"`
	Span
}

// NodeReply shows a node as it was written.
type NodeReply struct {
	Node               Node      `json:"node"`
	Existing           bool      `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	PossibleDuplicates []Mention `json:"possible_duplicates,omitempty"`
	Next               string    `json:"next,omitempty"`
}

// Item implements Edit.
func (r NodeReply) Item() Item { return Item{ID: r.Node.ID, Existing: r.Existing} }

func (c *call) addNode(change *memory.Change, req AddNodeRequest) (NodeReply, error) {
	id, err := chosenID(req.ID)
	if err != nil {
		return NodeReply{}, err
	}
	n, existing, err := edit.AddNode(change, graph.Node{
		ID: id, Type: req.Type, Labels: string(req.Labels), Properties: req.Properties, Validity: graph.Validity(req.Span),
	})
	if err != nil {
		return NodeReply{}, err
	}
	reply := NodeReply{Node: showNode(n), Existing: existing}
	if !existing {
		reply.PossibleDuplicates = c.similar(change, n)
	}
	if len(reply.PossibleDuplicates) > 0 {
		reply.Next = "If one of possible_duplicates is the same thing, call merge_nodes with it as keep and this node in merge."
	}
	return reply, nil
}

// similar lists what a new node may duplicate.
func (c *call) similar(change *memory.Change, n *graph.Node) []Mention {
	switch {
	case c.inBatch:
		return nil
	case n.Type == graph.Fact:
		return each(edit.SimilarFacts(change, n, nil, c.outdatedFinder(change).Candidates(n), c.who.Zone()), mentionOf)
	case n.Name() == "":
		return nil
	}
	return each(edit.Similar(change, c.engine.index.Of(change.Base()), n), mentionOf)
}

// UpdateNodeRequest changes the parts of a node that it sets.
type UpdateNodeRequest struct {
	ID     string  `json:"id" arg:"required"`
	Type   string  `json:"type"`
	Labels *Labels `json:"labels"`
	Patch
	Precondition
}

func (c *call) updateNode(change *memory.Change, req UpdateNodeRequest) (NodeReply, error) {
	req.ID = userID(change, req.ID)
	parts := req.overwrites()
	parts.itemType = req.Type != ""
	parts.labels = req.Labels != nil
	if err := req.checkNode(c, change, req.ID, parts); err != nil {
		return NodeReply{}, err
	}
	n, err := edit.UpdateNode(change, req.ID, edit.NodePatch{Patch: req.asEdit(), Type: req.Type, Labels: (*string)(req.Labels)})
	if err != nil {
		return NodeReply{}, err
	}
	return NodeReply{Node: showNode(n)}, nil
}

// DeleteNodeReply counts the edges that went with a node.
type DeleteNodeReply struct {
	ID           string `json:"id"`
	DeletedEdges int    `json:"deleted_edges"`
}

// Item implements Edit.
func (r DeleteNodeReply) Item() Item { return Item{ID: r.ID} }

func (c *call) deleteNode(change *memory.Change, req IDRequest) (DeleteNodeReply, error) {
	edges, err := edit.DeleteNode(change, req.ID)
	return DeleteNodeReply{ID: req.ID, DeletedEdges: edges}, err
}

// MergeRequest folds the nodes of Merge into Keep.
type MergeRequest struct {
	Keep   string   `json:"keep" arg:"required"`
	Merge  []string `json:"merge" arg:"required"`
	DryRun bool     `json:"dry_run"`
}

// MergeReply shows the kept node, and all that the merge did besides.
type MergeReply struct {
	Node         Node            `json:"node"`
	Conflicts    []edit.Conflict `json:"conflicts" doc:"Values that gave way; the node keeps them in _merged_values"`
	Merged       []string        `json:"merged"`
	MovedEdges   int             `json:"moved_edges"`
	DroppedEdges []string        `json:"dropped_edges,omitempty" doc:"They would have been loops or exact repeats"`
	Closed       []string        `json:"closed,omitempty" doc:"Edges of a single type that a later one has ended"`
	MergedFacts  []string        `json:"merged_facts,omitempty" doc:"Facts that had become exact repeats"`
	Superseded   []string        `json:"superseded,omitempty" doc:"Facts that a later one with their key has ended"`
	DryRun       bool            `json:"dry_run,omitempty"`
}

// Item implements Edit.
func (r MergeReply) Item() Item { return Item{ID: r.Node.ID} }

func (c *call) mergeNodes(change *memory.Change, req MergeRequest) (MergeReply, error) {
	if req.DryRun && c.inBatch {
		return MergeReply{}, fault.Invalid("a batch can't hold a dry run. Call merge_nodes by itself")
	}
	m, err := facts.Merge(change, req.Keep, req.Merge)
	if err != nil {
		return MergeReply{}, err
	}
	if req.DryRun {
		change.Discard()
	}
	return MergeReply{
		Node: showNode(m.Node), Conflicts: orEmpty(m.Conflicts), Merged: orEmpty(m.IDs), DryRun: req.DryRun,
		MovedEdges: len(m.Moved), DroppedEdges: m.Dropped, Closed: m.Closed, MergedFacts: m.Folded, Superseded: m.Superseded,
	}, nil
}
