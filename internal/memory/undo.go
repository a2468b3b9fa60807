package memory

import (
	"context"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/schema"
)

// Undo makes c the reverse of the change seq, and returns that change. With
// seq 0 it takes the connection's latest change that still stands, and is no
// capture. Call it inside Update. It refuses where it would overwrite a later change.
func (m *Memory) Undo(ctx context.Context, c *Change, connection string, seq int64) (*datastore.Record, error) {
	undone, err := undoneBy(ctx, m.store)
	if err != nil {
		return nil, err
	}
	if seq == 0 {
		seq, err = latestOwn(ctx, m.store, connection, undone)
		if err != nil {
			return nil, err
		}
	}
	if by := undone[seq]; by != 0 {
		refusal := fault.New(fault.Conflict, "change %d was already undone by change %d. To bring it back, undo change %d", seq, by, by)
		return nil, &BlockedError{refusal, by}
	}
	old, err := readChange(ctx, m.store, seq)
	if err != nil {
		return nil, err
	}
	if old.Len() == 0 && old.SchemaAfter == "" {
		return nil, fault.New(fault.Conflict, "change %d (%s) can't be undone: it is a purge or a restore, or a purge has erased it. Only a backup holds the earlier state", seq, old.Op)
	}
	if old.Purged > 0 {
		c.WarnAs("Some of what that change touched has been erased for good, and stays as it is.",
			"%d items of change %d were purged, and stay as they are", old.Purged, seq)
	}
	c.undoes = seq
	u := &undoing{ctx: ctx, store: m.store, c: c, old: old, undone: undone}
	for _, step := range []func() error{u.reverseSchema, u.reverseItems, u.spareChats, u.checkEnds, u.checkTypes, u.checkEffect} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return old, nil
}

// latestOwn returns the connection's latest change that is not a capture, an undo or undone.
func latestOwn(ctx context.Context, store datastore.Store, connection string, undone map[int64]int64) (int64, error) {
	filter := Filter{Connection: connection, ExceptOp: CaptureOp, Limit: 100}
	for connection != "" {
		headers, err := store.Headers(ctx, filter)
		if err != nil {
			return 0, err
		}
		if len(headers) == 0 {
			break
		}
		for _, h := range headers {
			filter.Below = h.Seq
			if h.Undoes == 0 && undone[h.Seq] == 0 {
				return h.Seq, nil
			}
		}
	}
	return 0, fault.New(fault.NotFound, "this connection has no change left to undo. Find the change's number with history, and name it")
}

// undoing is one undo at work.
type undoing struct {
	ctx    context.Context
	store  datastore.Store
	c      *Change
	old    *datastore.Record
	undone map[int64]int64           // as undoneBy returns it
	later  map[item]datastore.Header // as readLater fills it; nil until a conflict is possible
}

func (u *undoing) reverseSchema() error {
	if u.old.SchemaAfter == "" {
		return nil
	}
	before, err := schema.Parse(u.old.SchemaBefore)
	if err != nil {
		return err
	}
	after, err := schema.Parse(u.old.SchemaAfter)
	if err != nil {
		return err
	}
	current := u.c.schema
	if after.WithRevision(current.Revision).YAML() != current.YAML() {
		return u.conflict(schemaItem, "the schema was changed again")
	}
	u.c.schema = before.WithRevision(current.Revision + 1)
	u.c.needsBackup = u.old.Len() > 0
	return nil
}

func (u *undoing) reverseItems() error {
	for _, p := range u.old.Nodes {
		id := p.Latest().ID
		if !same(u.c.Node(id), p.After) {
			if err := u.refuseUnlessCaptured(item{schema.Node, id}, "node "+fault.Quote(id)+" was changed since"); err != nil {
				return err
			}
		}
		u.c.putNode(id, p.Before)
	}
	for _, p := range u.old.Edges {
		id := p.Latest().ID
		if !same(u.c.Edge(id), p.After) {
			if err := u.refuseUnlessCaptured(item{schema.Edge, id}, "edge "+fault.Quote(id)+" was changed since"); err != nil {
				return err
			}
		}
		u.c.putEdge(id, p.Before)
	}
	return nil
}

// ErrOnlyErased is the refusal of an undo that could do nothing, since the cause of all that is left has been purged.
var ErrOnlyErased = fault.New(fault.Conflict, "that change can't be undone: a purge has erased the item that it was about. To end a fact that holds again, retract it")

// checkEffect refuses an undo that the rule for rivals would take back whole. A fact that
// holds again since its successor was purged can't end at that successor once more.
func (u *undoing) checkEffect() error {
	if u.old.Purged == 0 || u.old.SchemaAfter != "" {
		return nil
	}
	u.c.ResolveRivals()
	d := u.c.Delta()
	altersEdge := func(p graph.Pair[graph.Edge]) bool { return !same(p.Before, p.After) }
	if slices.ContainsFunc(d.Nodes, altersNode) || slices.ContainsFunc(d.Edges, altersEdge) {
		return nil
	}
	return ErrOnlyErased
}

// altersNode reports whether a write does more than renew the node's time of update.
func altersNode(p graph.Pair[graph.Node]) bool {
	if p.Before == nil || p.After == nil {
		return true
	}
	after := *p.After
	after.UpdatedAt = p.Before.UpdatedAt
	return after != *p.Before
}
