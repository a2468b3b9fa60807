package search

import (
	"math"
	"unicode"
	"unicode/utf8"
)

// need is one thing that a question asks of its answer: a word or, in a script
// with no spaces, a character.
type need struct {
	spelling string  // as it was typed
	words    wordSet // a node meets the need if it holds one of these
	weight   float64
	proper   bool // it is written like a name
	loose    bool // the memory has it only as a piece of other words, or has only a piece of it
	joined   bool // it is a character that follows the previous need at once
}

// Match is how much of a question a node or an edge meets.
type Match struct {
	// Coverage goes from 0 to 1. It counts words, time and kind, but not meaning.
	Coverage float64
	words    wordSet
	whole    bool // the node holds the question as typed, or is named by it
}

// Reworded returns the match for use with another wording of the question, of whose words it knows nothing.
func (m Match) Reworded() Match { return Match{Coverage: m.Coverage} }

// findNeeds lists the needs of the question's words.
func (s *search) findNeeds() {
	const ofCharacter = 0.5
	places, typed := map[string]wordSet{}, map[string]string{}
	for i, w := range s.words {
		places[w.root] = 1 << i
	}
	tokenize(s.query.Text, func(token string, _ shape) { typed[Fold(token)] = token })
	// neighbour returns the place of the token at i, if it has the shape.
	neighbour := func(i int, of shape) wordSet {
		if i < 0 || i >= len(s.tokens) || s.tokens[i].shape != of {
			return 0
		}
		return places[s.tokens[i].root]
	}
	// "What is going on?" has no other words to look for.
	onlyFraming := s.isOnlyNames() && len(s.subjects) == 0 && !s.saysI
	seen, previous := map[string]bool{}, -1
	for i, t := range s.tokens {
		n := need{spelling: t.text, words: places[t.root], weight: 1, proper: t.proper}
		if spelling, ok := typed[t.text]; ok {
			n.spelling = spelling
		}
		switch first, _ := utf8.DecodeRuneInString(t.text); {
		case t.dates || t.self || (t.intent != 0 && !onlyFraming):
			continue
		case t.shape == unigram && stopsIn(t.text) == 0 && !unicode.Is(unicode.Hiragana, first):
			n.words |= neighbour(i-1, bigram) | neighbour(i+1, bigram)
			n.weight, n.joined = ofCharacter, previous == i-2 && s.tokens[i-1].shape == bigram
			previous = i
		case t.shape != wholeWord || t.stop || seen[t.root]:
			continue
		}
		seen[t.root] = true
		for part := i + 1; n.words == 0 && part < len(s.tokens) && s.tokens[part].shape == wordPart; part++ {
			n.words = neighbour(part, wordPart)
		}
		rarity := s.rarity(1)
		for j, w := range s.words {
			if n.words == 1<<j {
				rarity = min(rarity, w.rarity)
				n.loose = len(w.forms) > 0 && w.forms[0].weight == asInfix
			}
		}
		n.weight *= math.Sqrt(rarity / s.rarity(1)) // a common word is a lesser need, but still one
		s.needs = append(s.needs, n)
	}
}

// neededWords returns the words that meet some need.
func (q *question) neededWords() (words wordSet) {
	for _, n := range q.needs {
		words |= n.words
	}
	return words
}

// meetsWhole reports whether an entry is of a listing, holds a quoted or code-like query as typed, or is named by the query.
func (s *search) meetsWhole(e entry) bool {
	return e.matched && (s.literal == "" || s.matchMode != matchAnyWord || s.matches[e.node].marks&(isNamed|isIdentified) != 0)
}

// coverage returns how much of the question an entry meets, from 0 to 1. A period
// and a kind of fact that are asked for each count as one word.
func (s *search) coverage(e entry) float64 {
	const ofSubstring = 0.5
	switch {
	case s.meetsWhole(e):
		return 1
	case e.matched && e.words == 0 && s.matches[e.node].marks&mayHold != 0 && e.candidate == nil: // "art" in "party"
		return ofSubstring
	}
	var all, met float64
	add := func(weight float64, isMet bool) {
		all += weight
		if isMet {
			met += weight
		}
	}
	for _, n := range s.needs {
		if n.loose {
			add(n.weight/2, false)
			n.weight /= 2
		}
		add(n.weight, e.words&n.words != 0)
	}
	if len(s.periods) > 0 {
		add(1, s.nearness(&s.profiles[e.node]) > 0)
	}
	if s.saysI && len(s.needs) > 0 && s.isAboutSomeoneElse(e.node) {
		add(1, false)
	}
	// A question with words may well be answered by a fact of another kind than it asks for.
	ofKind := e.candidate != nil && e.candidate.ofKind
	switch {
	case ofKind || (s.intents&wantsKind != 0 && len(s.needs) == 0):
		add(1, ofKind)
	case all == 0:
		add(1, e.matched)
	}
	return met / all
}

// Unmatched returns the words of the question that none of some matches holds.
func (r Result) Unmatched(matches []Match) (words []string) {
	var held wordSet
	for _, m := range matches {
		if m.whole {
			return nil
		}
		held |= m.words
	}
	open := false // the last of words may grow by a character
	for _, n := range r.needs {
		switch {
		case held&n.words != 0:
		case open && n.joined:
			words[len(words)-1] += n.spelling
		default:
			words = append(words, n.spelling)
		}
		open = held&n.words == 0
	}
	return words
}
