package search

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// intent is a kind of fact that a question asks for. "What's left to do?" shares
// no word with its answers. wordlists/intents.txt has the phrases.
type intent uint16

const (
	wantsTasks    intent = 1 << iota // open tasks
	wantsOverdue                     // open tasks that were due by now
	wantsFinished                    // finished tasks
	wantsLatest                      // where the last chat stopped
	wantsComing                      // upcoming events
	wantsEarlier                     // values that were replaced
	saysHere                         // the caller's project
	wantsTalk                        // what was said in a chat
	wantsReply                       // what the assistant said
	framing                          // nothing: the phrase only frames the question

	// These count only in pairs. Alone, they are words like any other.
	saysBefore
	saysPast
	saysDone
	saysNot
)

const (
	wantsKind   = wantsTasks | wantsFinished | wantsLatest | wantsComing
	onlyInPairs = saysBefore | saysPast | saysDone | saysNot
)

var intentNames = map[string]intent{
	"tasks": wantsTasks, "overdue": wantsTasks | wantsOverdue, "finished": wantsFinished, "latest": wantsLatest, "coming": wantsComing,
	"earlier": wantsEarlier, "here": saysHere, "talk": wantsTalk, "reply": wantsTalk | wantsReply,
	"framing": framing, "before": saysBefore, "past": saysPast, "done": saysDone, "not": saysNot,
}

// findIntents marks the phrases that state an intent. The longest phrase wins.
func (q *question) findIntents() {
	intents := wordLists().intents
	words := q.wholeWords()
	for i := 0; i < len(words); {
		var found intent
		key, span := "", 1
		for n, w := range words[i:min(i+longestPhrase, len(words))] {
			key = joinWords(key, singular(w.text))
			if stated := intents[key]; stated != 0 && !w.dates && (n > 0 || !w.proper) {
				found, span = stated, n+1
			}
		}
		for _, w := range words[i : i+span] {
			w.intent, w.inPhrase = found&^onlyInPairs, span > 1
			w.saysDone = found&saysDone != 0
		}
		q.intents |= found
		if isNegation(words[i].text) {
			q.intents |= saysNot
		}
		i += span
	}
	if q.intents&saysNot != 0 && q.intents&(saysDone|wantsFinished) != 0 {
		q.intents = q.intents&^wantsFinished | wantsTasks
		for _, w := range words {
			if w.saysDone {
				w.intent = wantsTasks
			}
		}
	}
}

// asksForEarlier reports whether the question asks, or may ask, for a value that was replaced.
func (q *question) asksForEarlier() bool {
	return q.intents&wantsEarlier != 0 || q.intents&(saysBefore|saysPast) == saysBefore|saysPast
}

// isOfKind reports whether a node is such a task or event as the question asks for.
func (s *search) isOfKind(p *profile) bool {
	switch {
	case p.traits&isTask != 0 && s.isDone(p):
		return s.intents&wantsFinished != 0
	case p.traits&isTask != 0:
		return s.intents&wantsTasks != 0
	case p.traits&isEvent != 0:
		return s.intents&wantsComing != 0 && s.fallsIn(p, s.view.ValidAt, forever)
	}
	return false
}

func (s *search) isDone(p *profile) bool {
	return p.traits&hasDone != 0 && p.end <= s.view.ValidAt
}

// addKinds adds the tasks or events that the question asks for.
func (p *pool) addKinds() {
	if p.weights[byKind] == 0 || p.intents&(wantsTasks|wantsFinished|wantsComing) == 0 {
		return
	}
	count := p.addBest(0, func(n *profile) float64 {
		if p.isOfKind(n) {
			return 1
		}
		return 0
	})
	for i := range p.candidates {
		c := &p.candidates[i]
		if p.isOfKind(&p.profiles[c.node]) {
			c.evidence[byKind] = p.weights[byKind] * p.rarity(count)
			c.ofKind = true
		}
	}
}

// addLatest adds the newest facts, those of the context first. If the question has
// a topic, they must be on it. The newer, the more a fact gets.
func (p *pool) addLatest() {
	const most, ofNewest, halfPlace = 10, 0.7, 3
	if p.weights[byKind] == 0 || p.intents&wantsLatest == 0 {
		return
	}
	topic := p.neededWords()
	onTopic := lists.Filter(p.candidates, func(c candidate) bool { return c.held&topic != 0 })
	nodes := slices.Values(lists.Map(onTopic, func(c candidate) graph.Handle { return c.node }))
	if len(onTopic) == 0 {
		nodes = p.allNodes
	}
	elsewhere := func(h graph.Handle) mark { return ^p.matches[h].marks & inContext }
	newest := graph.NewTop(most, func(a, b graph.Handle) int {
		return cmp.Or(cmp.Compare(elsewhere(a), elsewhere(b)), cmp.Compare(p.profiles[b].start, p.profiles[a].start), p.compareStored(b, a))
	})
	for h := range nodes {
		if p.profiles[h].traits&isFact != 0 && p.profiles[h].start <= p.view.ValidAt && newest.Wants(h) && p.admits(h) {
			newest.Add(h)
		}
	}
	for place, h := range newest.Sorted() {
		c := p.candidateFor(h)
		c.evidence[byKind] += ofNewest * p.weights[byKind] * p.rarity(most) * halfPlace / float64(halfPlace+place)
		c.ofKind = true
	}
}
