// Package recall gathers the material for answering a question, within a
// budget of tokens, and finds the nodes that are related to one.
package recall

import (
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/search"
)

// Confidence says whether the items seem to hold the answer.
type Confidence string

// The levels of confidence.
const (
	High Confidence = "high"
	Low  Confidence = "low"
)

// Question is what was asked, and how much may be said.
type Question struct {
	Text   string
	Budget int // tokens
	Zone   *time.Location
}

// Answer is the material on one question, most relevant first.
type Answer struct {
	Found      bool
	Items      []Item
	Tokens     int
	Confidence Confidence
	Unmatched  []string // the question's words that no item holds
	More       int      // the matches that were left out
	OverBudget bool     // a larger budget would give some of them
	Hidden     search.Hidden
	Unguided   bool     // of a survey: nothing matched the question
	Nodes      []string // the ids of the items that are not edges
}

// Gather builds an answer from the results of searching for the question, and for each other wording of it.
func Gather(view graph.View, q Question, results ...search.Result) Answer {
	const mostEdges = 20
	b := newBuilder(view, q)
	found := fuse(results)
	hits := WorthShowing(found)
	edges := edgesWorthShowing(found, hits)
	isAnswered := confidenceOf(hits, edges) == High
	messages, moreMessages := messagesWorthShowing(talkOf(results), hits, isAnswered)
	b.Hidden, b.Found = found.Hidden, len(hits)+len(edges)+len(messages) > 0
	if !b.Found {
		return b.Answer
	}
	b.More = found.Beyond + moreMessages
	if most := mostGuesses(hits); !isAnswered && len(hits) > most {
		b.More += len(hits) - most
		hits = hits[:most]
	}
	hits = search.Interleave(view, hits, messages)
	b.Confidence = confidenceOf(hits[:min(len(hits), 1)], edges) // a later message may well hold the words by chance
	if isAnswered {
		b.Confidence = High
	}
	b.More += max(0, len(edges)-mostEdges)
	edges = edges[:min(len(edges), mostEdges)]

	var shown []search.Match
	addEdges := func(first bool) {
		for _, e := range edges {
			if leads(e, hits) == first && b.count(b.addEdge(e.Edge)) {
				shown = append(shown, e.Match)
			}
		}
	}
	addEdges(true)
	for _, hit := range hits {
		if b.count(b.addHit(hit)) {
			shown = append(shown, hit.Match)
		}
	}
	addEdges(false)
	if len(shown) > 0 {
		b.Unmatched = found.Unmatched(shown)
	}
	return b.Answer
}

// leads reports whether an edge comes before the hits: it answers the question, and better than they do.
func leads(e search.EdgeHit, hits []search.Hit) bool {
	return e.Asked && e.Coverage >= enoughCoverage && e.Coverage > bestCoverage(hits)
}

func (b *builder) addHit(hit search.Hit) bool {
	if hit.Node.Type == graph.Message {
		return b.addMessage(hit)
	}
	return b.addNode(hit.Node, hit.Project)
}

// count notes a match that did not fit.
func (b *builder) count(fits bool) bool {
	if !fits {
		b.More++
	}
	return fits
}

// mostGuesses returns how many hits are given when none seems to hold the answer.
func mostGuesses(hits []search.Hit) int {
	if bestCoverage(hits) == 0 {
		return 5
	}
	return 8
}

// The share of the best score that a hit needs.
const (
	leastShare           = 0.05
	leastShareIfAnswered = 0.15
	shareStep            = 0.04 // more for each hit before it
	mostShare            = 0.5
)

// WorthShowing drops the hits that would only pad an answer: those that do not
// match by themselves, nodes that are no more than a name, and the long tail.
func WorthShowing(found search.Result) (hits []search.Hit) {
	matches := lists.Filter(found.Hits, func(hit search.Hit) bool { return hit.Matched && !hit.Node.IsSpent() })
	if slices.ContainsFunc(matches, func(hit search.Hit) bool { return !isBare(hit.Node) }) {
		matches = slices.DeleteFunc(matches, func(hit search.Hit) bool { return isBare(hit.Node) && !hit.Exact })
	}
	best := 0.0 // leaves out a node whose name is the whole question, which scores far above the rest
	for _, hit := range matches {
		if !hit.Exact {
			best = max(best, hit.Relevance)
		}
	}
	least := leastShare
	if bestCoverage(matches) >= enoughCoverage {
		least = leastShareIfAnswered
	}
	for _, hit := range matches {
		// Each further item must be closer to the best, unless it meets the whole question, as the items of a list do.
		needed := min(mostShare, least+shareStep*float64(len(hits)))
		if hit.Coverage == 1 || hit.Relevance >= needed*best {
			hits = append(hits, hit)
		}
	}
	return hits
}

// edgesWorthShowing drops the edges that meet less of the question than the hits do.
func edgesWorthShowing(found search.Result, hits []search.Hit) []search.EdgeHit {
	least := bestCoverage(hits)
	if len(found.Edges) > 0 {
		least = max(least, found.Edges[0].Coverage)
	}
	return lists.Filter(found.Edges, func(e search.EdgeHit) bool { return e.Coverage >= least })
}

// enoughCoverage is how much of a question an item must meet to count as its answer.
const enoughCoverage = 0.66

// bestCoverage returns the most that one of the first hits meets of the question.
func bestCoverage(hits []search.Hit) (best float64) {
	const leaders = 3
	for _, hit := range hits[:min(len(hits), leaders)] {
		best = max(best, hit.Coverage)
	}
	return best
}

// confidenceOf leaves meaning out. A near miss is as close in meaning as an answer, or closer.
func confidenceOf(hits []search.Hit, edges []search.EdgeHit) Confidence {
	if bestCoverage(hits) >= enoughCoverage || (len(edges) > 0 && edges[0].Coverage >= enoughCoverage) {
		return High
	}
	return Low
}
