package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

// onlyCorrects reports whether the statement supersedes some facts and retracts none.
func (w *writer) onlyCorrects() bool { return len(w.corrected) > 0 && len(w.s.Retracted) == 0 }

// correctsAnotherTime reports whether the statement corrects the past or the
// future: none of the facts that it supersedes holds now.
func (w *writer) correctsAnotherTime() bool {
	return w.onlyCorrects() && !slices.ContainsFunc(w.corrected, func(fact *graph.Node) bool {
		latest, now := latestCorrection(w.c, fact), w.c.Now()
		return isEvent(fact) || latest.ShowsAt(now) || w.c.Ledger().HoldsAt(latest, now)
	})
}

// correctionDates fills in the dates that a correction leaves out. If "lived in
// Oslo" held from 2019 to 2021, its correction "lived in Bergen" holds for those
// years too. inPlace is then true: the new fact takes the whole time of the first
// corrected one, where otherwise it would follow it.
func (w *writer) correctionDates() (dates graph.Validity, inPlace bool) {
	given := w.s.Validity
	if !w.onlyCorrects() || isEvent(w.corrected[0]) {
		return given, false
	}
	now := w.c.Now()
	old := latestCorrection(w.c, w.corrected[0])
	current := !w.correctsAnotherTime()
	stated := statedOf(old)
	if stated.ValidFrom == 0 && stated.Covers(now) && !current {
		// The old fact was stated with no dates, and a rival has ended it. Without
		// that end, the correction would count as today's value.
		stated.Validity = old.Validity
	}
	switch {
	case old.IsDone(now) && given == (graph.Validity{}):
		return stated.Validity, true // even if it was done on the day it began
	case stated.NeverHolds():
		return given, false
	case given.ValidFrom != 0:
		// It takes the old end, unless a retraction set that: then it may be the next value.
		if !current && given.ValidTo == 0 && stated.ClaimTo == 0 && given.ValidFrom < stated.ValidTo {
			given.ValidTo = stated.ValidTo
		}
		return given, false
	case current && given.Covers(now), given.ValidTo != 0 && given.ValidTo <= stated.ValidFrom:
		return given, false
	}
	return graph.Validity{ValidFrom: stated.ValidFrom, ValidTo: cmp.Or(given.ValidTo, stated.ValidTo)}, true
}

// latestCorrection returns a fact or, if a correction has taken all its time, that correction.
func latestCorrection(c *memory.Change, fact *graph.Node) *graph.Node {
	seen := map[*graph.Node]bool{} // imported links may form a cycle
	for fact.NeverHolds() && fact.DoneAt() == 0 && !seen[fact] {
		seen[fact] = true
		for _, e := range c.In(fact.ID) {
			if successor := c.Node(e.SourceID); e.Type == graph.Supersedes && successor != nil {
				fact = successor
			}
		}
	}
	return fact
}

// supersede ends a fact at a time, and links the new fact to it.
func (w *writer) supersede(id string, at moment.Time) {
	old := w.c.Node(id)
	if w.err != nil || wholeID(old) == wholeID(w.Fact) {
		return
	}
	w.replace(succession.SupersedesLink(w.Fact, old, at))
	now, before := w.c.Now(), statedOf(old)
	if isEvent(old) || !w.c.Ledger().HoldsAfter(old, at) {
		if old.DoneAt() != 0 || (isEvent(old) && old.ShowsAt(now)) {
			w.save(withdrawn(w.c, old, now))
		} else if !w.Existing {
			w.c.WarnAs(wording.Quote(old.ShortName())+" had ended already.",
				"fact %s had already ended at %s; timeline shows what followed it", fault.Quote(old.ID), old.Lifetime().ValidTo)
		}
		return
	}
	stated := endedAt(old, at, now)
	if end := statedOf(w.Fact).ValidTo; end != 0 && end <= before.ValidFrom && before.ValidFrom == old.CreatedAt {
		stated = endedAtOnce(old, now)
	}
	if at <= before.ValidFrom {
		w.takeClaim(old)
	}
	w.save(succession.Unfinished(withDates(w.c, old, stated), w.c.Now()))
}

