package search

import (
	"loregraph/internal/graph"
)

// Hidden counts the matches that a result leaves out for their dates.
type Hidden struct {
	Ended    int `json:"ended"`
	Upcoming int `json:"upcoming"`
}

// Any reports whether a match was left out.
func (h Hidden) Any() bool { return h != Hidden{} }

// shows is View.Shows, read from the profile, which is quicker than fetching the
// node. It adds what has ended or is to come, where the question may be about that.
func (s *search) shows(h graph.Handle) bool {
	p := &s.profiles[h]
	switch {
	case p.traits&exists == 0:
		return false
	case s.view.AllTimes || p.lifetime.Covers(s.view.ValidAt):
		return true
	case p.traits&isFact == 0:
		return false
	case p.lifetime.ValidFrom > s.view.ValidAt:
		return s.showsUpcoming && !p.lifetime.NeverHolds()
	case p.traits&hasDone != 0:
		return s.showsDone
	}
	return s.asksForReplaced(p) && successor(s.view, h) != noNode
}

// asksForReplaced reports whether the question is about the time before a fact was replaced:
// it says "before", or names a past period in which the fact held.
func (s *search) asksForReplaced(p *profile) bool {
	if !s.showsReplaced || p.lifetime.NeverHolds() || p.traits&(isEvent|isTask) != 0 {
		return false
	}
	return s.asksForEarlier() || s.heldThen(p) || (s.intents&wantsLatest != 0 && p.traits&isHandoff != 0)
}

// heldThen reports whether a fact that has ended held in the question's period, and that is past.
func (s *search) heldThen(p *profile) bool {
	if len(s.periods) == 0 || p.lifetime.ValidTo == 0 || p.traits&(isEvent|isTask) != 0 {
		return false
	}
	asked := s.periods[0]
	return asked.to <= s.view.ValidAt && p.lifetime.ValidFrom < asked.to && asked.from < p.lifetime.ValidTo
}

// chooseWhatToShow decides whether finished tasks, replaced facts and upcoming ones are shown.
// "Did I do the taxes?" is answered by a finished task; "what is left to do?" is not.
func (s *search) chooseWhatToShow() {
	q := &s.query
	hasWords := s.hasPlainWords()
	aboutThePast := s.intents&wantsFinished != 0 || len(s.periods) > 0 || q.During != graph.Validity{}
	onlyOpen := s.intents&(wantsTasks|wantsFinished) == wantsTasks && !hasWords
	s.showsDone = !onlyOpen && (aboutThePast || (q.ForAnswer && len(s.tokens) > 0))
	aboutTheFuture := s.asksWhen || s.intents&wantsComing != 0 || (len(s.periods) > 0 && s.periods[0].from > s.view.ValidAt)
	s.showsUpcoming = q.ForAnswer && aboutTheFuture
	s.showsReplaced = q.ForAnswer && (s.asksForEarlier() || len(s.periods) > 0 || (s.intents&wantsLatest != 0 && hasWords))
}

func (s *search) showsOtherTimes() bool {
	return s.view.AllTimes || s.showsDone || s.showsReplaced || s.showsUpcoming
}

// isCurrent reports whether a node holds now, or has ended and is asked for as such.
func (s *search) isCurrent(p *profile) bool {
	switch {
	case p.lifetime.Covers(s.view.ValidAt):
		return true
	case p.lifetime.ValidFrom > s.view.ValidAt:
		return s.showsUpcoming
	case p.traits&hasDone != 0:
		return s.intents&wantsTasks == 0 || s.intents&wantsFinished != 0
	}
	return s.showsReplaced && (s.intents&wantsEarlier != 0 || s.heldThen(p))
}

// countHidden counts the matches that would rank well but for their dates.
func (s *search) countHidden(shown []entry) (count Hidden) {
	const leastShare = 0.3
	var best float32
	for _, e := range shown[:min(len(shown), poolSize)] {
		best = max(best, s.matches[e.node].score)
	}
	count = s.hiddenFromList
	for _, e := range s.hidden {
		if s.matches[e.node].score >= leastShare*best {
			s.countAsHidden(&count, e.node)
		}
	}
	return count
}

func (s *search) countAsHidden(count *Hidden, h graph.Handle) {
	if s.profiles[h].lifetime.StatusAt(s.view.ValidAt, false) == graph.Upcoming {
		count.Upcoming++
	} else {
		count.Ended++
	}
}
