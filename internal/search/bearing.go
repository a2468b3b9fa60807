package search

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// A score orders the hits of one search, and says nothing of whether the best is any good. A hit's
// bearing does: it is zero or more if the hit is worth telling to someone who has not asked. It is
// counted in points, and a word that the memory holds only once earns 1. For example, with no model,
// "add a retry to the webhook" starts at -0.6 - 0.9 × ln(1+3) = -1.85. A fact with its last two words reaches 0.15.
const (
	mostWordPoints   = 3
	commonWordPoints = 0.5 // the least that a word earns, if the hit has nearly all of them
	meaningBonus     = 8   // times the cosine above that of unrelated sentences
	subjectBonus     = 2   // the text names the node, or whom the fact is about
	wholeBonus       = 1   // the hit meets nearly all of a text of several words
	kindBonus        = 2
	periodBonus      = 1
	contextBonus     = 0.7
	ownLifeBonus     = 1 // the text says "my" or "we"; as much again if it asks

	startPoints      = -0.6
	modelPenalty     = 0.55 // with a model, most hits earn something by meaning
	lengthPenalty    = 0.9  // times the logarithm of the number of words, since some of many match by chance
	sizePenalty      = 0.2  // likewise for the number of nodes over nodesWithNoPenalty, unless the hit meets nearly all
	steeringPenalty  = 1    // for a text such as "go on" or "shorter"
	elsewherePenalty = 0.7
	statementPenalty = 1.2 // for what the user has stated in a chat
	messagePenalty   = 3   // for any other message
	weakPenalty      = 3   // for a hit that meets too little

	leastMatchPoints   = 0.6
	nodesWithNoPenalty = 400
	fewWords           = 4
	nearlyWhole        = 0.7 // of the text
)

// unrelatedIfForeign is the cosine that any two texts in a language may reach, if the model knows mostly English.
const unrelatedIfForeign = 0.62

// unrelatedIfMessage is the cosine that two prompts may reach by their manner alone.
const unrelatedIfMessage = 0.4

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

// setBearings gives each hit its Bearing. The hits were made from the entries.
func (s *search) setBearings(hits []Hit, entries []entry) {
	base, isForeign := s.baseBearing(), isNotEnglish(s.query.Text, s.tokens)
	for i, e := range entries {
		hits[i].Bearing = base + s.bearing(e, hits[i], isForeign)
	}
}

// baseBearing is the part of the bearing that all hits share.
func (s *search) baseBearing() float64 {
	base := startPoints - lengthPenalty*math.Log1p(float64(min(len(s.needs), mostWords)))
	switch isOwn, asks := s.speaksOfOwnLife(), s.isQuestion(); {
	case !asks && s.isOnlyPleasantries():
		return math.Inf(-1)
	case isOwn && asks:
		return base + 2*ownLifeBonus
	case isOwn:
		return base + ownLifeBonus
	case !asks && len(s.needs) <= 1 && !s.asksForKindOrTime():
		return base - steeringPenalty
	}
	return base
}

// bearing returns what a hit adds to baseBearing.
func (s *search) bearing(e entry, hit Hit, isForeign bool) float64 {
	points := s.matchPoints(e, hit, isForeign)
	isWeak := points < leastMatchPoints && len(s.needs) > 0
	add := func(applies bool, worth float64) {
		if applies {
			points += worth
		}
	}
	add(s.query.Meaning != nil && !isForeign, -modelPenalty)
	add(!s.meetsNearlyAll(hit), -sizePenalty*math.Log(max(1, float64(s.nodeCount)/nodesWithNoPenalty)))
	add(s.matches[e.node].marks&inContext != 0 || (s.ofTalk && s.isHeldHere(e.node)), contextBonus)
	add(hit.Elsewhere, -elsewherePenalty)
	if s.ofTalk {
		points -= s.penaltyOfMessage(e.node, hit)
		isWeak = s.meetsTooLittle(e.node, hit, points)
	}
	add(isWeak, -weakPenalty)
	return points
}

