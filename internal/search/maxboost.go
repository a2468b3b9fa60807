package search

// maxBoost holds upper bounds on what boost can return in one search. A match that
// would rank too low even with that boost is dropped without reading its profile.
type maxBoost struct {
	byMarks [(nearSubject | inContext) + 1]float64
	date    float64
}

// of returns the most that a node with these marks can get, dates aside.
func (c *maxBoost) of(m mark) float64 { return c.byMarks[m&(nearSubject|inContext)] }

func (s *search) setMaxBoost() {
	factor := func(applies bool, by signal) float64 {
		if applies {
			return 1 + s.weights[by]
		}
		return 1
	}
	const rounding = 1.0001
	marked := s.markNearSubjects()
	for i := range s.maxBoost.byMarks {
		m := mark(i)
		s.maxBoost.byMarks[m] = rounding * factor(true, byRecency) * factor(s.asksWhen, byWhen) * factor(s.isPhrased, bySubstance) *
			factor(m&inContext != 0, byContext) * factor(m&nearSubject != 0 || !marked, bySubject)
	}
	s.maxBoost.date = factor(len(s.periods) > 0, byDate)
}

// markNearSubjects marks every node that may be about a subject. It reports false if
// there are so many that marking would cost more than it saves.
func (s *search) markNearSubjects() (marked bool) {
	const most = 2000
	for _, h := range s.subjects {
		if len(s.view.In(h)) > most {
			return false
		}
		s.mark(h, nearSubject)
		for _, l := range s.view.In(h) {
			s.mark(l.Other, nearSubject)
		}
	}
	return true
}
