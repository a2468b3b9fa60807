package succession

import "loregraph/internal/moment"

// An undated item that replaces another gets the time of storing as its start.
// Nobody has said that it began then, so it must not outrank "at Globex since last
// month", which is stored afterwards. It is therefore backdated: it takes that
// rival's start (Stated.BorrowedStart), and of two equal starts the later write wins.

// backdateUndated gives the start of each newly dated item to the undated rivals that it overtakes.
func (s *reconciler) backdateUndated() {
	for _, whole := range s.newlyDated {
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

// overtaken returns the older rivals that would keep a dated item from holding now.
// It returns none if any of them is newer, or has a start that a caller gave.
func (r *register) overtaken(it *item, now moment.Time) []*item {
	if it.start() == 0 || it.hasSuppliedStart() || !it.stated.Covers(now) {
		return nil
	}
	var rivals []*item
	seen := map[Ref]bool{}
	for _, g := range it.groups {
		if former := r.claimant(it, g, it.start()); former != nil && saySame(it, former) {
			return nil // the item only dates an earlier value, which those rivals have replaced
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

// undoBackdating gives items their own start back when the rival whose start they took has gone.
func (s *reconciler) undoBackdating() {
	hasOwnStart := func(it *item) bool { return !it.stated.BorrowedStart }
	for _, gone := range s.vacated {
		if !hasOwnStart(gone) {
			continue
		}
		for _, g := range gone.groups {
			for other := range s.tree(g).descend(gone, claimingAfter(gone.start())) {
				if other.start() != gone.start() || hasOwnStart(other) {
					break
				}
				if s.replacement(other, hasOwnStart) == nil {
					stated := other.stated
					stated.ValidFrom, stated.BorrowedStart = other.created, false
					s.redate(other, stated)
				}
			}
		}
	}
}
