package search

import (
	"cmp"
	"math"
	"slices"

	"loregraph/internal/graph"
)

// poolSize is how many of the best matches get the costly signals. It does not
// depend on the page, and those signals never lower a score, so every page is
// cut from the same order.
const poolSize = 150

// entry is a node on its way to becoming a hit.
type entry struct {
	node      graph.Handle
	matched   bool
	words     wordSet // its own, and those of the facts around it
	score     float64
	candidate *candidate // nil for a node outside the pool
}

func (s *search) compareEntries(a, b entry) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return s.compareStored(b.node, a.node)
}

// rank orders the matches, and the nodes that they or the meaning bring along.
func (s *search) rank() []entry {
	matches := s.bestMatches()
	pool := newPool(s, matches[:min(len(matches), poolSize)])
	pool.addPhrases()
	if s.matchMode == matchAnyWord {
		pool.addMeaning()
		pool.addSpread()
		pool.addSessions()
	}
	pool.addNeighbours()
	pool.addDates()
	pool.addUse()
	entries := pool.scored()
	for _, e := range matches {
		if s.matches[e.node].marks&isEntry == 0 {
			s.mark(e.node, isEntry)
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, s.compareEntries)
	return entries
}

// bestMatches ranks all matches by their words and boosts, which cost little, and returns the best.
func (s *search) bestMatches() []entry {
	best := graph.NewTop(max(poolSize, s.need), s.compareEntries)
	var threshold float64                  // the score to reach
	dated, date := day(math.MinInt32), 1.0 // neighbouring nodes mostly share their day
	for h := range s.touchedNodes() {
		m := s.matches[h]
		most := float64(m.score) * s.maxBoost.of(m.marks)
		if m.words == 0 || most*s.maxBoost.date < threshold || !s.mayAdmit(h) || (s.matchMode == matchLiteral && m.marks&mayHold == 0) {
			continue
		}
		if len(s.periods) > 0 && s.profiles[h].date != dated {
			dated = s.profiles[h].date
			date = 1 + s.weights[byDate]*nearness(s.periods, dated)
		}
		if most*date < threshold {
			continue
		}
		e := entry{node: h, matched: true, words: m.words, score: float64(m.score) * s.boost(h, nil)}
		if e.score >= threshold && best.Wants(e) && s.isMatch(h) {
			best.Add(e)
			threshold = best.Last().score
		}
	}
	return best.Sorted()
}

// boost returns the number by which a node's evidence is multiplied. If factors
// is not nil, it gets each signal's part.
func (s *search) boost(h graph.Handle, factors *perSignal) float64 {
	const halfFresh = 30 // days
	p, w := &s.profiles[h], &s.weights
	var subject, date, when, substance, context, recency float64
	if len(s.subjects) > 0 && s.isAboutSubject(h, p) {
		subject = w[bySubject] * s.subjectShare(h)
	}
	if len(s.periods) > 0 {
		date = w[byDate] * nearness(s.periods, p.date)
	}
	if s.asksWhen && p.traits&tellsTime != 0 {
		when = w[byWhen]
	}
	if s.isPhrased {
		substance = w[bySubstance] * p.substance()
	}
	if s.matches[h].marks&inContext != 0 {
		context = w[byContext]
	}
	if p.traits&archived == 0 {
		recency = w[byRecency] * halfFresh / float64(halfFresh+max(0, s.today-p.fresh))
	}
	if factors != nil {
		factors[bySubject], factors[byDate], factors[byWhen] = subject, date, when
		factors[bySubstance], factors[byContext], factors[byRecency] = substance, context, recency
	}
	return (1 + subject) * (1 + date) * (1 + when) * (1 + substance) * (1 + context) * (1 + recency)
}

// explain splits a score among the signals. A boost's share is what it added
// to the signals before it.
func (s *search) explain(e entry) map[Signal]float64 {
	shares := map[Signal]float64{}
	if e.score == 0 {
		return shares
	}
	evidence, factors := perSignal{byWords: float64(s.matches[e.node].score)}, perSignal{}
	if e.candidate != nil {
		evidence, factors[byUse] = e.candidate.evidence, e.candidate.use
	}
	evidence[byLabels] = s.labelScore(e.node)
	evidence[byWords] -= evidence[byLabels]
	s.boost(e.node, &factors)
	total := evidence.sum() - evidence[byExact]
	for i, factor := range factors {
		if share := evidence[i] + total*factor; share > 0 && s.weights[i] > 0 {
			shares[signalTable[i].name] = share
		}
		total *= 1 + factor
	}
	return shares
}
