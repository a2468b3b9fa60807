package search

import "loregraph/internal/graph"

// maxBoost holds upper bounds on what boost can return in one search. A match that
// would rank too low even with that boost is dropped without reading its profile.
type maxBoost [boostMarks + 1]float64

// boostMarks are the marks on which a node's bound depends.
const boostMarks = nearSubject | inContext | nearDate

// of returns the most that a node with these marks can get.
func (b *maxBoost) of(m mark) float64 { return b[m&boostMarks] }

func (s *search) setMaxBoost() {
	factor := func(applies bool, by signal) float64 {
		if applies {
			return 1 + s.weights[by]
		}
		return 1
	}
	const rounding = 1.0001
	forAll := rounding * factor(true, byRecency) * factor(s.asksWhen, byWhen) * factor(s.isPhrased, bySubstance) *
		factor(s.ofTalk, bySpeaker) * factor(s.saysI, bySelf) * factor(s.prefersProject(), byProject) * factor(s.showsOtherTimes(), byCurrent)
	s.hasHub = !s.markNearSubjects()
	s.markNearDates()
	for i := range s.maxBoost {
		m := mark(i)
		s.maxBoost[m] = forAll * factor(m&inContext != 0, byContext) * factor(m&nearSubject != 0 || s.hasHub, bySubject) * factor(m&nearDate != 0, byDate)
	}
}

// markNearDates marks the nodes that the question's periods boost.
func (s *search) markNearDates() {
	if len(s.periods) == 0 {
		return
	}
	for h := range s.profiles {
		if p := &s.profiles[h]; p.traits&exists != 0 && s.nearness(p) > 0 {
			s.mark(graph.Handle(h), nearDate)
		}
	}
}

// markNearSubjects marks every node that may be about a subject. It reports false if
// there are so many that marking would cost more than it saves.
func (s *search) markNearSubjects() (marked bool) {
	const most = 2000
	for _, h := range s.subjects {
		if s.linkCount(h) > most {
			return false
		}
		s.mark(h, nearSubject)
		for _, l := range s.view.In(h) {
			s.mark(l.Other, nearSubject)
		}
	}
	return true
}
