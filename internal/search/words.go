package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"loregraph/internal/graph"
)

// mostWords is how many of a question's words count: one bit each of a wordSet.
const mostWords = 32

// selfRoot stands for all the words that name the user. No real word has this root.
const selfRoot = " I"

// wordSet holds places in question.words.
type wordSet uint32

// form is one term that a word of the question may match.
type form struct {
	term      termID
	weight    float64 // 1 for the word itself, less for a guess or a synonym
	isSynonym bool
}

// questionWord is a word that counts.
type questionWord struct {
	questionToken
	forms  []form // best first; none if the memory has nothing like it
	rarity float64
	share  float64 // less than 1 where another signal covers the word
	weight float64 // rarity × share
}

// chooseWords picks the words to match. Stop words are among them only if there is nothing else.
func (s *search) chooseWords(onlyStops bool) {
	seen := map[string]bool{}
	guesses, split := 0, false
	for i, t := range s.tokens {
		hasParts := t.shape == wholeWord && i+1 < len(s.tokens) && s.tokens[i+1].shape == wordPart
		split = split && t.shape == wordPart
		if t.self && t.byRole {
			t.root = selfRoot // "I" and "my" are one word
		} else if t.stop && !onlyStops {
			continue
		}
		if (t.shape == wordPart && !split) || seen[t.root] {
			continue
		}
		w := questionWord{questionToken: t, forms: s.forms(t)}
		if len(w.forms) == 0 && guesses < mostGuesses && t.shape <= wordPart && !t.dates && !t.byRole && (t.intent == 0 || !s.isPhrased) {
			w.forms = s.guess(t, hasParts)
			if len(w.forms) == 0 && s.isPhrased && !hasParts && !t.proper {
				w.forms = s.compoundParts(t.text)
			}
			guesses++
		}
		// An identifier is matched by its parts only if nothing holds it whole.
		if hasParts && len(w.forms) == 0 {
			split = true
			continue
		}
		seen[t.root] = true
		s.words = append(s.words, s.weigh(w))
	}
	if s.intents&wantsLatest != 0 && !seen[graph.HandoffKey] {
		t := questionToken{text: graph.HandoffKey, root: graph.HandoffKey}
		s.words = append(s.words, s.weigh(questionWord{questionToken: t, forms: s.forms(t)}))
	}
	if len(s.words) > mostWords {
		slices.SortStableFunc(s.words, func(a, b questionWord) int {
			return cmp.Or(cmp.Compare(min(len(b.forms), 1), min(len(a.forms), 1)), cmp.Compare(b.weight, a.weight))
		})
		s.words = s.words[:mostWords]
	}
}

// wordsOf returns some of the words.
func (q *question) wordsOf(set wordSet) (words []questionWord) {
	for ; set != 0; set &= set - 1 {
		words = append(words, q.words[bits.TrailingZeros32(uint32(set))])
	}
	return words
}

// weightOf sums the weights of some of the words.
func (q *question) weightOf(set wordSet) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += q.words[bits.TrailingZeros32(uint32(set))].weight
	}
	return sum
}

// forms returns the terms of a word: its stem, its stem in each other language
// that the memory holds, and the names of those whom it calls by their role.
func (s *search) forms(t questionToken) []form {
	var forms []form
	if term, ok := s.term(t.root); ok {
		forms = append(forms, form{term: term, weight: 1})
	}
	for l, spec := range languages {
		if spec.stemmer != nil && s.inLanguage[l] > 0 && !t.self {
			key := language(l).key(t.text)
			if s.query.WithoutShortStems && isShortStem(key) {
				continue
			}
			if id, ok := s.spellings.find(key); ok && s.entries[id].uses > 0 {
				forms = append(forms, form{term: s.entries[id].term, weight: 0.9})
			}
		}
	}
	if t.byRole {
		for _, h := range t.named {
			forms = append(forms, s.nameForms(h)...)
		}
	}
	return forms
}

// rarity is the inverse document frequency of what so many nodes have.
func (x *Index) rarity(holders int) float64 {
	holders = min(holders, x.nodeCount)
	return math.Log(1 + (float64(x.nodeCount-holders)+0.5)/(float64(holders)+0.5))
}

// weigh gives a word its weight, and adds its synonyms. The weight is lower where something
// else covers the word: the subject signal a name, the date signal a day, a bigram its characters.
func (s *search) weigh(w questionWord) questionWord {
	holders, links := 0, 0
	for _, f := range w.forms {
		holders = max(holders, len(s.postings[f.term]))
	}
	for _, h := range w.named {
		links += s.linkCount(h)
	}
	w.rarity, w.share = s.rarity(holders), 1
	isLinked := len(w.named) > 0 && links >= holders && s.weights[bySubject] > 0
	switch {
	case w.inPhrase && s.isPhrased:
		w.share = 0.15
	case w.self || w.shape == unigram:
		w.share = 0.3
	case isLinked || w.dates || (w.intent != 0 && s.isPhrased):
		w.share = 0.5
	}
	w.weight = w.rarity * w.share
	if s.isPhrased && !w.proper && s.weights[bySynonyms] > 0 {
		w.forms = append(w.forms, s.synonyms(w)...)
	}
	return w
}

// rarestTerm returns the rarest term of a phrase, if the memory has all its words.
func (x *Index) rarestTerm(key string) (rarest termID, ok bool) {
	for i, root := range strings.Fields(key) {
		term, known := x.term(root)
		if !known {
			return 0, false
		}
		if i == 0 || len(x.postings[term]) < len(x.postings[rarest]) {
			rarest = term
		}
	}
	return rarest, true
}

// synonyms returns the terms that may stand for a word. A common one counts for less than a rare word would.
func (s *search) synonyms(w questionWord) (forms []form) {
	for _, root := range wordLists().alternatives(w.root) {
		if term, ok := s.rarestTerm(root); ok {
			forms = append(forms, form{term: term, weight: s.weights[bySynonyms] * min(1, s.rarity(len(s.postings[term]))/w.rarity), isSynonym: true})
		}
	}
	slices.SortStableFunc(forms, func(a, b form) int { return cmp.Compare(b.weight, a.weight) })
	return forms
}
