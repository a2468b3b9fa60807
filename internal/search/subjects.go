package search

import (
	"iter"
	"slices"

	"loregraph/internal/graph"
)

// isAbout reports whether a fact is about a node that has a mark.
func (s *search) isAbout(h graph.Handle, m mark) bool {
	for subject := range s.subjectsOf(h) {
		if s.matches[subject].marks&m != 0 {
			return true
		}
	}
	return false
}

// isAboutSubject reports whether a fact is about a subject of the question. For most facts a mark tells.
func (s *search) isAboutSubject(h graph.Handle) bool {
	return (s.hasHub || s.matches[h].marks&nearSubject != 0) && s.isAbout(h, isSubject)
}

// subjectsOf yields the subjects of a fact, and then the project in which it was stored.
// For most facts it reads the profile alone.
func (s *search) subjectsOf(h graph.Handle) iter.Seq[graph.Handle] {
	return func(yield func(graph.Handle) bool) {
		p := &s.profiles[h]
		if p.traits&manySubjects == 0 {
			for _, subject := range p.subjects {
				if subject != noNode && !yield(subject) {
					return
				}
			}
		} else {
			for _, l := range s.view.Out(h) {
				if l.Edge.Type == graph.About && s.view.ShowsEdge(l.Edge) && !yield(l.Other) {
					return
				}
			}
		}
		if p.storedIn != noNode {
			yield(p.storedIn)
		}
	}
}

// subjectShare is how much of the subject boost a node gets. A fact about a subject
// gets all. The subject itself scores high by its name already, so it gets all only if it
// matches the whole question ("Ana"), and none if half or less ("where does Ana work").
func (s *search) subjectShare(h graph.Handle) float64 {
	switch {
	case s.isAboutSubject(h):
		return 1
	case s.matches[h].marks&isSubject == 0:
		return 0
	}
	var known float64
	for _, w := range s.words {
		if len(w.forms) > 0 {
			known += w.weight
		}
	}
	if known == 0 {
		return 1
	}
	return max(0, 2*s.weightOf(s.matches[h].words)/known-1)
}

// namedNodes returns the subjects of the question, and the user if it says "I".
func (s *search) namedNodes() []graph.Handle {
	nodes := slices.Clone(s.subjects)
	if s.self != noNode && !slices.Contains(nodes, s.self) {
		nodes = append(nodes, s.self)
	}
	return nodes
}

// passedWord is a word of the question that a node passes on to the facts about it.
type passedWord struct {
	word  int
	score float64
}

// addFactsOfSubjects lets a fact match by the words of its subjects. "Has coeliac
// disease", about Moira whose role is aunt, then matches "Moira" and "aunt".
func (p *pool) addFactsOfSubjects() {
	const mostNodes, mostFacts = 24, 400
	if p.weights[byAbout] == 0 {
		return
	}
	nodes := p.namedNodes()
	for _, e := range p.seeds {
		if p.profiles[e.node].traits&isStatement == 0 && len(nodes) < mostNodes && !slices.Contains(nodes, e.node) {
			nodes = append(nodes, e.node)
		}
	}
	passed := map[graph.Handle][]passedWord{}
	room := mostFacts
	for _, h := range nodes {
		passed[h] = p.wordsPassedOn(h)
		if len(passed[h]) > 0 {
			room -= p.addFactsAbout(h, min(room, mostFacts/2))
		}
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		var best [mostWords]float64
		for subject := range p.subjectsOf(c.node) {
			for _, l := range passed[subject] {
				best[l.word] = max(best[l.word], l.score)
			}
		}
		for word, score := range best[:len(p.words)] {
			if score > 0 && c.held&(1<<word) == 0 {
				c.evidence[byAbout] += p.weights[byAbout] * score
				c.held |= 1 << word
			}
		}
		c.words |= c.held
	}
}

// addFactsAbout adds the newest facts about a node, and returns how many links it has looked at.
func (p *pool) addFactsAbout(h graph.Handle, most int) (seen int) {
	for _, l := range slices.Backward(p.view.In(h)) {
		if seen == most {
			break
		}
		if l.Edge.Type != graph.HeldIn {
			seen++
		}
		if graph.IsFactLink(l.Edge.Type) && p.view.ShowsEdge(l.Edge) && p.admits(l.Other) {
			p.candidateFor(l.Other)
		}
	}
	return seen
}

// wordsPassedOn returns the words of the question that name a node, or that it holds
// in its name or role. Its other text counts only for a sentence, and for less.
// The more facts share a word in this way, the less it is worth.
func (p *pool) wordsPassedOn(h graph.Handle) (passed []passedWord) {
	const mostTokens, ofName, ofText = 100, 0.8, 0.5
	tokens := p.documents[h].tokens
	tokens = tokens[:min(len(tokens), mostTokens)]
	rarity := p.rarity(p.linkCount(h))
	for i, w := range p.words {
		var share float64
		if slices.Contains(w.named, h) {
			share = 1
		}
		for _, t := range tokens {
			place := slices.IndexFunc(w.forms, func(f form) bool { return f.term == p.entries[t.word()].term })
			switch {
			case place < 0 || t.field() == inAddress:
			case t.field() == inName || t.field() == inRole:
				share = max(share, w.forms[place].weight*ofName)
			case p.isPhrased:
				share = max(share, w.forms[place].weight*ofText)
			}
		}
		if share > 0 {
			passed = append(passed, passedWord{i, share * w.share * min(rarity, w.rarity)})
		}
	}
	return passed
}
