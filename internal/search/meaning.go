package search

const (
	mostSimilar = 200
	// unrelated is the cosine that texts with nothing in common reach in most models.
	unrelated = 0.25
)

// similarityFloor returns the cosine of unrelated texts. That differs by model, so
// it is read from the end of the list. A list that is not full may end with related
// nodes or hold none, so its floor is at least the usual one.
func similarityFloor(similar []Similar) float64 {
	const few, leastSpan = 3, 0.05
	if len(similar) < few || similar[0].Similarity <= unrelated {
		return unrelated
	}
	floor := min(similar[len(similar)-1].Similarity, similar[0].Similarity-leastSpan)
	if len(similar) < mostSimilar {
		return max(floor, unrelated)
	}
	return floor
}

// addMeaning adds the nodes that the embedding model puts near the question. The
// nearest gets the full weight, and one at the floor nothing. As with words, the
// score also counts for a fact's session and for the facts around it.
func (p *pool) addMeaning() {
	if p.weights[byMeaning] == 0 || p.query.Meaning == nil {
		return
	}
	p.similar = p.query.Meaning(mostSimilar, func(id string) bool {
		h, ok := p.view.Handle(id)
		return ok && p.admits(h)
	})
	floor := similarityFloor(p.similar)
	for _, near := range p.similar {
		if near.Similarity <= floor {
			break
		}
		h, _ := p.view.Handle(near.ID)
		score := p.weights[byMeaning] * p.unit * (near.Similarity - floor) / (p.similar[0].Similarity - floor)
		p.candidateFor(h).evidence[byMeaning] = score
		p.spreadFrom(h, func(c *candidate, share float64) { c.evidence[bySpread] += share * score })
	}
}
