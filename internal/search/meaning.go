package search

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/graph"
	"loregraph/schema"
)

const mostSimilar = 200

// The cosines that texts with nothing in common reach in most models. A sentence
// is further from its answer than a key word is from a text on its topic.
const (
	unrelatedToWords    = 0.25
	unrelatedToSentence = 0.15
)

// WithoutNames returns a question as an embedding model should read it: with
// "someone" for each person who has facts. To a model, "Hi Ana!" is nearer to
// "What does Ana cook?" than "I made a curry" is, and ranking knows who Ana is anyway.
func (x *Index) WithoutNames(view graph.View, types *schema.Schema, text string) string {
	s := x.newSearch(view, Query{Text: text, Schema: types, Zone: time.UTC})
	defer s.release()
	s.tokens, _ = questionTokens(text, view.ValidAt.Std())
	s.findNames()
	isPerson := func(h graph.Handle) bool {
		return len(view.In(h)) > 0 && types.Means(schema.Node, x.documents[h].node.Type, schema.Person)
	}
	names, saysMore := map[string]bool{}, false
	for _, t := range s.tokens {
		if !t.stop && slices.ContainsFunc(t.named, isPerson) {
			names[t.text] = true
		} else if !t.stop {
			saysMore = true
		}
	}
	if !saysMore {
		return text
	}
	text = letterRuns.ReplaceAllStringFunc(text, func(word string) string {
		if names[Fold(word)] {
			return "someone"
		}
		return word
	})
	return strings.ReplaceAll(text, "someone someone", "someone")
}

var letterRuns = regexp.MustCompile(`[\pL\pM]+`)

// similarityFloor returns the cosine at which meaning stops counting. That differs by
// model, so it is read from the end of the list, where there are enough nodes to tell.
func similarityFloor(similar []Similar) float64 {
	const few, least, leastSpan = 3, 0.1, 0.05
	if len(similar) < few {
		return least
	}
	return max(least, min(similar[len(similar)-1].Similarity, similar[0].Similarity-leastSpan))
}

// addMeaning adds the nodes that the embedding model puts near the question. The nearest
// gets about as much as a rare word and a half would, and one at the floor nothing. As with words,
// the score also counts for the facts about a node, and for those around a fact.
func (p *pool) addMeaning() {
	const ofSubject, ofSpread = 0.2, 0.5
	const leastStrength = 0.3 // for a node that nothing else brings
	if p.weights[byMeaning] == 0 || p.query.Meaning == nil || (p.asksOnlyForKindOrTime() && len(p.candidates) > 0) {
		return
	}
	similar := p.query.Meaning(mostSimilar, func(id string) bool {
		h, ok := p.view.Handle(id)
		return ok && p.admits(h)
	})
	unrelated := unrelatedToWords
	if p.isPhrased {
		unrelated = unrelatedToSentence
	}
	if len(similar) == 0 {
		return
	}
	floor := similarityFloor(similar)
	// A search whose nearest node is far gives it only a part of the weight.
	span := max(similar[0].Similarity, unrelatedToWords) - floor
	full := p.weights[byMeaning] * (p.rarity(1) + p.unit/2)
	ofNodes := map[graph.Handle]float64{}
	for _, near := range similar {
		h, _ := p.view.Handle(near.ID)
		strength := (near.Similarity - floor) / span
		isNear := near.Similarity > unrelated && strength > leastStrength
		if strength <= 0 || (!isNear && p.matches[h].marks&isEntry == 0) {
			continue
		}
		c := p.candidateFor(h)
		c.evidence[byMeaning], c.similarity = full*strength, near.Similarity
		if !isNear {
			continue
		}
		c.answers = true
		p.spreadFrom(h, func(c *candidate, share float64) { c.evidence[bySpread] += ofSpread * share * full * strength })
		if p.profiles[h].traits&isStatement == 0 {
			ofNodes[h] = ofSubject * full * strength
		}
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		var best float64
		for subject := range p.subjectsOf(c.node) {
			best = max(best, ofNodes[subject])
		}
		c.evidence[byAbout] += p.weights[byAbout] * best
	}
}
