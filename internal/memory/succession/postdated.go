package succession

import (
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

const mostScheduled = 100

// endPostdated lets what is stored now replace the undated rivals that were
// stored before the clock was set back. By their times they would count as
// newer, and would take over when the clock gets there.
func (s *settling) endPostdated() {
	now := s.c.Now()
	for _, whole := range s.arrived {
		it := s.anyPart(whole)
		if it == nil || it.created > now || it.created < now.Add(-time.Hour) || !it.claims(now) {
			continue
		}
		for _, rival := range s.postdatedRivals(it, now) {
			stated := rival.stated
			stated.ValidTo, stated.Ended = max(it.created, stated.ValidFrom), false
			s.left = append(s.left, rival)
			s.restate(rival, stated)
			s.arrived = append(s.arrived, rival.whole())
		}
	}
}

// postdatedRivals returns the rivals with a creation time after now, which were given no start.
func (r *register) postdatedRivals(it *item, now moment.Time) []*item {
	var rivals []*item
	consider := func(other *item) {
		if other.created > now && other.claims(other.created) && it.isRival(other) {
			rivals = append(rivals, other)
		}
	}
	present := &item{stated: Stated{Validity: graph.Validity{ValidFrom: now}}}
	for _, g := range it.groups {
		for other := range r.tree(g).ascend(nil, claimingAfter(now)) {
			if other.start() != 0 {
				break
			}
			consider(other)
		}
		// Only the next few are looked at, so that a long schedule does not slow each write.
		seen := 0
		for other := range r.tree(g).ascend(present, claimingAfter(now)) {
			if other.start() == other.created { // the memory supplied that start
				consider(other)
				continue
			}
			seen++
			if seen == mostScheduled {
				break
			}
		}
	}
	return rivals
}
