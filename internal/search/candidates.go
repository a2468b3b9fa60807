package search

import (
	"loregraph/internal/graph"
)

// candidate is a node for which the costly signals are worked out.
type candidate struct {
	node             graph.Handle
	held             wordSet // its own words, and those of its subjects
	words            wordSet // held, and those of the lines around it in a conversation
	ofKind, inPeriod bool    // it is of the kind, or in the period, that is asked for
	// answers says that it may be an answer even with none of these: it is near in meaning,
	// replaces a match, or follows one in a conversation.
	answers    bool
	evidence   perSignal
	similarity float64 // to the question
	use        float64 // the boost for being used
	lift       float64 // what putOwnFirst has added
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
		p.candidates = append(p.candidates, candidate{node: h, held: own.words, words: own.words, evidence: perSignal{byWords: float64(own.score)}})
	}
	return &p.candidates[p.places[h]]
}

// addBest adds the nodes with a mark that are worth the most, whatever their words,
// and returns how many are worth anything.
func (p *pool) addBest(needed mark, worth func(*profile) float64) (count int) {
	best := graph.NewTop(poolSize, p.compareEntries)
	nodes := p.allNodes
	if needed != 0 {
		nodes = p.touchedNodes()
	}
	for h := range nodes {
		if p.matches[h].marks&needed != needed {
			continue
		}
		score := worth(&p.profiles[h])
		if score == 0 || !p.admits(h) {
			continue
		}
		count++
		// The boosts that cost least are enough to choose by.
		if p.matches[h].marks&inContext != 0 {
			score *= 1 + p.weights[byContext]
		}
		if p.isAboutSubject(h) {
			score *= 1 + p.weights[bySubject]
		}
		score *= 1 + p.weights[byRecency]*p.freshness(&p.profiles[h])
		if score >= best.Last().score {
			best.Add(entry{node: h, score: score})
		}
	}
	for _, e := range best.Sorted() {
		p.candidateFor(e.node)
	}
	return count
}

// scored turns the evidence into entries.
func (p *pool) scored() []entry {
	entries := make([]entry, len(p.candidates))
	top := p.unit
	for i := range p.candidates {
		c, h := &p.candidates[i], p.candidates[i].node
		matched := c.held != 0 || c.ofKind || c.inPeriod || p.matches[h].marks&(isNamed|isIdentified) != 0
		score := c.evidence.sum() * p.boost(h, nil) * (1 + c.use)
		entries[i] = entry{node: h, matched: matched, words: c.words, score: score, candidate: c}
	}
	p.putOwnFirst(entries)
	for _, e := range entries {
		top = max(top, e.score)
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
	if p.query.Use == nil || p.weights[byUse] == 0 || p.asksOnlyForKindOrTime() { // a list goes by its dates
		return
	}
	// A separate loop lets the processor fetch the nodes from RAM in parallel.
	ids := make([]string, len(p.candidates))
	for i := range ids {
		ids[i] = p.documents[p.candidates[i].node].node.ID
	}
	for i, id := range ids {
		if count, last := p.query.Use.Use(id); count > 0 {
			idle := float64(max(0, p.view.ValidAt-last) / oneDay)
			p.candidates[i].use = p.weights[byUse] * (float64(count) / float64(count+halfCount) * halfFresh / (halfFresh + idle))
		}
	}
}
