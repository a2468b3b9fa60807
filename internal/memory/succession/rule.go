package succession

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// stretch is a time for which an item holds.
type stretch struct {
	graph.Validity
	endedBy *item // the rival that cuts it short, if one does
}

// stretches applies the rule to one item. The result is in order of time. For
// an item that never holds, it is one empty stretch.
func (r *register) stretches(it *item) []stretch {
	if it.stated.NeverHolds() {
		return []stretch{{Validity: it.stated.Validity}}
	}
	if rival := r.replacement(it, func(*item) bool { return true }); rival != nil {
		return []stretch{{graph.Validity{ValidFrom: it.start(), ValidTo: it.start()}, rival}}
	}
	higher := r.higherRivals(it)
	left := withoutEarlyStretches(it, subtract(it.stated.Validity, higher))
	if len(left) == 0 {
		at := cmp.Or(it.start(), it.stated.ValidTo, it.created)
		return []stretch{{graph.Validity{ValidFrom: at, ValidTo: at}, higher[0]}}
	}
	return left
}

// replacement returns a wanted rival that has the same start as an item and
// was stored later, or nil. It takes the item's place even after its own end.
func (r *register) replacement(it *item, wanted func(*item) bool) *item {
	if it.start() == 0 {
		return nil
	}
	for _, g := range it.groups {
		for other := range r.tree(g).ascend(it, claimingAfter(it.start())) {
			if other.start() != it.start() {
				break
			}
			if other.claims(it.start()) && it.isRival(other) && wanted(other) {
				return other
			}
		}
	}
	return nil
}

// higherRivals returns the rivals that take some of an item's time, by their
// starts. It leaves out those that take only what an earlier one takes.
func (r *register) higherRivals(it *item) []*item {
	var rivals []*item
	end := endOf(it.stated.Validity)
	for _, g := range it.groups {
		taken := it.start()
		for other := range r.tree(g).ascend(it, func(b bounds) bool { return b.lastClaimEnd > taken }) {
			if other.start() >= end || taken >= end {
				break
			}
			if other.claimEnd() > taken && it.isRival(other) {
				rivals = append(rivals, other)
				taken = other.claimEnd()
			}
		}
	}
	slices.SortFunc(rivals, compareRank)
	return rivals
}

// subtract returns what the claims of rivals, in order of their starts, leave of a span.
func subtract(span graph.Validity, rivals []*item) []stretch {
	var left []stretch
	start, end := span.ValidFrom, endOf(span)
	for _, rival := range rivals {
		if start < rival.start() {
			left = append(left, stretch{between(start, rival.start()), rival})
		}
		start = max(start, rival.claimEnd())
	}
	if start < end {
		left = append(left, stretch{Validity: between(start, end)})
	}
	return left
}

// withoutEarlyStretches drops the early stretches of an item with no start. "Ana lives
// in Oslo", said today, says nothing about the time before her years in Lima.
func withoutEarlyStretches(it *item, stretches []stretch) []stretch {
	for it.start() == 0 && len(stretches) > 1 && endOf(stretches[0].Validity) <= it.created {
		stretches = stretches[1:]
	}
	return stretches
}

// replacesAnother reports whether an undated item was stored at a time that an
// older rival claims. It then starts at that time.
func (r *register) replacesAnother(it *item) bool {
	if !it.isUndated() {
		return false
	}
	for _, g := range it.groups {
		for other := range r.tree(g).ascend(nil, claimingAfter(it.created)) {
			if other.start() > it.created {
				break
			}
			older := cmp.Or(cmp.Compare(other.created, it.created), cmp.Compare(other.whole().ID, it.whole().ID)) < 0
			if older && other.claims(it.created) && it.isRival(other) {
				return true
			}
		}
	}
	return false
}

// undatedRivals returns the undated rivals that were stored later than an item, at a time that it claims.
func (r *register) undatedRivals(it *item) []*item {
	var rivals []*item
	for _, g := range it.groups {
		for other := range r.tree(g).ascend(nil, claimingAfter(it.created)) {
			if other.start() != 0 {
				break
			}
			if other.created >= it.created && other.isUndated() && it.claims(other.created) && it.isRival(other) {
				rivals = append(rivals, other)
			}
		}
	}
	return rivals
}

// lowerRivals returns the rivals that may get time back when an item goes.
func (r *register) lowerRivals(gone *item) []*item {
	var rivals []*item
	for _, g := range gone.groups {
		for other := range r.tree(g).descend(gone, claimingAfter(gone.start())) {
			if other.claimEnd() > gone.start() {
				rivals = append(rivals, other)
			}
			if other.claimEnd() >= gone.claimEnd() && len(other.opponents) == 0 {
				break // it takes all of that time from those below
			}
		}
	}
	return rivals
}

// successorOf returns the rival that cuts a stored part short, or nil.
func (r *register) successorOf(part *item) *item {
	if part.span.ValidTo == part.stated.ValidTo {
		return nil
	}
	return r.claimant(part, part.groups[0], part.span.ValidTo)
}

// claimant returns the highest of an item's rivals in a group that claims a time, or nil.
func (r *register) claimant(it *item, g group, t moment.Time) *item {
	for other := range r.tree(g).descend(startingAt(t+1), claimingAfter(t)) {
		if other.claims(t) && it.isRival(other) {
			return other
		}
	}
	return nil
}

// nearest returns the place of the stretch that matters most now: the present
// one, else the next, else the last.
func nearest(stretches []stretch, now moment.Time) int {
	for i, s := range stretches {
		if now < endOf(s.Validity) {
			return i
		}
	}
	return len(stretches) - 1
}
