package search

import (
	"cmp"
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
	switch {
	case s.matchMode != matchAnyWord:
		pool.addFactsOfSubjects()
	case s.ofTalk:
		pool.addTalk()
	default:
		pool.addKinds()
		pool.addOwnFacts()
		pool.addPeriods()
		pool.addSuccessors()
		pool.addMeaning()
		pool.addSpread()
		pool.addFactsOfSubjects()
		pool.addLatest()
		pool.addSessions()
	}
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

// bestMatches ranks all matches by their words and boosts, which cost little, and
// returns the best. It sets s.hidden to those that would be among them but for their dates.
func (s *search) bestMatches() []entry {
	best := graph.NewTop(max(poolSize, s.hitsWanted), s.compareEntries)
	var threshold float64 // the score to reach
	s.hidden = nil
	for h := range s.touchedNodes() {
		m := s.matches[h]
		if m.words == 0 || float64(m.score)*s.maxBoost.of(m.marks) < threshold || !s.mayAdmit(h) || (s.matchMode == matchLiteral && m.marks&mayHold == 0) {
			continue
		}
		e := entry{node: h, matched: true, words: m.words, score: float64(m.score) * s.boost(h, nil)}
		switch {
		case e.score < threshold || !best.Wants(e) || !s.wouldMatch(h):
		case s.shows(h):
			best.Add(e)
			threshold = best.Last().score
		default:
			s.hidden = append(s.hidden, e)
		}
	}
	s.hidden = slices.DeleteFunc(s.hidden, func(e entry) bool { return !best.Wants(e) })
	slices.SortFunc(s.hidden, s.compareEntries)
	return best.Sorted()
}

// boost returns the number by which a node's evidence is multiplied. If factors
// is not nil, it gets each signal's part.
func (s *search) boost(h graph.Handle, factors *perSignal) float64 {
	p, w := &s.profiles[h], &s.weights
	product := 1.0
	apply := func(by signal, strength float64) {
		product *= 1 + w[by]*strength
		if factors != nil {
			factors[by] = w[by] * strength
		}
	}
	if s.ofTalk {
		apply(bySpeaker, s.speakerShare(p))
	}
	if len(s.subjects) > 0 {
		apply(bySubject, s.subjectShare(h))
	}
	if s.saysI {
		apply(bySelf, s.selfShare(h))
	}
	if s.matches[h].marks&nearDate != 0 {
		apply(byDate, s.nearness(p))
	}
	if s.asksWhen && p.traits&tellsTime != 0 {
		apply(byWhen, 1)
	}
	if s.isPhrased && !s.ofTalk {
		apply(bySubstance, s.substance(h))
	}
	elsewhere := s.prefersProject() && s.isElsewhere(h)
	if s.matches[h].marks&inContext != 0 && !elsewhere {
		apply(byContext, 1)
	}
	if s.prefersProject() && !elsewhere {
		apply(byProject, 1)
	}
	if s.showsOtherTimes() && s.isCurrent(p) {
		apply(byCurrent, 1)
	}
	if p.traits&archived == 0 {
		apply(byRecency, s.freshness(p))
	}
	return product
}

// substance is low for what says too little to answer a sentence: a short remark
// in a conversation, or a node that is hardly more than a name.
func (s *search) substance(h graph.Handle) float64 {
	const fullRemark, fullNode = 10, 40 // words
	p := &s.profiles[h]
	switch length := float64(p.length); {
	case p.traits&isStatement == 0:
		return min(1, length/fullNode)
	case length < fullRemark && s.isTalk(h):
		return length / fullRemark
	}
	return 1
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
	evidence[bySynonyms], evidence[byLabels] = s.splitScore(e.node)
	evidence[byWords] -= evidence[bySynonyms] + evidence[byLabels]
	s.boost(e.node, &factors)
	total := evidence.sum() - evidence[byExact]
	for i, factor := range factors {
		if share := evidence[i] + total*factor; share > 0 && s.weights[i] > 0 {
			shares[signalTable[i].name] = share
		}
		total *= 1 + factor
	}
	if e.candidate != nil && e.candidate.lift > 0 {
		shares[signalTable[byProject].name] += e.candidate.lift
	}
	return shares
}
