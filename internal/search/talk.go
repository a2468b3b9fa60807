package search

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"loregraph/internal/graph"
)

// NewTalkIndex indexes the chats and the messages of g.
func NewTalkIndex(g *graph.Graph) *Index { return newIndex(g, true) }

// replyLengthRatio is about how many times longer a reply is than a prompt. A reply's
// length is divided by it, so that BM25 compares each message with others of its role.
const replyLengthRatio = 8

// describeMessage notes a message's chat and role. The chat serves as its session.
func describeMessage(g *graph.Graph, d *document, p *profile) {
	if chat := g.ChatOf(d.node); chat != nil {
		d.session = chat.ID
		p.storedIn, _ = g.Handle(chat.ID)
	}
	if d.node.Text("role") == graph.RoleUser {
		p.traits |= saidByUser | traitOfPrompt(d.node.Text("text"))
	} else {
		p.length = p.length/replyLengthRatio + 1
	}
}

// traitOfPrompt returns isPreference if one of a prompt's first sentences starts as "Always use tabs" does.
func traitOfPrompt(text string) traits {
	const farthest, opening = 1000, 60 // bytes
	for _, sentence := range sentences(text[:min(len(text), farthest)], farthest) {
		start := nameKey(sentence[:min(len(sentence), opening)])
		for _, phrase := range wordLists().standing {
			if rest, ok := strings.CutPrefix(start, phrase); ok && strings.HasPrefix(rest, " ") {
				return isPreference
			}
		}
	}
	return 0
}

// speakerShare is how much of the boost for its speaker a message gets. The user's words
// count more than the assistant's, unless those are asked for, and most where they set a rule.
func (s *search) speakerShare(p *profile) float64 {
	switch {
	case p.traits&saidByUser == 0 || s.intents&wantsReply != 0:
		return 0
	case p.traits&isPreference != 0:
		return 1
	}
	return 0.5
}

// compareInSession orders the facts of a session as they were stored, and the messages of a chat as they were said.
func (x *Index) compareInSession(a, b graph.Handle) int {
	if x.ofTalk && x.profiles[a].start != x.profiles[b].start {
		return cmp.Compare(x.profiles[a].start, x.profiles[b].start)
	}
	return x.compareStored(a, b)
}

func (x *Index) isByUser(h graph.Handle) bool { return x.profiles[h].traits&saidByUser != 0 }

// markChatsWithin marks a chat, or those held in a project or in a part of it, with their messages.
func (s *search) markChatsWithin(id string) {
	within, _ := s.view.Handle(id)
	for chatID, messages := range s.sessions {
		chat, _ := s.view.Handle(chatID)
		if chat == within || slices.ContainsFunc(s.containers(chat), func(h graph.Handle) bool { return s.isPartOf(h, within, 0) }) {
			s.mark(chat, isWithin)
			for _, h := range messages {
				s.mark(h, isWithin)
			}
		}
	}
}

// addTalk gathers the evidence for messages.
func (p *pool) addTalk() {
	p.addPeriods()
	p.addMeaning()
	p.addNearby()
	p.addExchanges()
}

// addNearby reads where in a message the question's words stand. Neighbours in the question count
// again if they are near each other here. A long message meets only the words of its best stretch.
func (p *pool) addNearby() {
	const near, stretch, mostTokens = 3, 90, 20_000
	terms := p.termsOfWords()
	for i := range p.candidates {
		c := &p.candidates[i]
		if bits.OnesCount32(uint32(c.held)) < 2 {
			continue
		}
		var last [mostWords]int // where each word was last seen, counted from 1
		var paired, best wordSet
		tokens := p.documents[c.node].tokens
		for at, t := range tokens[:min(len(tokens), mostTokens)] {
			word := terms.wordOf(p.entries[t.word()].term)
			if word < 0 {
				continue
			}
			last[word] = at + 1
			if word > 0 && last[word-1] > 0 && last[word]-last[word-1] <= near {
				paired |= 1 << word
			}
			var together wordSet
			for other := range p.words {
				if last[other] > 0 && last[word]-last[other] < stretch {
					together |= 1 << other
				}
			}
			if together&^best != 0 && p.weightOf(together) > p.weightOf(best) {
				best = together
			}
		}
		c.evidence[byNearby] = p.weights[byNearby] * (p.weightOf(paired) + p.weightOf(paired>>1))
		c.words = best & c.held
	}
}

// addExchanges lets a prompt and its reply lend each other their evidence. The
// reply often has the words that the prompt only hints at, and the reverse.
func (p *pool) addExchanges() {
	const toPrompt, toReply = 0.7, 0.45
	const toPromptWithNoWord = 0.4 // so that even with the boost for the user's words it follows the reply that has them
	if p.weights[byExchange] == 0 {
		return
	}
	for _, from := range slices.Clone(p.candidates) {
		other := p.otherHalf(from.node)
		if other == noNode || !p.admits(other) {
			continue
		}
		c, share := p.candidateFor(other), toPrompt
		if p.isByUser(from.node) {
			share = toReply
			c.answers = c.answers || from.held != 0 || from.answers
			c.words |= from.words // "Use 5433." answers "Which port has the test database?"
		} else if c.held == 0 {
			share = toPromptWithNoWord
		}
		c.evidence[byExchange] = p.weights[byExchange] * share * from.evidence.sum()
	}
}

// otherHalf returns the reply to a prompt, or the prompt of a reply, or noNode.
func (s *search) otherHalf(h graph.Handle) graph.Handle {
	if s.sessionOf(h) == "" {
		return noNode
	}
	before, after := s.around(h)
	other := before[0]
	if s.isByUser(h) {
		other = after[0]
	}
	if other == noNode || s.isByUser(other) == s.isByUser(h) {
		return noNode
	}
	return other
}

// isEcho reports whether a message only asks what the question asks. The question
// itself is mostly such a message, since a hook has stored it a moment ago.
func (s *search) isEcho(e entry) bool {
	const spare = 2 // words
	p := &s.profiles[e.node]
	own := bits.OnesCount32(uint32(s.matches[e.node].words))
	return p.traits&saidByUser != 0 && s.matchMode == matchAnyWord && int(p.length) <= own+spare &&
		(p.traits&asks != 0 || (s.isPhrased && Fold(s.documents[e.node].node.Text("text")) == s.literal))
}

// listChats answers a question that has no topic with one message of each chat, newest first: the last
// reply for "where did we leave off?", and else the first prompt in the period that is asked about.
func (s *search) listChats() []entry {
	const leastWords = 2 // "hi" and "go on" say nothing of a chat
	if s.intents&wantsKind&^(wantsLatest|wantsFinished) != 0 {
		return nil // tasks and events are facts
	}
	isInPeriod := func(h graph.Handle) bool { return len(s.periods) == 0 || s.inPeriods(&s.profiles[h]) == 1 }
	best := graph.NewTop(s.hitsWanted, s.compareEntries)
	for _, messages := range s.sessions {
		inOrder := slices.All(messages)
		if s.intents&wantsLatest != 0 {
			inOrder = slices.Backward(messages)
		}
		for _, h := range inOrder {
			p := &s.profiles[h]
			fits := s.isByUser(h) && p.length >= leastWords
			if s.intents&wantsLatest != 0 {
				fits = !s.isByUser(h)
			}
			if fits && isInPeriod(h) && s.admits(h) {
				e := entry{node: h, matched: true, score: s.freshness(p), candidate: &candidate{ofKind: true}}
				if !s.prefersProject() || !s.isElsewhere(h) {
					e.score++
				}
				best.Add(e)
				break
			}
		}
	}
	return best.Sorted()
}
