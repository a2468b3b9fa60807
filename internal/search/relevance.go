package search

import (
	"slices"
	"strings"
	"unicode"
)

// judge decides whether the entries are evidence on the question. Shared words
// alone do not show that, since a question seldom uses the words of its answer. The
// best sign against is a name or a topic in the question that no node mentions.
func (s *search) judge(entries []entry) Result {
	const looked, enough, enoughIfAllKnown = 10, 0.5, 0.25
	if len(entries) == 0 {
		return Result{}
	}
	if len(s.exact) > 0 || s.matchMode == matchLiteral || entries[0].words == 0 && entries[0].matched {
		return Result{Coverage: 1, found: true}
	}
	var all, unknown, unknownVerbs, held float64
	for _, w := range s.words {
		all += w.coverageWeight()
		if len(w.forms) == 0 && w.verb {
			unknownVerbs += w.coverageWeight()
		} else if len(w.forms) == 0 {
			unknown += w.coverageWeight()
		}
	}
	entries = entries[:min(len(entries), looked)]
	for _, e := range entries {
		held = max(held, s.covered(e))
	}
	r := Result{Coverage: min(1, held/max(all, 1e-9))}
	missing := s.missing()
	similar, withoutWords := s.closeInMeaning(entries)
	switch {
	case withoutWords: // as in another language, where names are spelled otherwise too
		r.found = true
	case missing&(missingOwner|missingName) != 0: // not found
	case similar:
		r.found = true
	case missing&missingTopic != 0: // not found
	case len(s.subjects) > 0:
		r.found = missing == 0 || slices.ContainsFunc(s.words, func(w questionWord) bool { return !w.names && len(w.forms) > 0 })
	case missing != 0: // not found
	case unknown == 0:
		r.found = held > 0 && held >= enoughIfAllKnown*(all-unknownVerbs)
	default:
		r.found = held > enough*(all-unknownVerbs)
	}
	return r
}

// coverageWeight returns how much a word counts towards Result.Coverage.
func (w questionWord) coverageWeight() float64 {
	const straddling = 0.2 // an unknown bigram mostly spans two words
	switch {
	case len(w.forms) == 0 && (w.dates || vagueWords[w.text]):
		return 0
	case w.shape == bigram && strings.ContainsFunc(w.text, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) && len(w.forms) == 0:
		return 0 // grammar
	case w.shape == bigram && len(w.forms) == 0, w.shape == unigram:
		return straddling * w.rarity
	}
	return w.rarity
}

// covered sums the words that an entry or the facts around it hold, and those that name its subject.
func (s *search) covered(e entry) (sum float64) {
	about := s.isAboutSubject(e.node, &s.profiles[e.node])
	for i, w := range s.words {
		if e.words&(1<<i) != 0 || (w.names && about) {
			sum += w.coverageWeight()
		}
	}
	return sum
}

// closeInMeaning reports whether a model finds one of the entries to say what
// is asked, and whether it does so for one that shares no word with the question.
func (s *search) closeInMeaning(entries []entry) (similar, withoutWords bool) {
	const margin = 0.25
	least := max(unrelated, similarityFloor(s.similar)) + margin
	for _, m := range s.similar {
		if m.Similarity < least {
			break
		}
		if i := slices.IndexFunc(entries, func(e entry) bool { return s.documents[e.node].node.ID == m.ID }); i >= 0 {
			similar = true
			withoutWords = withoutWords || !entries[i].matched
		}
	}
	return similar, withoutWords
}

// gap is a part of a question that no node mentions.
type gap uint8

const (
	missingOwner gap = 1 << iota // Zorblax's colour
	missingName                  // where does Zorblax live
	missingTopic                 // about the zeppelin
	missingThing                 // the zeppelin
)

func (s *search) missing() (gaps gap) {
	unknown := map[string]bool{}
	for _, w := range s.words {
		unknown[w.text] = len(w.forms) == 0 && !w.dates && !w.names && !timeWords[w.text] && !vagueWords[w.text] && w.shape == wholeWord
	}
	isKnown := func(t questionToken) bool { return !unknown[t.text] }
	// run returns the tokens from i on that pass.
	run := func(i int, passes func(questionToken) bool) []questionToken {
		end := i
		for end < len(s.tokens) && passes(s.tokens[end]) {
			end++
		}
		return s.tokens[i:end]
	}
	for i, t := range s.tokens {
		if unknown[t.text] && i+1 < len(s.tokens) && s.tokens[i+1].text == "s" {
			gaps |= missingOwner
		}
		if t.proper && !s.tokens[i-1].proper && !slices.ContainsFunc(run(i, func(t questionToken) bool { return t.proper }), isKnown) {
			gaps |= missingName
		}
		if !determiners[t.text] && t.text != "about" {
			continue
		}
		start := i + 1 + len(run(i+1, func(t questionToken) bool { return determiners[t.text] }))
		if phrase := run(start, func(t questionToken) bool { return !t.stop }); len(phrase) > 0 && !slices.ContainsFunc(phrase, isKnown) {
			gaps |= missingThing
			if t.text == "about" {
				gaps |= missingTopic
			}
		}
	}
	return gaps
}
