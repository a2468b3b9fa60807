//go:build unix

package durability

import (
	"slices"

	"loregraph/internal/moment"
)

// statement is a fact with a key, or an edge of a single type, as it was told.
type statement struct {
	id       string
	places   []string // it is a rival of the statements that share one
	target   string   // of an edge
	from, to moment.Time
	stored   moment.Time
	endedAt  moment.Time // set if it had no end, and was ended later
	deleted  bool
	apart    []string // its places until a merge or an import, if it was told of a twin or in another memory
	borrowed bool     // it was undated, and has the start of one told after it
}

// story is statements that may be rivals. Its methods are the oracle: they
// answer for one moment at a time, by the manual's words and with no regard to cost.
type story []*statement

func (s *statement) meets(other *statement) bool {
	return s != other && slices.ContainsFunc(s.places, func(p string) bool { return slices.Contains(other.places, p) })
}

func (s *statement) claims(t moment.Time) bool {
	return !s.deleted && s.from <= t && (s.to == 0 || t < s.to)
}

func (s *statement) beats(other *statement) bool {
	switch {
	case s.from != other.from:
		return s.from > other.from
	case s.from == 0 && s.to != other.to:
		return other.to == 0 || (s.to != 0 && s.to < other.to)
	}
	return s.stored > other.stored
}

// startUndated starts each undated statement that replaced an earlier one at the time when it was stored.
func (all story) startUndated() {
	for _, s := range all {
		replaces := func(old *statement) bool { return s.meets(old) && old.stored < s.stored && old.claims(s.stored) }
		if s.from == 0 && s.claims(s.stored) && slices.ContainsFunc(all, replaces) {
			s.from = s.stored
		}
	}
}

// replay works out the starts that the memory has supplied, as the statements were told and once they have all met.
func (all story) replay() {
	swapPlaces := func() {
		for _, s := range all {
			if s.apart != nil {
				s.places, s.apart = s.apart, s.places
			}
		}
	}
	swapPlaces()
	for i, s := range all {
		all[:i].overtakeWith(s)
		all[:i+1].startUndated()
	}
	swapPlaces()
	all.startUndated()
}

// overtakeWith gives the start of a new statement to the undated ones that would keep it from
// holding, unless a dated one does so too.
func (all story) overtakeWith(s *statement) {
	above := slices.DeleteFunc(slices.Clone(all), func(old *statement) bool {
		return !s.meets(old) || !old.claims(s.stored) || !old.beats(s)
	})
	isDated := func(old *statement) bool { return old.from != old.stored && !old.borrowed }
	if s.from == 0 || !s.claims(s.stored) || slices.ContainsFunc(above, isDated) {
		return
	}
	for _, old := range above {
		old.from, old.borrowed = s.from, true
	}
}

// returnStarts takes back the starts whose lenders are deleted.
func (all story) returnStarts() {
	for _, s := range all {
		lends := func(other *statement) bool { return s.isReplacedBy(other) && !other.borrowed }
		if s.borrowed && !slices.ContainsFunc(all, lends) {
			s.from, s.borrowed = s.stored, false
		}
	}
}

func (s *statement) isReplacedBy(other *statement) bool {
	return s.meets(other) && !other.deleted && s.from != 0 && other.from == s.from && other.stored > s.stored
}

// moments returns, in order, a time within each period during which no answer changes.
func (all story) moments() []moment.Time {
	times := []moment.Time{year(1900)}
	for _, s := range all {
		times = append(times, s.from, s.to, s.stored, s.endedAt)
	}
	slices.Sort(times)
	return slices.DeleteFunc(slices.Compact(times), func(t moment.Time) bool { return t == 0 })
}

func (all story) wins(s *statement, t moment.Time) bool {
	return s.claims(t) && (s.endedAt == 0 || t < s.endedAt) && !slices.ContainsFunc(all, s.isReplacedBy) &&
		!slices.ContainsFunc(all, func(other *statement) bool { return s.meets(other) && other.claims(t) && other.beats(s) })
}

// holds is wins, except that a statement with no start does not reach back
// past an interruption that had begun by the time it was stored.
func (all story) holds(s *statement, t moment.Time) bool {
	if !all.wins(s, t) {
		return false
	}
	interrupted := false
	for _, later := range all.moments() {
		if s.from != 0 || later <= t {
			continue
		}
		if interrupted && all.wins(s, later) {
			return false
		}
		interrupted = interrupted || (later <= s.stored && !all.wins(s, later))
	}
	return true
}
