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
	if p.length < 2 { // words other than stop words
		p.traits |= isBrief
	}
	if d.node.Text("role") == graph.RoleUser {
		p.traits |= saidByUser | traitOfPrompt(d.node.Text("text"))
	} else {
		p.length = p.length/replyLengthRatio + 1
	}
}

// traitOfPrompt returns isPreference if one of a prompt's first sentences starts as "Always use tabs" does,
// and else isOrder if the prompt is one.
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
	if first, _, _ := strings.Cut(nameKey(text[:min(len(text), opening)]), " "); orderStarts[first] {
		return isOrder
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
func (s *search) isEcho(h graph.Handle) bool {
	return s.isByUser(h) && s.matchMode == matchAnyWord && s.saysNoMore(h) &&
		(s.profiles[h].traits&asks != 0 || (s.isPhrased && Fold(s.documents[h].node.Text("text")) == s.literal))
}

// saysNoMore reports whether a prompt has hardly a word that the question lacks. A number counts as more.
func (s *search) saysNoMore(h graph.Handle) bool {
	const spare = 2
	if int(s.profiles[h].length) > bits.OnesCount32(uint32(s.matches[h].words))+spare {
		return false
	}
	return strings.Contains(Digits(s.literal), Digits(s.documents[h].node.Text("text")))
}

// isStatedByUser reports whether a message is a prompt that asks nothing.
func (x *Index) isStatedByUser(h graph.Handle) bool {
	return x.profiles[h].traits&(saidByUser|asks) == saidByUser
}

// isHeldHere reports whether a message's chat was held in the caller's project.
func (s *search) isHeldHere(h graph.Handle) bool {
	return len(s.current) > 0 && len(s.projectsOf(h)) > 0 && s.otherProject(h, s.current) == noNode
}

// describeMessageHit notes what a reader of a message needs beside it. A question alone would
// mislead: "I lean to MySQL; which is better?" may have been answered with "PostgreSQL".
func (s *search) describeMessageHit(hit *Hit, h graph.Handle) {
	hit.Stated = s.isStatedByUser(h)
	if !s.isByUser(h) || hit.Stated {
		return
	}
	if reply := s.otherHalf(h); reply != noNode && s.admits(reply) {
		hit.Reply = &Hit{Node: s.documents[reply].node, Matched: true, Project: hit.Project, passages: hit.passages}
	}
}

// listChats answers a question that has no topic with one message of each chat, newest first: the last
// reply for "where did we leave off?", and else the first prompt in the period that is asked about.
func (s *search) listChats() []entry {
	const mostLatest = 2
	if s.intents&wantsKind&^(wantsLatest|wantsFinished) != 0 {
		return nil // tasks and events are facts
	}
	most, latest := s.hitsWanted, s.intents&wantsLatest != 0
	if latest {
		most = mostLatest
	}
	best := graph.NewTop(most, s.compareEntries)
	for _, messages := range s.sessions {
		isHere := !s.prefersProject() || s.isHeldHere(messages[0])
		h := s.standsFor(messages, latest)
		if h == noNode || (latest && !isHere) {
			continue
		}
		e := entry{node: h, matched: true, score: s.freshness(&s.profiles[h]), candidate: &candidate{ofKind: true}}
		if isHere {
			e.score++
		}
		best.Add(e)
	}
	return best.Sorted()
}

// standsFor returns a chat's last reply or its first prompt, or noNode. "Hi" and "You're welcome!" tell nothing of a chat.
func (s *search) standsFor(messages []graph.Handle, last bool) graph.Handle {
	inOrder := slices.All(messages)
	if last {
		inOrder = slices.Backward(messages)
	}
	for _, h := range inOrder {
		p := &s.profiles[h]
		if s.isByUser(h) != last && p.traits&isBrief == 0 && (len(s.periods) == 0 || s.inPeriods(p) == 1) && s.admits(h) {
			return h
		}
	}
	return noNode
}
