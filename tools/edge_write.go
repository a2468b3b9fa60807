package tools

import (
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

func init() {
	register(writer(Tool{
		Name: "add_edge", Title: "Add an edge", set: coreSet,
		Description: `Link two existing nodes with an edge type from get_schema. A type marked single ends the earlier edge. ` +
			`Example: {"type":"works_on","source_id":"ana","target_id":"atlas"}`,
	}, addEdge))
	register(writer(Tool{
		Name: "update_edge", Title: "Update an edge", set: coreSet, Destructive: true, Idempotent: true,
		Description: `Edit an edge's properties (merged) or dates. To change its type or ends, delete and add it. Example: {"id":"e1","valid_to":"2025-06-01"}`,
	}, updateEdge))
	register(writer(Tool{
		Name: "delete_edge", Title: "Delete an edge", set: coreSet, Destructive: true, Idempotent: true,
		Description: `Delete a wrong edge; list_edges gives ids. If it merely ended, set valid_to with update_edge. Example: {"id":"e1"}`,
	}, deleteEdge))
}

type addEdgeInput struct {
	ID         *string        `json:"id"`
	Type       string         `json:"type" arg:"required"`
	SourceID   string         `json:"source_id" arg:"required"`
	TargetID   string         `json:"target_id" arg:"required"`
	Properties rawjson.Object `json:"properties"`
	span
}

type edgeOutput struct {
	Edge     edge     `json:"edge"`
	Existing bool     `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	Closed   []string `json:"closed,omitempty" doc:"Edges of a single type that this one has ended"`
}

func (o edgeOutput) result() stepResult { return stepResult{ID: o.Edge.ID, Existing: o.Existing} }

func edgeWritten(r edit.EdgeResult, err error) (edgeOutput, error) {
	if err != nil {
		return edgeOutput{}, err
	}
	return edgeOutput{Edge: showEdge(r.Edge), Existing: r.Existing, Closed: r.Closed}, nil
}

func addEdge(_ *env, c *memory.Change, in addEdgeInput) (edgeOutput, error) {
	id, err := chosenID(in.ID)
	if err != nil {
		return edgeOutput{}, err
	}
	return edgeWritten(edit.AddEdge(c, graph.Edge{
		ID: id, Type: in.Type, SourceID: in.SourceID, TargetID: in.TargetID, Properties: in.Properties, Validity: graph.Validity(in.span),
	}))
}

type updateEdgeInput struct {
	ID string `json:"id" arg:"required"`
	patch
	precondition
}

func updateEdge(e *env, c *memory.Change, in updateEdgeInput) (edgeOutput, error) {
	if err := in.checkEdge(e, c, in.ID, in.overwrites()); err != nil {
		return edgeOutput{}, err
	}
	out, err := edgeWritten(edit.UpdateEdge(c, in.ID, edit.Patch(in.patch)))
	if err != nil {
		return edgeOutput{}, err
	}
	// New dates may end other edges of a single type.
	for _, id := range out.Closed {
		if err := in.checkEdge(e, c, id, overwritten{validFrom: true, validTo: true}); err != nil {
			return edgeOutput{}, err
		}
	}
	return out, nil
}

type deleteEdgeOutput struct {
	ID string `json:"id"`
}

func (o deleteEdgeOutput) result() stepResult { return stepResult{ID: o.ID} }

func deleteEdge(_ *env, c *memory.Change, in idInput) (deleteEdgeOutput, error) {
	if c.Edge(in.ID) == nil {
		return deleteEdgeOutput{}, edit.NoEdge(in.ID)
	}
	c.DeleteEdge(in.ID)
	return deleteEdgeOutput(in), nil
}
