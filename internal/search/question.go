package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostWords is how many of a question's words count: one bit each of a wordSet.
const mostWords = 32

// wordSet holds places in question.words.
type wordSet uint32

// questionToken is one token of a query, with what is known of its role.
type questionToken struct {
	text   string
	shape  shape
	stop   bool
	proper bool // written like a name
	verb   bool // stands where a verb would
	dates  bool // it is part of a date
	names  bool // it is part of a subject's name
	links  int  // how many edges reach that subject
}

// form is one term that a word of the question may match.
type form struct {
	term   termID
	weight float64 // 1 for the word itself, less for a guess
}

// questionWord is a word that counts.
type questionWord struct {
	questionToken
	forms  []form // best first; none if the memory has nothing like it
	rarity float64
	weight float64
}

// question is what a query's text asks for.
type question struct {
	tokens    []questionToken
	words     []questionWord
	periods   []period
	asksWhen  bool
	isPhrased bool   // a sentence rather than key words
	literal   string // the text as a run of characters
}

func (s *search) readQuestion() {
	text := strings.TrimSpace(plain(s.query.Text))
	s.tokens = questionTokens(text)
	s.literal, s.matchMode = readLiteral(cmp.Or(text, s.query.Text), len(s.tokens) > 0)
	s.periods = findPeriods(s.tokens, s.view.ValidAt.Std())
	s.findSubjects(s.tokens)
	onlyStops := !slices.ContainsFunc(s.tokens, func(t questionToken) bool { return !t.stop })
	seen := map[string]bool{}
	guesses, split := 0, false
	for i, t := range s.tokens {
		s.asksWhen = s.asksWhen || asksWhen(s.tokens[i:])
		s.isPhrased = s.isPhrased || (t.stop && t.shape == wholeWord && !onlyStops)
		hasParts := t.shape == wholeWord && i+1 < len(s.tokens) && s.tokens[i+1].shape == wordPart
		split = split && t.shape == wordPart
		root := stem(t.text)
		if (t.stop && !onlyStops) || (t.shape == wordPart && !split) || seen[root] {
			continue
		}
		w := questionWord{questionToken: t, forms: s.forms(t.text, root)}
		if len(w.forms) == 0 && guesses < mostGuesses && t.shape <= wordPart && !t.dates {
			w.forms = s.guess(t, hasParts)
			guesses++
		}
		// An identifier is matched by its parts only if nothing holds it whole.
		if hasParts && len(w.forms) == 0 {
			split = true
			continue
		}
		seen[root] = true
		s.words = append(s.words, s.weigh(w))
	}
	if len(s.words) > mostWords {
		slices.SortStableFunc(s.words, func(a, b questionWord) int {
			return cmp.Or(cmp.Compare(min(len(b.forms), 1), min(len(a.forms), 1)), cmp.Compare(b.weight, a.weight))
		})
		s.words = s.words[:mostWords]
	}
}

func questionTokens(text string) []questionToken {
	var tokens []questionToken
	var votes languageVotes
	hasLower := strings.ContainsFunc(text, unicode.IsLower)
	tokenize(text, func(token string, s shape) {
		first, _ := utf8.DecodeRuneInString(token)
		t := questionToken{text: strings.ToLower(token), shape: s}
		t.proper = hasLower && len(tokens) > 0 && s == wholeWord && unicode.IsUpper(first) && len(token) > 1
		t.verb = len(tokens) > 0 && !t.proper && (beforeVerb[tokens[len(tokens)-1].text] || tokens[len(tokens)-1].proper)
		votes.add(stopsIn(t.text))
		tokens = append(tokens, t)
	})
	stops := votes.winner().set() | inEnglish
	for i := range tokens {
		t := &tokens[i]
		t.stop = stopsIn(t.text)&stops != 0 && !t.proper
		if t.shape == unigram {
			// Kana are mostly grammar, and a word of two characters is its bigram.
			paired := (i > 0 && tokens[i-1].shape == bigram) || (i+1 < len(tokens) && tokens[i+1].shape == bigram)
			first, _ := utf8.DecodeRuneInString(t.text)
			t.stop = paired && (len(tokens) <= 3 || !unicode.In(first, unicode.Han, unicode.Hangul))
		}
	}
	return tokens
}

// weightOf sums the weights of some of the words.
func (q *question) weightOf(set wordSet) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += q.words[bits.TrailingZeros32(uint32(set))].weight
	}
	return sum
}

func asksWhen(tokens []questionToken) bool {
	if len(tokens) < 2 {
		return false
	}
	first, second := tokens[0].text, tokens[1].text
	return (first == "when" && auxiliaries[second]) || (first == "how" && second == "long") ||
		((first == "what" || first == "which") && timeUnits[second])
}

// forms returns the terms of a word: its stem, and its stem in each other
// language that the memory holds.
func (s *search) forms(text, root string) []form {
	var forms []form
	if term, ok := s.term(root); ok {
		forms = append(forms, form{term, 1})
	}
	for l, spec := range languages {
		if spec.stemmer != nil && s.inLanguage[l] > 0 {
			if id, ok := s.spellings.find(language(l).key(text)); ok && s.entries[id].uses > 0 {
				forms = append(forms, form{s.entries[id].term, 0.9})
			}
		}
	}
	return forms
}

// weigh gives a word its inverse document frequency. The weight is lower where something
// else covers the word: the subject signal a name, the date signal a day, a bigram its characters.
func (s *search) weigh(w questionWord) questionWord {
	const aside = 0.3
	holders := 0
	for _, f := range w.forms {
		holders = max(holders, len(s.postings[f.term]))
	}
	w.rarity = math.Log(1 + (float64(s.nodeCount-holders)+0.5)/(float64(holders)+0.5))
	w.weight = w.rarity
	linked := w.names && w.links >= holders && s.weights[bySubject] > 0
	if linked || w.shape == unigram || (w.dates && ordinal(w.text) != 0) {
		w.weight *= aside
	}
	return w
}
