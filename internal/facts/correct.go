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
)

// correctionDates returns the dates of a fact that corrects others, with those
// that the caller has left out filled in. inPlace says that it takes the whole
// time of the first of them, and does not follow it.
func correctionDates(c *memory.Change, given graph.Validity, named namedFacts) (dates graph.Validity, inPlace bool) {
	if len(named.corrected) == 0 || len(named.replaced) > len(named.corrected) {
		return given, false
	}
	now, old, current := c.Now(), standIn(c, named.corrected[0]), !correctsAnotherTime(c, named)
	stated := statedOf(old)
	if stated.ValidFrom == 0 && stated.Covers(now) && !current {
		stated.Validity = old.Validity // with no dates, the correction would be news of today
	}
	switch {
	case neverHolds(stated.Validity):
		return given, false
	case given.ValidFrom != 0:
		// An end that came from a retraction is not passed on, as this may be the next value.
		if !current && given.ValidTo == 0 && stated.ClaimTo == 0 && given.ValidFrom < stated.ValidTo {
			given.ValidTo = stated.ValidTo
		}
		return given, false
	case current && given.Covers(now), given.ValidTo != 0 && given.ValidTo <= stated.ValidFrom:
		return given, false
	}
	return graph.Validity{ValidFrom: stated.ValidFrom, ValidTo: cmp.Or(given.ValidTo, stated.ValidTo)}, true
}

// correctsAnotherTime reports whether a statement replaces facts, none of which holds now.
func correctsAnotherTime(c *memory.Change, named namedFacts) bool {
	holds := func(fact *graph.Node) bool { return c.Ledger().HoldsAt(standIn(c, fact), c.Now()) }
	return len(named.corrected) > 0 && len(named.replaced) == len(named.corrected) && !slices.ContainsFunc(named.corrected, holds)
}

// standIn returns a fact or, if a correction has left it no time, that correction.
func standIn(c *memory.Change, fact *graph.Node) *graph.Node {
	seen := map[*graph.Node]bool{} // imported links may form a ring
	for neverHolds(fact.Validity) && !seen[fact] {
		seen[fact] = true
		for _, e := range c.In(fact.ID) {
			if successor := c.Node(e.SourceID); e.Type == graph.Supersedes && successor != nil {
				fact = successor
			}
		}
	}
	return fact
}

func neverHolds(v graph.Validity) bool { return !v.Covers(v.ValidFrom) }

// supersede ends a fact at a time, in favour of the one being written.
func (w *writer) supersede(id string, at moment.Time) {
	old := w.c.Node(id)
	if w.err != nil || wholeID(old) == wholeID(w.Fact) {
		return
	}
	w.link(succession.SupersedesLink(w.Fact, old, at))
	w.Superseded = append(w.Superseded, old.ID)
	if !w.c.Ledger().HoldsAfter(old, at) {
		if !w.Existing {
			w.c.Warn("fact %s had already ended at %s; timeline shows what followed it", fault.Quote(old.ID), old.ValidTo)
		}
		return
	}
	now, before := w.c.Now(), statedOf(old)
	stated := endedAt(old, at, now)
	if end := statedOf(w.Fact).ValidTo; end != 0 && end <= before.ValidFrom && before.ValidFrom == old.CreatedAt {
		// That start only says when the fact was stored. It did replace the one before.
		stated = before.WithEnd(before.ValidFrom, now)
	}
	if at <= before.ValidFrom {
		w.takeClaim(old)
	}
	w.err = cmp.Or(w.err, restate(w.c, old, stated))
}

// withdraw gives all the time of a fact to the one being written.
func (w *writer) withdraw(old *graph.Node) {
	if w.err != nil {
		return
	}
	stated, link := succession.Withdraw(w.Fact, old, cmp.Or(w.Fact.ValidFrom, w.Fact.ValidTo))
	for _, e := range w.c.In(old.ID) {
		if e.Type != graph.Supersedes {
			continue
		}
		// What followed the old fact follows this one. If this has no end, the rule will link them.
		w.c.DeleteEdge(e.ID)
		if w.Fact.ValidTo != 0 {
			w.link(graph.Edge{Type: graph.Supersedes, SourceID: e.SourceID, TargetID: w.Fact.ID, Properties: e.Properties})
		}
	}
	w.link(link)
	w.Superseded = append(w.Superseded, old.ID)
	w.takeClaim(old)
	w.err = cmp.Or(w.err, restate(w.c, old, stated))
}

// takeClaim lets the fact being written keep out the rivals that an old one kept
// out. Otherwise a correction with an end would bring back the value before.
func (w *writer) takeClaim(old *graph.Node) {
	own, former := statedOf(w.Fact), statedOf(old)
	rivals := edit.HasKey(old) && succession.Key(old) == succession.Key(w.Fact) && slices.Equal(subjectsOf(w.c, old.ID), w.Subjects)
	if w.err != nil || !rivals || (own.ValidFrom == 0 && former.ValidFrom != 0) {
		return
	}
	if stated := own.InPlaceOf(former, w.c.Now()); stated != own {
		w.err = restate(w.c, w.Fact, stated)
		w.Fact = w.c.Node(w.Fact.ID)
	}
}
