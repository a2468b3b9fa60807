package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

func isEvent(n *graph.Node) bool { return n.Kind() == graph.Event }

// keyedEvents returns the standing events that have the statement's key and subjects,
// and that it does not contradict.
func (w *writer) keyedEvents() []*graph.Node {
	return w.uncontradicted(w.c.Ledger().StandingEvents(w.s.Key, w.Subjects))
}

func (w *writer) uncontradicted(ids []string) []*graph.Node {
	return slices.DeleteFunc(lists.Map(ids, w.c.Node), func(n *graph.Node) bool { return slices.Contains(w.contradicted, n) })
}

// eventRivals returns the facts with the statement's key and some subjects that a
// new fact would meet by the rules for events: because either of the two is one.
func (w *writer) eventRivals(fact *graph.Node, subjects []string) []*graph.Node {
	ids := w.c.Ledger().StandingEvents(w.s.Key, subjects)
	if isEvent(fact) {
		ids = append(ids, w.c.Ledger().Holding(w.s.Key, subjects, fact.CreatedAt)...)
	}
	return lists.Map(ids, w.c.Node)
}

// storeEvent is Remember for a statement that is an event.
func (w *writer) storeEvent() {
	given := w.s.node(w.c)
	w.err = w.dateEvent(&given)
	if w.err != nil {
		return
	}
	start := cmp.Or(given.ValidFrom, given.CreatedAt)
	holders := w.holdersEndedBy(given)
	rivals := slices.Concat(w.keyedEvents(), holders)
	w.Rivals = lists.Map(rivals, graph.NodeID)
	draft := w.s.inherit(given, slices.Concat(w.replaced, rivals), w.c.Zone())
	w.noteRepeat(given, draft)
	w.store(draft)
	w.linkOpponents()
	for _, old := range w.corrected {
		w.supersede(old.ID, min(start, given.CreatedAt))
	}
	if !w.Existing {
		for _, old := range holders {
			w.supersede(old.ID, start)
		}
	}
	w.endDisplaced()
	w.endRivals()
	if !w.Existing && w.Fact.WithdrawnAt() != 0 {
		w.c.WarnAs("A later event has the same key, so this one counts as replaced. To keep both, remove the key.",
			"a later event has the same key, so this one is stored as superseded. To keep both, leave out the key; to correct that one, give supersedes")
	}
}

// dateEvent gives a new event its dates. A correction keeps those that it does not change.
func (w *writer) dateEvent(event *graph.Node) error {
	given := event.Validity
	event.Validity = graph.Validity{}
	from, to := &given.ValidFrom, &given.ValidTo
	if w.onlyCorrects() {
		old := w.corrected[0]
		stated := statedOf(old).Validity
		if !isEvent(old) && stated.ValidFrom == old.CreatedAt {
			stated.ValidFrom = 0 // the memory supplied that start
		}
		event.Validity = stated
		for _, key := range []string{graph.TimedKey, graph.DaysKey} {
			event.Properties = event.Properties.With(key, old.Properties.Get(key))
		}
		if given.ValidFrom == 0 && (given.ValidTo == 0 || given.ValidTo >= stated.ValidFrom) {
			from = nil
		}
		// An event that is moved to another time does not keep its end.
		if given.ValidTo == 0 && (given.ValidFrom == 0 || (stated.ValidFrom <= given.ValidFrom && given.ValidFrom < stated.ValidTo)) {
			to = nil
		}
	}
	return edit.DateEvent(event, from, w.s.Covered.EventEnd(to, w.c.Zone()), w.c.Zone())
}

// holdersEndedBy returns the facts of other kinds that end where an event with their key starts:
// "moved to York" ends "lives in Leeds". An event that is only a closed period in the past ends none.
func (w *writer) holdersEndedBy(event graph.Node) []*graph.Node {
	now, zone := event.CreatedAt, w.c.Zone()
	if w.s.ValidTo == 0 && w.s.Covered.From.LastDay(zone) != 0 {
		event.ValidTo = 0 // "moved in March" tells of a start, and of no closed period
	}
	if event.ValidTo != 0 && event.Happens(zone).ValidTo <= now {
		return nil
	}
	holders := w.uncontradicted(w.c.Ledger().Holding(w.s.Key, w.Subjects, max(now, event.ValidFrom)))
	return slices.DeleteFunc(holders, func(fact *graph.Node) bool {
		start := statedOf(fact).ValidFrom
		return slices.Contains(w.corrected, fact) || w.predates(fact) || (start != fact.CreatedAt && succession.IsLateReport(&event, start, zone))
	})
}

// replaceKeyedEvents lets a new fact of another kind replace the events that have its key, once
// they have begun. An event that is still to come is replaced only if nothing else had the key.
func (w *writer) replaceKeyedEvents() {
	now := w.c.Now()
	if w.err != nil || w.Existing || !w.Fact.Covers(now) {
		return
	}
	start := cmp.Or(w.s.ValidFrom, now)
	for _, event := range w.keyedEvents() {
		if event.ValidFrom <= start || (event.ValidFrom > now && len(w.Rivals) == 0 && !w.predates(event)) {
			w.supersede(event.ID, now)
		}
	}
}

// sameEvents returns the stored events that have a draft's text, subjects and dates. A withdrawn one
// does not count, so an event can be called off and on again. Only a late report may repeat one
// that a later event has superseded, or each telling would add it once more.
func (w *writer) sameEvents(draft *graph.Node) []*graph.Node {
	isLate := len(w.replaced) == 0 && slices.ContainsFunc(w.keyedEvents(), func(rival *graph.Node) bool {
		return succession.IsLateReport(draft, rival.ValidFrom, w.c.Zone())
	})
	return slices.DeleteFunc(withText(w.c, w.s.Text, w.Subjects), func(n *graph.Node) bool {
		return w.isElsewhere(n) || !edit.SameSpan(n.Validity, n.CreatedAt, draft.Validity, draft.CreatedAt) || (n.WithdrawnAt() != 0 && !isLate)
	})
}

// retractEvent withdraws an event, and leaves the dates on which it was to happen. It is off from now
// at the latest: a time in the future is that of the event itself, or of the one that takes its place.
func retractEvent(c *memory.Change, event *graph.Node, at moment.Time) error {
	at = min(at, c.Now())
	if ended := event.WithdrawnAt(); ended != 0 && ended <= at {
		c.WarnAs(wording.Quote(event.ShortName())+" had ended already.",
			"fact %s had already ended at %s", fault.Quote(event.ID), ended)
		return nil
	}
	if at < event.ValidFrom {
		reopenPredecessors(c, event)
	}
	_, err := c.SaveNode(withdrawn(c, event, at))
	return err
}
