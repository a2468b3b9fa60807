package search

import (
	"slices"

	"loregraph/internal/graph"
)

// sessionOf returns a fact's session. It checks the profile first, which is quicker to reach than the document.
func (x *Index) sessionOf(h graph.Handle) string {
	if x.profiles[h].traits&inSession == 0 {
		return ""
	}
	return x.documents[h].session
}

// outsideTalk is what is left of the signals spread and session where a session is no conversation.
const outsideTalk = 0.1

// isTalk reports whether a fact's session is a conversation, line by line. The
// statements that an agent stores during a chat each stand alone, and seldom ask or exclaim.
func (x *Index) isTalk(h graph.Handle) bool {
	const oneIn = 8
	session := x.sessionOf(h)
	if session == "" || x.profiles[h].traits&hasKind != 0 {
		return false
	}
	spoken := x.spokenIn[session]
	return spoken > 0 && oneIn*spoken >= len(x.sessions[session])
}

// around returns the shown facts stored just before and after h in its
// session, nearest first. Missing ones are noNode.
func (s *search) around(h graph.Handle) (before, after [2]graph.Handle) {
	const farthest = 8 // how many facts are looked at each way, hidden ones included
	facts := s.sessions[s.documents[h].session]
	at, _ := slices.BinarySearchFunc(facts, h, s.compareInSession)
	walk := func(step int) [2]graph.Handle {
		near, found := [2]graph.Handle{noNode, noNode}, 0
		for i, n := at+step, 0; i >= 0 && i < len(facts) && n < farthest && found < len(near); i, n = i+step, n+1 {
			if s.shows(facts[i]) {
				near[found] = facts[i]
				found++
			}
		}
		return near
	}
	return walk(-1), walk(1)
}

// spreadFrom visits the facts around h, each with its share of h's score. In a
// conversation the topic is named once, and the next lines are about it too.
func (p *pool) spreadFrom(h graph.Handle, give func(to *candidate, share float64)) {
	const (
		answer = 2   // the fact after a question is likely its answer
		second = 0.5 // the second fact before gets less than the first
	)
	if p.weights[bySpread] == 0 || p.ofTalk || p.sessionOf(h) == "" {
		return
	}
	weight := p.weights[bySpread]
	if !p.isTalk(h) {
		weight *= outsideTalk
	}
	pass := func(to graph.Handle, share float64) {
		if to != noNode && p.admits(to) {
			give(p.candidateFor(to), weight*share)
		}
	}
	before, after := p.around(h)
	if p.profiles[h].traits&asks != 0 {
		pass(after[0], answer)
	} else {
		pass(after[0], 1)
	}
	pass(after[1], 1)
	pass(before[0], 1)
	pass(before[1], second)
}

// addSpread passes part of each match's score to the facts around it.
func (p *pool) addSpread() {
	const repeated = 0.25      // what a word is worth to a fact that has it already
	const mostOutsideTalk = 10 // the share of any later match would be too small to matter
	for place, e := range p.seeds {
		isTalk := p.isTalk(e.node)
		if !isTalk && place >= mostOutsideTalk {
			continue
		}
		from := p.matches[e.node]
		total := p.weightOf(from.words)
		p.spreadFrom(e.node, func(c *candidate, share float64) {
			fresh := p.weightOf(from.words&^c.words) / total
			c.evidence[bySpread] += share * float64(from.score) * (repeated + (1-repeated)*fresh)
			if isTalk {
				c.words |= from.words
				c.answers = true
			}
		})
	}
}

// addSessions moves each fact's score some way towards the best in its session.
func (p *pool) addSessions() {
	bestWords, bestMeaning := map[string]float64{}, map[string]float64{}
	for _, e := range p.seeds {
		session := p.sessionOf(e.node)
		bestWords[session] = max(bestWords[session], float64(p.matches[e.node].score))
	}
	for i := range p.candidates {
		if c := &p.candidates[i]; c.evidence[byMeaning] > 0 {
			session := p.sessionOf(c.node)
			bestMeaning[session] = max(bestMeaning[session], c.evidence[byMeaning])
		}
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		session := p.sessionOf(c.node)
		if session == "" {
			continue
		}
		own := float64(p.matches[c.node].score) + c.evidence[byMeaning]
		c.evidence[bySession] = p.weights[bySession] * max(0, bestWords[session]+bestMeaning[session]-own)
		if !p.isTalk(c.node) {
			c.evidence[bySession] *= outsideTalk
		}
	}
}
