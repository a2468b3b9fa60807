package dream

import (
	"cmp"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// claim is when a node or an edge says that it holds, and when it said so.
type claim struct {
	graph.Validity
	stored moment.Time
	id     string
}

func nodeClaim(n *graph.Node) claim { return claim{n.Validity, n.CreatedAt, n.ID} }
func edgeClaim(e *graph.Edge) claim { return claim{e.Validity, e.CreatedAt, e.ID} }

// knownFrom returns the earliest time at which it is known to have held.
func (c claim) knownFrom() moment.Time { return cmp.Or(c.ValidFrom, c.stored) }

// precedes orders two that both hold now. Their starts decide. If one has none,
// each was said to be true when it was stored, so the later word stands.
func (c claim) precedes(other claim) bool {
	if c.ValidFrom != 0 && other.ValidFrom != 0 && c.ValidFrom != other.ValidFrom {
		return c.ValidFrom < other.ValidFrom
	}
	return cmp.Or(cmp.Compare(c.stored, other.stored), cmp.Compare(c.id, other.id)) < 0
}

// outlasts reports whether it still holds when the other has ended.
func (c claim) outlasts(other claim) bool {
	return other.ValidTo != 0 && (c.ValidTo == 0 || c.ValidTo > other.ValidTo)
}

// bothStay explains why a contradiction has no fix but its dismissal.
const bothStay = "The second is the later but ends first, so ending the first would leave neither. " +
	"End one yourself if it is wrong; the fix lets both stand."

// twoOccasions reports whether two events or tasks have dates of their own.
func (s *scene) twoOccasions(a, b *graph.Node) bool {
	return (s.happens(a) || s.happens(b)) && a.ValidFrom != 0 && b.ValidFrom != 0 && a.ValidFrom != b.ValidFrom
}

// jointValidity returns the dates that two duplicates have as one node: from
// the earlier start to the later end. A fact's date is part of what it says, so
// it is not given up for a copy with none.
func jointValidity(a, b *graph.Node) graph.Validity {
	joint := graph.Validity{ValidFrom: min(a.ValidFrom, b.ValidFrom), ValidTo: a.ValidTo}
	if joint.ValidFrom == 0 && a.Type == graph.Fact {
		joint.ValidFrom = max(a.ValidFrom, b.ValidFrom)
	}
	if nodeClaim(b).outlasts(nodeClaim(a)) {
		joint.ValidTo = b.ValidTo
	}
	return joint
}
