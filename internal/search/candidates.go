package search

import (
	"slices"

	"loregraph/internal/graph"
)

// candidate is a node for which the costly signals are worked out.
type candidate struct {
	node     graph.Handle
	words    wordSet
	evidence perSignal
	use      float64 // the boost for being used
}

// pool gathers the evidence that costs too much to find for every match.
type pool struct {
	*search
	seeds []entry // the best matches, best first
	unit  float64 // the best match's own score; other evidence is scaled by it
}

func newPool(s *search, seeds []entry) *pool {
	p := &pool{search: s, seeds: seeds}
	p.candidates = p.candidates[:0]
	for _, e := range seeds {
		p.candidateFor(e.node)
		p.unit = max(p.unit, float64(s.matches[e.node].score))
	}
	if p.unit == 0 {
		p.unit = 1
	}
	for _, h := range s.exact {
		p.candidateFor(h)
	}
	return p
}

// candidateFor returns a node's candidate, and adds it if it is new. The pointer is valid
// only until the next one is added.
func (p *pool) candidateFor(h graph.Handle) *candidate {
	if p.matches[h].marks&isEntry == 0 {
		p.finishMatch(h)
		p.mark(h, isEntry)
		p.places[h] = int32(len(p.candidates))
		own := p.matches[h]
		p.candidates = append(p.candidates, candidate{node: h, words: own.words, evidence: perSignal{byWords: float64(own.score)}})
	}
	return &p.candidates[p.places[h]]
}

// addDates makes the date evidence as well as a boost: asked about a day,
// what was said that day counts even if it shares few words.
func (p *pool) addDates() {
	const share = 0.2
	for i := range p.candidates {
		c := &p.candidates[i]
		c.evidence[byDate] = p.weights[byDate] * share * p.unit * nearness(p.periods, p.profiles[c.node].date)
	}
}

func (p *pool) addPhrases() {
	if p.weights[byPhrase] == 0 || len(p.words) < 2 {
		return
	}
	places := map[termID]int{}
	for i, w := range p.words {
		for _, f := range w.forms {
			places[f.term] = i
		}
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		c.evidence[byPhrase] = p.weights[byPhrase] * p.closeness(c.node, places)
	}
}

// addNeighbours lifts the candidates that an edge joins to one of the best matches.
func (p *pool) addNeighbours() {
	const sources, hub = 10, 200 // a hub's edges say little about any one neighbour
	if p.weights[byNeighbours] == 0 {
		return
	}
	for _, e := range p.seeds[:min(len(p.seeds), sources)] {
		out, in := p.view.Out(e.node), p.view.In(e.node)
		if len(out)+len(in) > hub {
			continue
		}
		lift := p.weights[byNeighbours] * float64(p.matches[e.node].score)
		for _, l := range slices.Concat(out, in) {
			if l.Other != e.node && p.matches[l.Other].marks&isEntry != 0 && p.view.ShowsEdge(l.Edge) {
				evidence := &p.candidateFor(l.Other).evidence
				evidence[byNeighbours] = max(evidence[byNeighbours], lift)
			}
		}
	}
}

// scored turns the evidence into entries.
func (p *pool) scored() []entry {
	entries := make([]entry, len(p.candidates))
	top := p.unit
	for i := range p.candidates {
		c, h := &p.candidates[i], p.candidates[i].node
		matched := p.matches[h].words != 0 || p.matches[h].marks&(isNamed|isIdentified) != 0
		score := c.evidence.sum() * p.boost(h, nil) * (1 + c.use)
		entries[i] = entry{node: h, matched: matched, words: c.words, score: score, candidate: c}
		top = max(top, entries[i].score)
	}
	// Exact matches come first: the id, then the name as typed, then its other spellings.
	for _, h := range p.exact {
		steps := 1.0
		if p.matches[h].marks&isIdentified != 0 {
			steps = 5
		} else if Fold(p.documents[h].node.Name()) == p.literal {
			steps = 3
		}
		e := &entries[p.places[h]]
		e.candidate.evidence[byExact] = p.weights[byExact] * top * (steps + 0.5)
		e.score += e.candidate.evidence[byExact]
	}
	return entries
}

// addUse boosts candidates by how often they were used, fading with the time since the last use.
func (p *pool) addUse() {
	const halfCount, halfFresh = 3, 90
	if p.query.Use == nil || p.weights[byUse] == 0 {
		return
	}
	// A separate loop lets the processor fetch the nodes from RAM in parallel.
	ids := make([]string, len(p.candidates))
	for i := range ids {
		ids[i] = p.documents[p.candidates[i].node].node.ID
	}
	for i, id := range ids {
		if count, last := p.query.Use.Use(id); count > 0 {
			idle := max(0, float64(p.today)-float64(dayOf(last)))
			p.candidates[i].use = p.weights[byUse] * (float64(count) / float64(count+halfCount) * halfFresh / (halfFresh + idle))
		}
	}
}
