package edit

import (
	"cmp"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/schema"
)

// EdgeResult is what became of a written edge.
type EdgeResult struct {
	Edge     *graph.Edge
	Existing bool     // the draft repeated Edge, and nothing was stored
	Closed   []string // edges of a single type that this one has ended
}

// AddEdge stores a new edge between two nodes that exist.
func AddEdge(c *memory.Change, draft graph.Edge) (EdgeResult, error) {
	draft.Type = declaredType(c, schema.Edge, draft.Type)
	draft.SourceID, draft.TargetID = Resolve(c, draft.SourceID), Resolve(c, draft.TargetID)
	if err := checkNewEdge(c, &draft); err != nil {
		return EdgeResult{}, err
	}
	single := IsSingle(c, draft.Type)
	if single {
		c.ResolveRivals()
	}
	draft.CreatedAt = c.Now()
	draft.Properties = succession.WithoutStated(draft.Properties)
	if single {
		draft.Validity = IntendedDates(c, draft.Validity, c.Ledger().DraftEdge(draft))
	}
	if draft.ID == "" {
		if repeat := repeatedEdge(c, &draft); repeat != nil {
			return EdgeResult{Edge: repeat, Existing: true}, nil
		}
	}
	return saveEdge(c, draft)
}

func checkNewEdge(c *memory.Change, e *graph.Edge) error {
	if e.ID != "" && c.Edge(e.ID) != nil {
		return fault.InField(fault.New(fault.Conflict, "an edge with the id %s exists. Change it with update_edge, or choose another id", fault.Quote(e.ID)),
			"id", "A link with that id is there already.")
	}
	source, target := c.Node(e.SourceID), c.Node(e.TargetID)
	if source == nil {
		return NoNode(e.SourceID)
	}
	if target == nil {
		return NoNode(e.TargetID)
	}
	// Of Loregraph's own types, a caller may only give a fact a subject or a contradiction.
	ofFact := source.Type == graph.Fact && (e.Type == graph.About || (e.Type == graph.Contradicts && target.Type == graph.Fact))
	if graph.IsSystem(e.Type) && !ofFact {
		return fault.InField(fault.Invalid(`the type %s starts with "_", which marks Loregraph's own types. Link facts with remember, or choose another type`, fault.Quote(e.Type)),
			"type", "A link's type can't start with “_”. Choose another name.")
	}
	return CheckValidity(e.Validity)
}

// UpdateEdge changes an edge.
func UpdateEdge(c *memory.Change, id string, p Patch) (EdgeResult, error) {
	c.ResolveRivals()
	old := c.Edge(id)
	if old == nil {
		return EdgeResult{}, NoEdge(id)
	}
	if err := checkChatEdge(old); err != nil {
		return EdgeResult{}, err
	}
	if p.isEmpty() {
		return EdgeResult{}, fault.ForPerson(fault.Invalid("nothing to change. Give properties, remove, valid_from or valid_to"),
			"Nothing was changed, so there is nothing to save.")
	}
	e := *old
	if err := p.apply(&e.Properties, &e.Validity, IsSingle(c, e.Type), c.Now()); err != nil {
		return EdgeResult{}, err
	}
	result, err := saveEdge(c, e)
	if err == nil {
		WarnIfCutShort(c, p.ValidTo, result.Edge.Validity)
	}
	return result, err
}

// DeleteEdge deletes an edge.
func DeleteEdge(c *memory.Change, id string) error {
	e := c.Edge(id)
	if e == nil {
		return NoEdge(id)
	}
	if err := checkChatEdge(e); err != nil {
		return err
	}
	c.DeleteEdge(id)
	return nil
}

// NoEdge is the error for an id that no edge has.
func NoEdge(id string) error {
	return fault.ForPerson(fault.New(fault.NotFound, "no edge has the id %s. Find its id with list_edges", fault.Quote(id)),
		"That link is not in the memory. It may have been deleted or erased; Activity shows what changed.")
}

func saveEdge(c *memory.Change, e graph.Edge) (EdgeResult, error) {
	saved, err := c.SaveEdge(e)
	if err != nil || !IsSingle(c, e.Type) {
		return EdgeResult{Edge: saved}, err
	}
	whole := succession.WholeID(saved.ID, e.Properties)
	closed := EndRivals(c, succession.Edit, schema.Edge, saved.ID, whole)
	// If the edge was a later part of an interrupted edge, new dates may have removed it.
	return EdgeResult{Edge: cmp.Or(c.Edge(saved.ID), c.Edge(whole), saved), Closed: closed}, nil
}
