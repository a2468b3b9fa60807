package succession

import "loregraph/internal/moment"

// An undated item that replaces another starts when it is stored, but nobody has
// said that it began then. So it must not outrank "at Globex since last month",
// told afterwards. It borrows that start, and loses as the one stored earlier.

// lendStarts lets the items that were just dated replace the undated ones before them.
func (s *settling) lendStarts() {
	for _, whole := range s.told {
		it := s.anyPart(whole)
		if it == nil {
			continue
		}
		for _, rival := range s.overtaken(it, s.c.Now()) {
			stated := rival.stated
			stated.ValidFrom, stated.BorrowedStart = it.start(), true
			s.redate(rival, stated)
		}
	}
}

// overtaken returns the older rivals that would keep a dated item from holding
// now, if all of them do so only by a start that the memory has supplied.
func (r *register) overtaken(it *item, now moment.Time) []*item {
	if it.start() == 0 || it.hasSuppliedStart() || !it.stated.Covers(now) {
		return nil
	}
	var rivals []*item
	seen := map[Ref]bool{}
	for _, g := range it.groups {
		if former := r.claimant(it, g, it.start()); former != nil && saySame(it, former) {
			return nil // this only gives a date to the value that they replaced
		}
		for other := range r.tree(g).ascend(it, claimingAfter(now)) {
			if other.start() > now {
				break
			}
			if !other.claims(now) || !it.isRival(other) || seen[other.whole()] {
				continue
			}
			if !other.hasSuppliedStart() || other.created > it.created {
				return nil
			}
			seen[other.whole()] = true
			rivals = append(rivals, other)
		}
	}
	return rivals
}

// returnStarts gives items their own start back when the lender of theirs has gone.
func (s *settling) returnStarts() {
	isLender := func(it *item) bool { return !it.stated.BorrowedStart }
	for _, gone := range s.left {
		if !isLender(gone) {
			continue
		}
		for _, g := range gone.groups {
			for other := range s.tree(g).descend(gone, claimingAfter(gone.start())) {
				if other.start() != gone.start() || isLender(other) {
					break
				}
				if s.replacement(other, isLender) == nil {
					stated := other.stated
					stated.ValidFrom, stated.BorrowedStart = other.created, false
					s.redate(other, stated)
				}
			}
		}
	}
}
