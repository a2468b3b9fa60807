package succession

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// The dates of an event say when it happens, so the rule must not change them. Events have
// a rule of their own: of those with one key and the same subjects, one stands, and the
// others are withdrawn. The one that was told last stands, so an appointment can be moved
// to an earlier day. Only a late report of something earlier gives way to what was known.

// eventKind is the Kind of the Ref under which a register holds a standing event with a key.
const eventKind schema.Kind = "event"

func eventGroup(key string, subjects []string) group {
	g := keyGroup(key, subjects)
	g.kind = eventsWithKey
	return g
}

func isStandingEvent(n *graph.Node) bool {
	return n != nil && Key(n) != "" && n.Kind() == graph.Event && n.WithdrawnAt() == 0
}

// eventItem returns the item of a standing event with a key, or nil. It has no dates,
// so the events of a group are in the order in which they were stored.
func eventItem(g Graph, n *graph.Node) *item {
	if !isStandingEvent(n) {
		return nil
	}
	it := linkedFactItem(g, n)
	it.Kind, it.span, it.stated = eventKind, graph.Validity{}, Stated{}
	it.groups = []group{eventGroup(Key(n), it.subjects)}
	return it
}

// StandingEvents returns the ids of the events with a key and these sorted subjects that are not withdrawn.
func (l *Ledger) StandingEvents(key string, subjects []string) []string {
	return idsOf(slices.Collect(l.register().tree(eventGroup(key, subjects)).ascend(nil, everything)))
}

// BringBack is for a withdrawn event that is about to stand again. Nothing supersedes it
// any longer, and the next Reconcile lets it stand in place of its rivals.
func (l *Ledger) BringBack(id string) {
	l.toldAgain = id
	for _, e := range l.c.In(id) {
		if e.Type == graph.Supersedes {
			l.c.DeleteEdge(e.ID)
		}
	}
}

// noteEvent is noteWrite for the item of an event.
func (s *reconciler) noteEvent(before, after *item) {
	switch {
	case after == nil:
	case before != nil && s.cause == Edit && s.hasLostSubject(before, after):
		s.unkey(after)
	case before == nil || !before.sameClaim(after):
		s.newEvents = append(s.newEvents, after.Ref)
	}
}

// keepOneEvent sets each event that has joined a group against the others there.
func (s *reconciler) keepOneEvent() {
	for _, ref := range s.newEvents {
		it := s.item(ref)
		if it == nil {
			continue // an earlier one has withdrawn it
		}
		for rival := range s.tree(it.groups[0]).ascend(nil, everything) {
			if !it.isRival(rival) {
				continue
			}
			if it.ID != s.toldAgain && prevails(rival.node, it.node, s.c.Zone()) {
				s.withdrawEvent(it, rival)
				break
			}
			s.withdrawEvent(rival, it)
		}
	}
}

// prevails reports whether the event a stands, and its rival b does not.
func prevails(a, b *graph.Node, zone *time.Location) bool {
	if cmp.Or(cmp.Compare(a.ToldAt(), b.ToldAt()), graph.CompareNodes(a, b)) < 0 {
		return IsLateReport(b, a.ValidFrom, zone)
	}
	return !IsLateReport(a, b.ValidFrom, zone)
}

// IsLateReport reports whether an event was over both when it was told, and before a rival's start.
func IsLateReport(event *graph.Node, rivalStart moment.Time, zone *time.Location) bool {
	return event.Validity != (graph.Validity{}) && event.Happens(zone).ValidTo <= min(event.CreatedAt, rivalStart)
}

func (s *reconciler) withdrawEvent(old, successor *item) {
	now := s.c.Now()
	n := s.c.Node(old.ID).Withdrawn(now)
	n.UpdatedAt = now
	s.c.PutNode(n)
	s.link(graph.Supersedes, successor.ID, old.ID)
	s.reindex(s.c, old.Ref)
	s.Ended = append(s.Ended, Ref{schema.Node, old.ID})
}

// unfinished returns the item as one that is about to be ended by another. A task is
// marked as withdrawn, since its new end would otherwise say that it was done.
func (it *item) unfinished(now moment.Time) *item {
	if it.node == nil {
		return it
	}
	marked := *it
	marked.node = new(Unfinished(*it.node, now))
	return &marked
}

// Unfinished returns a task as withdrawn at a time, unless it is so already. It returns any other node as it is.
func Unfinished(n graph.Node, at moment.Time) graph.Node {
	if n.Kind() != graph.Task || n.WithdrawnAt() != 0 {
		return n
	}
	return n.Withdrawn(at)
}
