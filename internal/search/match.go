package search

import (
	"cmp"
	"math/bits"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// The parameters of BM25.
const (
	saturation  = 1.2 // k1
	lengthShare = 0.6 // b
)

// match is what one search knows about a node.
type match struct {
	score float32 // by its own words and labels, weighted
	words wordSet
	marks mark
}

// matchWords scores the nodes that hold a word of the question, rarest word first. It
// stops reading whole posting lists once the remaining words can lift no new node to the top.
func (s *search) matchWords() {
	order := lists.Indexes(len(s.words))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.postingCount(a), s.postingCount(b)) })
	var p pruner
	for done, i := range order {
		if p.prunes(s, order[done:]) {
			return
		}
		for _, f := range s.words[i].forms {
			by := s.scorer(i, f)
			for _, posting := range s.postings[f.term] {
				s.touch(posting.node)
				by.credit(&s.matches[posting.node], posting)
			}
		}
	}
}

// postingCount counts the postings of a word of the question.
func (s *search) postingCount(word int) (count int) {
	for _, f := range s.words[word].forms {
		count += len(s.postings[f.term])
	}
	return count
}

// scorer scores one form of a word of the question.
type scorer struct {
	word                         wordSet
	byText, byLabel, base, slope float32
}

func (s *search) scorer(word int, f form) scorer {
	average, weight := max(1, float32(s.totalLength)/float32(max(1, s.nodeCount))), s.words[word].weight
	return scorer{
		word:    1 << word,
		byText:  float32(s.weights[byWords] * weight * f.weight * (saturation + 1)),
		byLabel: float32(s.weights[byLabels] * weight * f.weight),
		base:    oneCount * saturation * (1 - lengthShare),
		slope:   oneCount * saturation * lengthShare / average,
	}
}

// credit adds a posting to a match, unless a better form of the word is in it.
func (c *scorer) credit(m *match, p posting) {
	if m.words&c.word == 0 {
		m.words |= c.word
		m.score += c.byText * float32(p.count) / (float32(p.count) + c.base + c.slope*float32(p.length))
		if p.inLabel {
			m.score += c.byLabel
		}
	}
}

// labelScore returns the part of a node's match that its labels earned.
func (s *search) labelScore(h graph.Handle) (score float64) {
	for _, w := range s.words {
		for _, f := range w.forms {
			if i, ok := slices.BinarySearchFunc(s.postings[f.term], h, comparePosting); ok {
				if s.postings[f.term][i].inLabel {
					score += s.weights[byLabels] * w.weight * f.weight
				}
				break
			}
		}
	}
	return min(score, float64(s.matches[h].score))
}

// isMatch reports whether the node passes the filters, and holds what the match mode asks for.
func (s *search) isMatch(h graph.Handle) bool {
	words := s.matches[h].words
	switch {
	case s.matches[h].marks&(isNamed|isIdentified) != 0:
		return true
	case words == 0:
		return false
	case s.matchMode == matchLiteral:
		return s.holdsLiteral(h)
	case s.matchMode == matchAllWords && bits.OnesCount32(uint32(words)) < len(s.words):
		return false
	}
	return s.admits(h)
}

// closeness scores the words of the question that stand near each other in the
// node, as they do in the question.
func (s *search) closeness(h graph.Handle, places map[termID]int) (score float64) {
	const reach, mostTokens = 3, 1000
	if bits.OnesCount32(uint32(s.matches[h].words)) < 2 {
		return 0
	}
	var best [mostWords]float64 // for each word, with the one before it
	var seen [mostWords]int     // where each word last stood, from 1
	tokens := s.documents[h].tokens
	for at, t := range tokens[:min(len(tokens), mostTokens)] {
		i, ok := places[s.entries[t.word()].term]
		if !ok {
			continue
		}
		if i > 0 && seen[i-1] > 0 && at-seen[i-1] < reach {
			best[i] = max(best[i], 1/float64(1+at-seen[i-1]))
		}
		if i+1 < len(s.words) && seen[i+1] > 0 && at-seen[i+1] < reach {
			best[i+1] = max(best[i+1], 1/float64(2+at-seen[i+1]))
		}
		seen[i] = at + 1
	}
	for i := 1; i < len(s.words); i++ {
		score += best[i] * min(s.words[i-1].weight, s.words[i].weight)
	}
	return score
}
