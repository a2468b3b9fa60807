package memory

import (
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/wording"
)

// refuseUnlessCaptured is conflict, except that it lets the undo overwrite what only
// captures have written. That is bookkeeping, such as a project's path, which the next one writes again.
func (u *undoing) refuseUnlessCaptured(it item, why string) error {
	if err := u.readLater(); err != nil {
		return err
	}
	if u.later[it].Op == CaptureOp {
		return nil
	}
	return u.conflict(it, why)
}

// spareChats deals with the nodes that the undo takes away, though later chats or messages are tied
// to them. A chat stays, and so does a project that was made in passing, for a first fact or chat.
// A project that somebody added by itself goes, and its chats are then held in none.
func (u *undoing) spareChats() error {
	madeInPassing := map[string]bool{}
	for _, p := range u.old.Edges {
		switch e := p.After; {
		case p.Before != nil:
		case e.Type == graph.HeldIn && slices.ContainsFunc(u.c.In(e.SourceID), isChatLink):
			u.c.putEdge(e.ID, e) // its chat stays
			fallthrough
		case e.Type == graph.HeldIn, e.Type == graph.StoredIn, e.Type == graph.NoteOf:
			madeInPassing[e.TargetID] = true
		}
	}
	for _, p := range u.old.Nodes {
		if p.Before != nil {
			continue
		}
		n, ties := u.c.base.Graph.Node(p.After.ID), u.c.In(p.After.ID)
		switch {
		case n == nil:
		case u.old.Op == CaptureOp && madeInPassing[n.ID] && len(ties) > 0,
			slices.ContainsFunc(ties, isChatLink) && (n.Type == graph.Chat || madeInPassing[n.ID]):
			u.c.putNode(n.ID, n)
			u.c.WarnAs(wording.Quote(n.ShortName())+" stays, since more has been stored in it.",
				"node %s stays, since more has been stored in it", fault.Quote(n.ID))
		default:
			for _, e := range ties {
				if e.Type == graph.HeldIn {
					u.c.putEdge(e.ID, nil)
				}
			}
		}
	}
	return nil
}

func isChatLink(e *graph.Edge) bool { return e.Type == graph.HeldIn || e.Type == graph.MessageOf }
