package memory

import (
	"fmt"

	"loregraph/datastore"
	"loregraph/internal/fault"
	"loregraph/schema"
)

// BlockedError refuses an undo, because the later change By is in its way.
type BlockedError struct {
	error
	By int64
}

func (e *BlockedError) Unwrap() error { return e.error }

// AlteredError refuses an undo, because an item was altered outside the journal.
type AlteredError struct{ error }

func (e *AlteredError) Unwrap() error { return e.error }

// item names a node or an edge, whose ids may be equal.
type item struct {
	kind schema.Kind
	id   string
}

// schemaItem stands for the schema, since no id is empty.
var schemaItem = item{}

// readLater finds, for each item touched after old, the change that a refusal should
// name. That is the last one which the user could undo to clear the way: one that is
// not undone, and is no undo of a change after old. If there is none, it is simply the last.
// A capture never takes the place of such a change. The journal is read only once.
func (u *undoing) readLater() error {
	if u.later != nil {
		return nil
	}
	u.later = map[item]datastore.Header{}
	standing := map[item]bool{}
	return u.store.Changes(u.ctx, u.old.Seq+1, u.c.base.Seq, func(c *datastore.Record) error {
		stands := u.undone[c.Seq] == 0 && c.Undoes <= u.old.Seq
		touch := func(it item) {
			if (stands && c.Op != CaptureOp) || !standing[it] {
				u.later[it], standing[it] = c.Header, stands
			}
		}
		if c.SchemaAfter != "" {
			touch(schemaItem)
		}
		for _, p := range c.Nodes {
			touch(item{schema.Node, p.Latest().ID})
		}
		for _, p := range c.Edges {
			touch(item{schema.Edge, p.Latest().ID})
		}
		return nil
	})
}

// refuseIfTouched refuses the undo if a later change has touched the item.
func (u *undoing) refuseIfTouched(it item, why string) error {
	if err := u.readLater(); err != nil {
		return err
	}
	h, touched := u.later[it]
	if !touched {
		return nil
	}
	refusal := fault.New(fault.Conflict, "can't undo change %d: %s, by change %d (%s by %s at %s). Undo change %d first, or make the edit directly",
		u.old.Seq, why, h.Seq, h.Op, fault.Quote(h.Client), h.At.Seconds(), h.Seq)
	return &BlockedError{refusal, h.Seq}
}

// conflict refuses the undo, and names the later change if the journal has it.
func (u *undoing) conflict(it item, why string) error {
	if err := u.refuseIfTouched(it, why); err != nil {
		return err
	}
	return &AlteredError{fault.New(fault.Conflict, "can't undo change %d: %s, outside the journal. %s says more", u.old.Seq, why, fault.Command("check"))}
}

// checkEnds refuses to leave an edge dangling, unless it dangled back then too.
func (u *undoing) checkEnds() error {
	for _, p := range u.old.Nodes {
		if p.Before != nil || u.c.Node(p.After.ID) != nil {
			continue
		}
		for _, e := range append(u.c.Out(p.After.ID), u.c.In(p.After.ID)...) {
			if err := u.refuseIfTouched(item{schema.Edge, e.ID}, "edge "+fault.Quote(e.ID)+" now joins node "+fault.Quote(p.After.ID)); err != nil {
				return err
			}
		}
	}
	for _, p := range u.old.Edges {
		if p.Before == nil {
			continue
		}
		for _, end := range []string{p.Before.SourceID, p.Before.TargetID} {
			if u.c.Node(end) != nil {
				continue
			}
			if err := u.refuseIfTouched(item{schema.Node, end}, "node "+fault.Quote(end)+", an end of edge "+fault.Quote(p.Before.ID)+", is gone"); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTypes judges what the undo brings back by the schema, and refuses to
// take away a type that later items use.
func (u *undoing) checkTypes() error {
	if u.old.SchemaAfter != "" {
		for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
			for row := range u.c.Rows(kind) {
				if err := u.checkRow(kind, row); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, p := range u.old.Nodes {
		if p.Before != nil {
			if err := u.c.checkSchema(schema.Node, nodeRow(p.Before)); err != nil {
				return err
			}
		}
	}
	for _, p := range u.old.Edges {
		if p.Before != nil {
			if err := u.c.checkSchema(schema.Edge, u.c.edgeRow(p.Before)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkRow refuses if a row written later would no longer fit the schema.
func (u *undoing) checkRow(kind schema.Kind, row schema.Row) error {
	_, nodeUndone := u.c.nodes.place[row.ID]
	_, edgeUndone := u.c.edges.place[row.ID]
	if (kind == schema.Node && nodeUndone) || (kind == schema.Edge && edgeUndone) {
		return nil
	}
	if len(u.c.schema.Check(kind, row)) <= len(u.c.base.Schema.Check(kind, row)) {
		return nil
	}
	return u.refuseIfTouched(item{kind, row.ID}, fmt.Sprintf("%s %s of type %s relies on the newer schema", kind, fault.Quote(row.ID), fault.Quote(row.Type)))
}
