package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/graph"
)

// A score orders the hits of one search, and says nothing of whether the best is any good.
// A hit's bearing does: it is zero or more if the hit is worth telling to someone who has not asked.
// It is counted in points, of which a word that the memory holds only once earns 1.
const (
	mostForWords = 3
	ofCommonWord = 0.5 // the least that a word earns, if the hit has nearly all of them
	forMeaning   = 8   // times the cosine above that of unrelated sentences
	forSubject   = 2   // the text names the node, or whom the fact is about
	forWhole     = 1   // it meets nearly all of a text of several words
	forKind      = 2
	forPeriod    = 1
	forContext   = 0.7
	forElsewhere = -0.7
	forOwnLife   = 1 // the text says "my" or "we"; as much again if it asks

	// These are taken off.
	byWordsAlone   = 0.6
	withModel      = 1.4
	perLength      = 0.9 // times the logarithm of the number of words, since some of many match by chance
	perSize        = 0.2 // likewise for the number of nodes, unless the hit meets nearly all
	ofPrompt       = 1.2 // a message is no fact; this and the next are waived if the text points to an earlier chat
	ofReply        = 3
	sizeWithNoCost = 400
	nearlyWhole    = 0.7
	// A message that meets less of the text than this loses as much as a reply does, unless it has earned much.
	leastOfMessage = 0.55
)

// unrelatedIfForeign is the cosine that any two texts in a language may reach, if the model knows mostly English.
const unrelatedIfForeign = 0.62

// isNotEnglish goes by a text's stop words and, if it has none, by its letters.
func isNotEnglish(text string, tokens []questionToken) bool {
	var votes languageVotes
	hasEnglish := false
	for _, t := range tokens {
		votes.add(stopsIn(t.text))
		hasEnglish = hasEnglish || stopsIn(t.text)&inEnglish != 0
	}
	isOtherLetter := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	return votes.winner().set() != inEnglish || (!hasEnglish && strings.ContainsFunc(text, isOtherLetter))
}

// baseBearing is the part of the bearing that all hits share.
func (s *search) baseBearing() float64 {
	base := -byWordsAlone
	if s.query.Meaning != nil && !s.isForeign {
		base = -withModel
	}
	base -= perLength * math.Log1p(float64(min(len(s.needs), mostWords)))
	if !s.speaksOfOwnLife() {
		return base
	}
	if s.isQuestion() {
		base += forOwnLife
	}
	return base + forOwnLife
}

// bearing returns what a hit adds to baseBearing.
func (s *search) bearing(e entry, hit Hit) (points float64) {
	for _, n := range s.needs {
		if e.words&n.words != 0 {
			points = min(points+n.points(), mostForWords)
		}
	}
	add := func(applies bool, worth float64) {
		if applies {
			points += worth
		}
	}
	if len(s.needs) >= 2 && hit.Coverage >= nearlyWhole {
		points = max(points, min(ofCommonWord*float64(len(s.needs)), mostForWords)) + forWhole
	} else {
		points -= perSize * math.Log(max(1, float64(s.nodeCount)/sizeWithNoCost))
	}
	marks := s.matches[e.node].marks
	add(s.isAboutSubject(e.node) || marks&(isSubject|isIdentified) != 0, forSubject)
	add(marks&inContext != 0, forContext)
	add(s.prefersProject() && s.isElsewhere(e.node), forElsewhere)
	if c := e.candidate; c != nil {
		add(c.ofKind, forKind)
		add(c.inPeriod, s.periodPoints(&s.profiles[e.node]))
		unrelated := unrelatedToSentence
		if s.isForeign {
			unrelated = unrelatedIfForeign
		}
		add(c.similarity > unrelated, forMeaning*(c.similarity-unrelated))
	}
	if s.ofTalk {
		points -= s.doubtOfMessage(e.node)
		add(hit.Strength() < leastOfMessage && points < mostForWords, -ofReply)
	}
	return points
}

// points returns what a word earns. Two texts share a small number, or a "The" that starts a sentence, by chance.
func (n need) points() float64 {
	const ofSmallNumber = 0.2
	switch {
	case n.loose || stopsIn(Fold(n.spelling)) != 0:
		return 0
	case len(n.spelling) <= 2 && Digits(n.spelling) == n.spelling:
		return ofSmallNumber * n.weight
	}
	return n.weight
}

// periodPoints tells "what happened last week?" from "how are you today?".
func (s *search) periodPoints(p *profile) float64 {
	isSmallTalk := slices.ContainsFunc(s.tokens, func(t questionToken) bool { return t.text == "you" }) && !s.speaksOfOwnLife()
	switch {
	case isSmallTalk:
		return 0
	case len(s.needs) == 0:
		return forKind
	case p.traits&(isEvent|hasDue|hasDone) != 0:
		return forPeriod
	}
	return forPeriod / 2.0
}

// doubtOfMessage returns the points that a message loses. People ask much the same things again
// and again, and neither an old request nor the general advice that it got helps with the new one.
func (s *search) doubtOfMessage(h graph.Handle) float64 {
	const spare = 2 // words
	p := &s.profiles[h]
	switch {
	case p.traits&isPreference != 0 || s.pointsToEarlierChat():
		return 0
	case !s.isByUser(h):
		return ofReply
	case p.traits&asks != 0 || int(p.length) <= bits.OnesCount32(uint32(s.matches[h].words))+spare:
		return ofReply
	}
	return ofPrompt
}

// pointsToEarlierChat is true of "what did you suggest?" and "how did we fix it?".
func (q *question) pointsToEarlierChat() bool {
	saysWe := slices.ContainsFunc(q.tokens, func(t questionToken) bool { return t.ours })
	return q.intents&wantsTalk != 0 || (saysWe && q.intents&saysPast != 0)
}

// speaksOfOwnLife reports whether the text says "I", "my" or "we". "How do I…" and "give me…" do not count.
func (q *question) speaksOfOwnLife() bool {
	for i, t := range q.tokens {
		isHowTo := t.text == "i" && i >= 2 && q.tokens[i-2].text == "how" && q.tokens[i-1].text != "did"
		isGiveMe := t.text == "me" && (i == 0 || q.tokens[i-1].text != "for")
		if (t.self || t.ours) && !isHowTo && !isGiveMe {
			return true
		}
	}
	return q.intents&saysHere != 0
}

// isQuestion reports whether the text is one, with or without its mark.
func (s *search) isQuestion() bool {
	return holdsQuestion(s.literal) || (len(s.tokens) > 0 && questionStarts[s.tokens[0].text])
}
