package engine

import (
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// The operations that write edges.
var (
	AddEdge    = writing(Traits{Name: "add_edge", GroupCommit: true}, (*call).addEdge)
	UpdateEdge = writing(Traits{Name: "update_edge", GroupCommit: true}, (*call).updateEdge)
	DeleteEdge = writing(Traits{Name: "delete_edge", GroupCommit: true}, (*call).deleteEdge)
	AddLink    = writing(Traits{Name: "add_link"}, (*call).addLink)
)

// AddEdgeRequest is a new edge.
type AddEdgeRequest struct {
	ID         *string        `json:"id"`
	Type       string         `json:"type" arg:"required"`
	SourceID   string         `json:"source_id" arg:"required"`
	TargetID   string         `json:"target_id" arg:"required"`
	Properties rawjson.Object `json:"properties"`
	Span
}

// EdgeReply shows an edge as it was written.
type EdgeReply struct {
	Edge     Edge     `json:"edge"`
	Existing bool     `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	Closed   []string `json:"closed,omitempty" doc:"Edges of a single type that this one has ended"`
}

// Item implements Edit.
func (r EdgeReply) Item() Item { return Item{ID: r.Edge.ID, Existing: r.Existing} }

func (c *call) addEdge(change *memory.Change, req AddEdgeRequest) (EdgeReply, error) {
	id, err := chosenID(req.ID)
	if err != nil {
		return EdgeReply{}, err
	}
	if err := addUser(change, req.SourceID, req.TargetID); err != nil {
		return EdgeReply{}, err
	}
	req.SourceID, req.TargetID = userID(change, req.SourceID), userID(change, req.TargetID)
	added, err := edit.AddEdge(change, graph.Edge{
		ID: id, Type: req.Type, SourceID: req.SourceID, TargetID: req.TargetID, Properties: req.Properties, Validity: graph.Validity(req.Span),
	})
	if err != nil {
		return EdgeReply{}, err
	}
	return EdgeReply{showEdge(added.Edge), added.Existing, added.Closed}, nil
}

// AddLinkRequest is a new edge from the page. It must not end one that the person has not seen.
type AddLinkRequest struct {
	AddEdgeRequest
	Precondition
}

func (c *call) addLink(change *memory.Change, req AddLinkRequest) (EdgeReply, error) {
	reply, err := c.addEdge(change, req.AddEdgeRequest)
	if err != nil {
		return reply, err
	}
	return reply, req.checkClosed(c, change, reply.Closed)
}

// UpdateEdgeRequest changes the parts of an edge that it sets.
type UpdateEdgeRequest struct {
	ID string `json:"id" arg:"required"`
	Patch
	Precondition
}

func (c *call) updateEdge(change *memory.Change, req UpdateEdgeRequest) (EdgeReply, error) {
	if err := req.checkEdge(c, change, req.ID, req.overwrites()); err != nil {
		return EdgeReply{}, err
	}
	updated, err := edit.UpdateEdge(change, req.ID, req.asEdit())
	if err != nil {
		return EdgeReply{}, err
	}
	return EdgeReply{showEdge(updated.Edge), updated.Existing, updated.Closed}, req.checkClosed(c, change, updated.Closed)
}

// DeleteEdgeReply names the edge that is gone.
type DeleteEdgeReply struct {
	ID string `json:"id"`
}

// Item implements Edit.
func (r DeleteEdgeReply) Item() Item { return Item{ID: r.ID} }

func (c *call) deleteEdge(change *memory.Change, req IDRequest) (DeleteEdgeReply, error) {
	return DeleteEdgeReply(req), edit.DeleteEdge(change, req.ID)
}