// matchPoints returns what a hit earns by its words, meaning, subject, kind and time.
func (s *search) matchPoints(e entry, hit Hit, isForeign bool) (points float64) {
	for _, n := range s.needs {
		if e.words&n.words != 0 {
			points = min(points+n.points(), mostWordPoints)
		}
	}
	if s.meetsNearlyAll(hit) {
		points = max(points, min(commonWordPoints*float64(len(s.needs)), mostWordPoints)) + wholeBonus
	}
	if s.isAboutSubject(e.node) || s.matches[e.node].marks&(isSubject|isIdentified) != 0 {
		points += s.subjectPoints()
	}
	c, p := e.candidate, &s.profiles[e.node]
	if c == nil {
		return points
	}
	// The newest facts may be on anything, and the briefing has told where the last chat stopped.
	isMerelyNew := s.intents&wantsKind == wantsLatest && len(s.needs) == 0 && p.traits&(isFact|isHandoff) == isFact
	if c.ofKind && !isMerelyNew {
		points += kindBonus * min(1, fewWords/float64(max(1, len(s.needs)))) // in a long text, "coming up" is mostly an aside
	}
	if c.inPeriod {
		points += s.periodPoints(p)
	}
	unrelated := unrelatedToSentence
	if isForeign {
		unrelated = unrelatedIfForeign
	}
	if s.ofTalk {
		unrelated = max(unrelated, unrelatedIfMessage)
	}
	return points + meaningBonus*max(0, c.similarity-unrelated)
}

// points returns what a word earns. Two texts share a small number, or a "The" that
// starts a sentence, by chance. They don't share a name such as TestRollover so.
func (n need) points() float64 {
	const ofSmallNumber, ofName, ofIdentifier, shortestIdentifier = 0.2, 1.5, 2.5, 8
	first, size := utf8.DecodeRuneInString(n.spelling)
	switch rest := n.spelling[size:]; {
	case n.loose || stopsIn(Fold(n.spelling)) != 0:
		return 0
	case n.isSmallNumber():
		return ofSmallNumber * n.weight
	case len(n.spelling) >= shortestIdentifier && (strings.ContainsFunc(rest, unicode.IsUpper) || strings.Contains(rest, "_")):
		return ofIdentifier * n.weight
	case n.proper && unicode.IsUpper(first):
		return ofName * n.weight
	}
	return n.weight
}

func (n need) isSmallNumber() bool { return len(n.spelling) <= 2 && Digits(n.spelling) == n.spelling }

// subjectPoints are fewer for a name that may be an ordinary word, as in "mark this function as deprecated".
func (s *search) subjectPoints() float64 {
	isSure := slices.ContainsFunc(s.tokens, func(t questionToken) bool { return len(t.named) > 0 && !t.self && (t.proper || t.byRole) })
	if isSure || len(s.needs) <= 2 {
		return subjectBonus
	}
	return subjectBonus / 2
}

// periodPoints tells "what happened last week?" from "how are you today?".
func (s *search) periodPoints(p *profile) float64 {
	isSmallTalk := slices.ContainsFunc(s.tokens, func(t questionToken) bool { return t.text == "you" }) && !s.speaksOfOwnLife()
	switch {
	case isSmallTalk:
		return 0
	case len(s.needs) == 0:
		return kindBonus
	case p.traits&(isEvent|hasDue|hasDone) != 0:
		return periodBonus
	}
	return periodBonus / 2.0
}

// penaltyOfMessage returns the points that a message loses for being no fact. People ask much the same things
// again and again, and neither an old request nor the general advice that it got helps with the new one.
func (s *search) penaltyOfMessage(h graph.Handle, hit Hit) float64 {
	p := &s.profiles[h]
	switch {
	case p.traits&isPreference != 0 || s.pointsToEarlierChat():
		return 0
	case !s.isQuestion() && (!s.isByUser(h) || p.traits&isOrder != 0):
		return 2 * messagePenalty // "fix the tests" must not be told that they all passed last week
	case !s.isStatedByUser(h) || s.saysNoMore(h):
		return messagePenalty
	case s.isQuestion() && s.meetsNearlyAll(hit):
		return 0
	}
	return statementPenalty
}

// meetsTooLittle reports whether a message may match by chance. In a project, one from
// outside must meet nearly all by its words: a private chat must not turn up at work for a word or two.
func (s *search) meetsTooLittle(h graph.Handle, hit Hit, points float64) bool {
	const leastStrength = 0.55
	if s.prefersProject() && !s.isHeldHere(h) && !s.pointsToEarlierChat() {
		return hit.Coverage < nearlyWhole
	}
	return hit.Strength() < leastStrength && points < mostWordPoints
}

func (s *search) meetsNearlyAll(hit Hit) bool {
	return hit.Coverage >= nearlyWhole && len(s.needs)-len(lists.Filter(s.needs, need.isSmallNumber)) >= 2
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

func (q *question) isOnlyPleasantries() bool {
	saysMore := slices.ContainsFunc(q.needs, func(n need) bool { return !pleasantries[Fold(n.spelling)] })
	return len(q.needs) > 0 && !saysMore
}

// isQuestion reports whether the text is one, with or without its mark.
func (s *search) isQuestion() bool {
	return holdsQuestion(s.literal) || (len(s.tokens) > 0 && questionStarts[s.tokens[0].text])
}
