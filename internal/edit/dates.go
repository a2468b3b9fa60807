package edit

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// IsSingle reports whether one edge of a type holds at a time.
func IsSingle(c *memory.Change, edgeType string) bool {
	t := c.Schema().Type(schema.Edge, edgeType)
	return t != nil && t.Single
}

// HasKey reports whether a node is a fact with a key.
func HasKey(n *graph.Node) bool { return n.Type == graph.Fact && succession.Key(n) != "" }

// HasRivals reports whether a node is a fact whose dates its rivals may change.
func HasRivals(n *graph.Node) bool { return succession.HasRivals(n) }

// Restate gives an item other stated dates. If it can have rivals, its validity
// is set by the next EndRivals or ResolveRivals; otherwise it is those dates.
func Restate(properties *rawjson.Object, validity *graph.Validity, stated succession.Stated, hasRivals bool) {
	if hasRivals {
		*properties = stated.Record(*properties, *validity)
		return
	}
	*properties, *validity = succession.WithoutStated(*properties), stated.Validity
}

// IntendedDates returns the dates under which to store a new item with rivals.
// A rival that was stored with no date at 09:00 starts at 09:00. A draft that
// starts "today" starts at midnight, and would count as the older, though it was
// said later. So that start is dropped. A draft with an earlier start keeps it,
// and the caller is warned that it replaces nothing.
func IntendedDates(c *memory.Change, asked graph.Validity, draft succession.Draft) graph.Validity {
	switch start := draft.UndatedSuccessor(); {
	case start == 0:
	case draft.StartsToday():
		asked.ValidFrom = 0
	case len(draft.Overtaken()) == 0:
		c.WarnAs("This does not replace the current one, which counts as newer. If this is the newer, leave its start empty.",
			"this does not replace the current one, which was stored with no date at %s. If this is the newer, store it with no valid_from", start)
	}
	return asked
}

// EndRivals applies the rule of succession after some items were written. It returns
// the ids of the other items of that kind that have ended, and warns of any further effect.
func EndRivals(c *memory.Change, cause succession.Cause, kind schema.Kind, written ...string) (ended []string) {
	outcome := c.Ledger().Reconcile(cause)
	own := map[succession.Ref]bool{}
	for _, id := range written {
		own[succession.Ref{Kind: kind, ID: id}] = true
	}
	isWritten := func(ref succession.Ref) bool { return own[ref] }
	outcome.Resumed = slices.DeleteFunc(outcome.Resumed, isWritten)
	outcome.Ended = slices.DeleteFunc(outcome.Ended, func(ref succession.Ref) bool {
		if ref.Kind == kind && !isWritten(ref) {
			ended = append(ended, ref.ID)
		}
		return ref.Kind == kind
	})
	c.WarnOf(outcome)
	return ended
}

// WarnIfCutShort tells the caller of an update why an item lacks the end that was asked for.
func WarnIfCutShort(c *memory.Change, asked *moment.Time, got graph.Validity) {
	if asked != nil && *asked != got.ValidTo {
		c.WarnAs("This ends on "+got.ValidTo.DayInWords(c.Zone())+", where a later one takes over. To let it run on, change the dates of that one.",
			"this ends at %s, where a later one with the same key or single type begins. To let it run on, delete that one or change its dates", got.ValidTo)
	}
}

// End returns v ended at t, or at once if it had not begun by then.
func End(v graph.Validity, t moment.Time) graph.Validity {
	t = max(t, v.ValidFrom)
	if v.ValidTo == 0 || t < v.ValidTo {
		v.ValidTo = t
	}
	return v
}
