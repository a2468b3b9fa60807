package search

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// successor returns the fact that took the place of one, or noNode.
func successor(view graph.View, h graph.Handle) graph.Handle {
	for _, l := range view.In(h) {
		if l.Edge.Type == graph.Supersedes && view.At(l.Other) != nil {
			return l.Other
		}
	}
	return noNode
}

// followSuccessors goes from a fact to those that replaced it in turn, until one holds.
// It returns noNode if the chain ends first. In a very long chain it stops at a fact that does not hold.
func followSuccessors(view graph.View, h graph.Handle, holds func(graph.Handle) bool) graph.Handle {
	const longestChain = 50
	for steps := 0; h != noNode && !holds(h) && steps < longestChain; steps++ {
		h = successor(view, h)
	}
	return h
}

// shownReplaced returns the best matches that have ended, and are shown since the question may ask for them.
func (p *pool) shownReplaced() []entry {
	return lists.Filter(p.seeds, func(e entry) bool { return !p.profiles[e.node].lifetime.Covers(p.view.ValidAt) })
}

// addSuccessors lets a fact answer for those that it has replaced. A new value is
// often told in other words: "Ana lives in Oslo", and then "She has moved to Lima".
func (p *pool) addSuccessors() {
	if !p.query.ForAnswer || p.weights[byReplaced] == 0 || p.intents&wantsLatest != 0 { // the next handoff may be on another topic
		return
	}
	for _, e := range slices.Concat(p.shownReplaced(), p.hidden[:min(len(p.hidden), poolSize)]) {
		if len(p.seeds) == poolSize && p.compareEntries(e, p.seeds[poolSize-1]) > 0 {
			break // how many more are known depends on the page, and the order must not
		}
		h := followSuccessors(p.view, successor(p.view, e.node), func(h graph.Handle) bool { return p.profiles[h].lifetime.Covers(p.view.ValidAt) })
		if h == noNode || !p.admits(h) {
			continue
		}
		c, old := p.candidateFor(h), p.matches[e.node]
		missing := p.weightOf(old.words&^c.held) / p.weightOf(old.words)
		c.evidence[byReplaced] = max(c.evidence[byReplaced], p.weights[byReplaced]*float64(old.score)*missing)
		c.answers = true
	}
}
