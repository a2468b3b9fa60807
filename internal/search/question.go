package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/graph"
	"loregraph/internal/period"
)

// questionToken is one token of a query, with what is known of its role.
type questionToken struct {
	text, root string
	shape      shape
	stop       bool
	proper     bool // written like a name
	dates      bool // it is part of a date
	self, ours bool // "I" or "my"; "we" or "our"
	intent     intent
	saysDone   bool
	inPhrase   bool           // it means little alone: it is one of several words that state an intent, or the Ana of "Ana's boss"
	named      []graph.Handle // the nodes that it names, or helps to name
	byRole     bool           // it names them as "I" or "sister" does
}

// question is what a query's text asks for.
type question struct {
	tokens    []questionToken
	words     []questionWord
	needs     []need
	periods   []span
	intents   intent
	saysI     bool // it speaks of the user
	asksWhen  bool
	isPhrased bool   // a sentence rather than key words
	literal   string // the text as a run of characters
}

func (s *search) readQuestion() {
	text := strings.TrimSpace(s.query.Text)
	s.tokens, s.periods = questionTokens(text, s.view.ValidAt.Std().In(s.query.Zone))
	s.literal, s.matchMode = readLiteral(cmp.Or(strings.TrimSpace(plain(text)), s.query.Text), s.tokens)
	if s.matchMode == matchLiteral {
		s.periods = nil
	} else {
		s.findIntents()
	}
	if s.intents&wantsOverdue != 0 {
		s.periods = append(s.periods, span{to: s.view.ValidAt, weight: 1})
	}
	s.findNames()
	if s.matchMode != matchLiteral {
		s.findRoles()
		s.findHere()
	}
	onlyStops := !s.saysI && s.intents&wantsKind == 0 && !slices.ContainsFunc(s.tokens, func(t questionToken) bool { return !t.stop })
	for i, t := range s.tokens {
		s.asksWhen = s.asksWhen || asksWhen(s.tokens[i:])
		s.isPhrased = s.isPhrased || (t.stop && t.shape == wholeWord && !onlyStops)
	}
	s.chooseWords(onlyStops)
	s.findNeeds()
}

// questionTokens cuts a question into tokens, and reads its dates as of now.
func questionTokens(text string, now time.Time) (tokens []questionToken, periods []span) {
	const mostPeriods = 64
	var votes languageVotes
	hasLower := strings.ContainsFunc(text, unicode.IsLower)
	read := func(piece string, isDate bool) {
		tokenize(plain(piece), func(token string, s shape) {
			first, _ := utf8.DecodeRuneInString(token)
			t := questionToken{text: strings.ToLower(token), shape: s, dates: isDate}
			t.root = stem(t.text)
			t.proper = hasLower && len(tokens) > 0 && s == wholeWord && unicode.IsUpper(first) && len(token) > 1
			votes.add(stopsIn(t.text))
			tokens = append(tokens, t)
		})
	}
	done := 0
	for _, mention := range period.Find(text, now) {
		if len(periods) < mostPeriods {
			read(text[done:mention.Start], false)
			read(text[mention.Start:mention.End], true)
			done = mention.End
			periods = append(periods, spansOf(mention)...)
		}
	}
	read(text[done:], false)
	markGrammar(tokens, votes.winner())
	return tokens, periods
}

// markGrammar marks the stop words and the pronouns of a question in a language.
func markGrammar(tokens []questionToken, l language) {
	isBigram := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].shape == bigram }
	for i := range tokens {
		t := &tokens[i]
		t.stop = stopsIn(t.text)&(l.set()|inEnglish) != 0 && !t.proper
		t.self, t.ours = languages[l].self[t.text] && !t.proper, languages[l].ours[t.text]
		t.stop = t.stop || t.self || t.ours
		if t.shape != unigram || (!isBigram(i-1) && !isBigram(i+1)) {
			continue
		}
		switch first, _ := utf8.DecodeRuneInString(t.text); {
		case unicode.Is(unicode.Hangul, first): // a word may be one syllable with a particle after it
			t.stop = isBigram(i-1) || t.stop
		case unicode.Is(unicode.Han, first): // a word of two characters is its bigram
			t.stop = len(tokens) <= 3 || t.stop
		default: // kana are mostly grammar
			t.stop = true
		}
	}
}

// hasPlainWords reports whether the question has more than names, dates and intents.
func (q *question) hasPlainWords() bool {
	return slices.ContainsFunc(q.wholeWords(), func(t *questionToken) bool { return !t.stop && !t.dates && t.intent == 0 && len(t.named) == 0 })
}

// asksForKindOrTime reports whether the question names a period, or a kind of fact such as tasks.
func (q *question) asksForKindOrTime() bool {
	return len(q.periods) > 0 || q.intents&wantsKind != 0
}

// asksOnlyForKindOrTime is true of "what did we do yesterday?" and "what is left to do?".
func (q *question) asksOnlyForKindOrTime() bool { return q.asksForKindOrTime() && len(q.needs) == 0 }

// isOnlyNames is true of "who is Ana?" and "tell me about my sister".
func (q *question) isOnlyNames() bool { return !q.asksForKindOrTime() && !q.hasPlainWords() }

// wholeWords returns the tokens of which names and phrases are made.
func (q *question) wholeWords() (words []*questionToken) {
	for i := range q.tokens {
		if t := &q.tokens[i]; t.shape == wholeWord || t.shape == unigram {
			words = append(words, t)
		}
	}
	return words
}

func joinWords(phrase, word string) string { return strings.TrimPrefix(phrase+" "+word, " ") }

func asksWhen(tokens []questionToken) bool {
	if len(tokens) < 2 {
		return false
	}
	first, second := tokens[0].text, tokens[1].text
	return (first == "when" && auxiliaries[second]) || (first == "how" && second == "long") ||
		((first == "what" || first == "which") && timeUnits[second])
}
