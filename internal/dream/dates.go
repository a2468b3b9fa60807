package dream

import (
	"cmp"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// dates are the validity of a node or an edge, and when it was stored. A fact from a chat counts as stored when it was said.
type dates struct {
	graph.Validity
	stored moment.Time
	id     string
}

// nodeDates gives an event no dates: it does not cease to be true when it is over.
func nodeDates(n *graph.Node) dates { return dates{n.Lifetime(), n.ToldAt(), n.ID} }

func edgeDates(e *graph.Edge) dates { return dates{e.Validity, e.CreatedAt, e.ID} }

// knownFrom returns the earliest time at which it is known to have held.
func (d dates) knownFrom() moment.Time { return cmp.Or(d.ValidFrom, d.stored) }

// precedes reports whether it is the older of two that both hold now. If both have
// a start, that decides. Otherwise the one that was stored first is the older.
func (d dates) precedes(other dates) bool {
	if d.ValidFrom != 0 && other.ValidFrom != 0 && d.ValidFrom != other.ValidFrom {
		return d.ValidFrom < other.ValidFrom
	}
	return cmp.Or(cmp.Compare(d.stored, other.stored), cmp.Compare(d.id, other.id)) < 0
}

// endsAfter reports whether it still holds when the other has ended.
func (d dates) endsAfter(other dates) bool {
	return other.ValidTo != 0 && (d.ValidTo == 0 || d.ValidTo > other.ValidTo)
}

// noSafeFix explains why a contradiction has no fix but its dismissal.
const noSafeFix = "The second is the later but ends first, so ending the first would leave neither. " +
	"End one yourself if it is wrong; the fix lets both stand."

// differentEvents reports whether two events or tasks have dates of their own.
func (s *checker) differentEvents(a, b *graph.Node) bool {
	return (s.isEvent(a) || s.isEvent(b)) && a.ValidFrom != 0 && b.ValidFrom != 0 && a.ValidFrom != b.ValidFrom
}

// mergedValidity returns the dates that two duplicates have as one node: from the
// earlier start to the later end. No start counts as the earliest, except for
// facts: a fact's date is part of what it says, and must not be lost.
func mergedValidity(a, b *graph.Node) graph.Validity {
	merged := graph.Validity{ValidFrom: min(a.ValidFrom, b.ValidFrom), ValidTo: a.ValidTo}
	if merged.ValidFrom == 0 && a.Type == graph.Fact {
		merged.ValidFrom = max(a.ValidFrom, b.ValidFrom)
	}
	if (dates{Validity: b.Validity}).endsAfter(dates{Validity: a.Validity}) {
		merged.ValidTo = b.ValidTo
	}
	if a.Kind() == graph.Event { // with no end it does not go on for ever, but has not said how long it takes
		merged.ValidTo = max(a.ValidTo, b.ValidTo)
	}
	return merged
}