// withdraw gives all the time of a fact to the new fact.
func (w *writer) withdraw(old *graph.Node) {
	if w.err != nil {
		return
	}
	stated, link := succession.Withdraw(w.Fact, old, cmp.Or(w.Fact.ValidFrom, w.Fact.ValidTo))
	for _, e := range w.c.In(old.ID) {
		if e.Type != graph.Supersedes {
			continue
		}
		// What followed the old fact now follows the new one. If that has no end, endRivals links them.
		w.c.DeleteEdge(e.ID)
		if w.Fact.ValidTo != 0 {
			w.link(graph.Edge{Type: graph.Supersedes, SourceID: e.SourceID, TargetID: w.Fact.ID, Properties: e.Properties})
		}
	}
	w.replace(link)
	w.takeClaim(old)
	w.save(succession.Unfinished(withDates(w.c, old, stated), w.c.Now()))
}

// replace stores a Supersedes edge from the new fact, and lists its target in Superseded.
func (w *writer) replace(link graph.Edge) {
	w.link(link)
	w.Superseded = append(w.Superseded, link.TargetID)
}

// takeClaim lets the new fact keep out the earlier rivals that an old one kept
// out. Otherwise the value before both would come back when the new fact ends.
func (w *writer) takeClaim(old *graph.Node) {
	own, former := statedOf(w.Fact), statedOf(old)
	rivals := edit.HasRivals(old) && edit.HasRivals(w.Fact) && succession.Key(old) == succession.Key(w.Fact) && slices.Equal(subjectsOf(w.c, old.ID), w.Subjects)
	if !rivals || (own.ValidFrom == 0 && former.ValidFrom != 0) {
		return
	}
	if stated := own.InPlaceOf(former, w.c.Now()); stated != own {
		w.Fact = w.save(withDates(w.c, w.Fact, stated))
	}
}

// endLaterRivals handles a fact with no end that is dated before the one that it
// replaces. Rivals that start between the two would end it, though the caller has
// said that it is the present value. So it supersedes them too.
func (w *writer) endLaterRivals() {
	stated := statedOf(w.Fact)
	if w.err != nil || !edit.HasKey(w.Fact) || stated.ValidTo != 0 {
		return
	}
	var latest moment.Time
	for _, old := range w.replaced {
		if succession.Key(old) == succession.Key(w.Fact) {
			latest = max(latest, statedOf(old).ValidFrom)
		}
	}
	for _, id := range w.c.Ledger().OpenRivals(w.Fact.ID, latest) {
		if old := w.c.Node(id); old != nil {
			w.replace(succession.SupersedesLink(w.Fact, old, stated.ValidFrom))
			now := w.c.Now()
			w.save(succession.Unfinished(withDates(w.c, old, endedAt(old, stated.ValidFrom, now)), now))
		}
	}
	w.endRivals()
}

// statedOf returns the dates that were given for a fact. Its validity is what its rivals leave of them.
func statedOf(fact *graph.Node) succession.Stated {
	return succession.StatedOf(fact.Properties, fact.Validity)
}

// wholeID returns a fact's id or, for a later part of an interrupted fact, the id of the first part.
func wholeID(fact *graph.Node) string { return succession.WholeID(fact.ID, fact.Properties) }

// endedAt returns the stated dates of a fact that ends at a time. One that has
// not begun by then is withdrawn, and no longer keeps others from holding.
func endedAt(fact *graph.Node, at, now moment.Time) succession.Stated {
	stated := statedOf(fact)
	stated = stated.WithEnd(edit.End(stated.Validity, at).ValidTo, now)
	if at <= stated.ValidFrom {
		stated.ClaimTo = 0
	}
	return stated
}

// endedAtOnce ends a fact at its start, but does not withdraw it. It is for a
// fact whose start is only the time at which it was stored: that fact did replace
// the one before it, which must not come back.
func endedAtOnce(fact *graph.Node, now moment.Time) succession.Stated {
	stated := statedOf(fact)
	return stated.WithEnd(stated.ValidFrom, now)
}

// withDates returns a fact with other stated dates, ready to be saved.
func withDates(c *memory.Change, fact *graph.Node, stated succession.Stated) graph.Node {
	n := *fact
	edit.Restate(&n.Properties, &n.Validity, stated, edit.HasRivals(fact))
	n.UpdatedAt = c.Now()
	return n
}
