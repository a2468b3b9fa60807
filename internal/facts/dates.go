package facts

import (
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
)

// statedOf returns the dates that were given for a fact. Its validity is what its rivals leave of them.
func statedOf(fact *graph.Node) succession.Stated {
	return succession.StatedOf(fact.Properties, fact.Validity)
}

// wholeID returns a fact's id or, for a later part of an interrupted fact, the id of the first part.
func wholeID(fact *graph.Node) string { return succession.WholeID(fact.ID, fact.Properties) }

func neverHolds(v graph.Validity) bool { return !v.Covers(v.ValidFrom) }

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
	edit.Restate(&n.Properties, &n.Validity, stated, edit.HasKey(fact))
	n.UpdatedAt = c.Now()
	return n
}
