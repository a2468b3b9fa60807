package chat

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// pairing finds which messages of a transcript are stored already. Each
// stored message stands for at most one, so "yes" said three times stays three.
type pairing struct {
	messages []*incoming
	stored   []*candidate
}

// candidate is a stored message.
type candidate struct {
	*graph.Node
	words words
	// index is that of the transcript's message that it has proved to be, or -1.
	index int
}

// pair sets the node of each message that the chat has. It goes from the surest evidence to the weakest.
func (s *storer) pair(messages []*incoming) {
	if len(messages) == 0 {
		return
	}
	p := pairing{messages, lists.Map(s.messages, func(n *graph.Node) *candidate { return &candidate{n, wordsOf(n), -1} })}
	isDated := slices.ContainsFunc(messages, func(m *incoming) bool { return s.isDated(m.Message) })
	isLaterPart := isDated && !p.startsAlike()
	start := messages[0].time.Add(-skew)
	hasIDs := p.byID()
	p.stored = slices.DeleteFunc(p.stored, func(c *candidate) bool {
		// Equal words do not make these the same. A "yes" stored with the id "m1" is not the transcript's "yes"
		// with the id "m3". Nor is a "yes" from Monday's file the one in a file that starts on Tuesday.
		hasOtherID := hasIDs && !strings.HasPrefix(c.ID, messagePrefix)
		return c.index < 0 && (hasOtherID || (isLaterPart && c.ValidFrom < start && capturedAt(c.Node) == 0))
	})
	places := map[words][]int{}
	for i, m := range messages {
		if m.isNew() {
			places[m.words] = append(places[m.words], i)
		}
	}
	if isDated {
		p.byWordsAndTime(places)
		p.byLikeness(p.nearest)
	}
	p.byWords(places)
	p.byLikeness(p.byPlace)
}

func (p pairing) join(c *candidate, index int) {
	c.index = index
	p.messages[index].node = c.Node
}

// startsAlike reports whether the transcript begins as the stored chat does.
func (p pairing) startsAlike() bool {
	const enough = 3
	for i := range min(enough, len(p.stored), len(p.messages)) {
		if !p.stored[i].words.same(p.messages[i].words) {
			return false
		}
	}
	return true
}

// byID pairs the messages that have their source's id, whatever their text is now. It reports whether any message has an id.
func (p pairing) byID() (hasIDs bool) {
	stored := map[string]*candidate{}
	for _, c := range p.stored {
		stored[c.ID] = c
	}
	seen := map[string]*incoming{}
	for i, m := range p.messages {
		switch first := seen[m.ID]; {
		case m.ID == "":
		case first != nil:
			m.repeated = first.words == m.words && first.At == m.At // the same line twice
		default:
			seen[m.ID] = m
			if c := stored[m.ID]; c != nil {
				p.join(c, i)
			}
		}
	}
	return len(seen) > 0
}

// byWordsAndTime pairs messages with the same words at about the same time. places has the indexes of each wording.
func (p pairing) byWordsAndTime(places map[words][]int) {
	groups := map[words][]*candidate{}
	for _, c := range p.stored {
		if c.index < 0 {
			groups[c.words] = append(groups[c.words], c)
		}
	}
	for w, group := range groups {
		indexes := places[w]
		timeOf := func(i int) moment.Time { return p.messages[indexes[i]].time }
		// Giving each the earliest that fits makes the most pairs.
		chosen := make([]int, len(group))
		next := 0
		for i, c := range group {
			for next < len(indexes) && timeOf(next) < c.ValidFrom.Add(-skew) {
				next++
			}
			chosen[i] = -1
			if next < len(indexes) && timeOf(next) <= c.ValidFrom.Add(skew) {
				chosen[i] = next
				next++
			}
		}
		// Then each moves on to a nearer one, as far as the later pairs leave room.
		end := len(indexes)
		for i, c := range slices.Backward(group) {
			if chosen[i] < 0 {
				continue
			}
			for chosen[i]+1 < end && apart(timeOf(chosen[i]+1), c.ValidFrom) < apart(timeOf(chosen[i]), c.ValidFrom) {
				chosen[i]++
			}
			end = chosen[i]
			p.join(c, indexes[end])
		}
	}
}

// byWords pairs the other messages with the same words, in order.
func (p pairing) byWords(places map[words][]int) {
	lastPaired := -1
	for _, c := range p.stored {
		lastPaired = max(lastPaired, c.index)
	}
	end := p.messages[len(p.messages)-1].time
	for _, c := range p.stored {
		if c.index >= 0 {
			continue
		}
		// A transcript lags behind the hooks. What was captured after its end is not an earlier message with the same words.
		indexes := places[c.words]
		for len(indexes) > 0 && (!p.messages[indexes[0]].isNew() || (c.ValidFrom > end && indexes[0] < lastPaired && capturedAt(c.Node) != 0)) {
			indexes = indexes[1:]
		}
		places[c.words] = indexes
		if len(indexes) > 0 {
			p.join(c, indexes[0])
		}
	}
}

// byLikeness pairs messages that have lost a secret, and replies of which one side has only a part.
// find returns an index or -1. It is told the index of the stored message before c.
func (p pairing) byLikeness(find func(c *candidate, previous int) int) {
	previous := -1
	for _, c := range p.stored {
		if c.index < 0 {
			if i := find(c, previous); i >= 0 {
				p.join(c, i)
				p.markOtherParts(c)
			}
		}
		if c.index >= 0 {
			previous = c.index
		}
	}
}

// nearest finds a like message at about the same time. Where many share that time, it is the one after previous.
func (p pairing) nearest(c *candidate, previous int) int {
	best, bestApart := -1, skew
	byTime := firstFrom(p.messages, c.ValidFrom, func(m *incoming) moment.Time { return m.time })
	for _, from := range []int{previous + 1, byTime - neighbours, byTime} {
		for i := max(from, 0); i < min(from+neighbours, len(p.messages)); i++ {
			m := p.messages[i]
			if distance := apart(m.time, c.ValidFrom); m.isNew() && distance < bestApart && c.words.resembles(m.words) {
				best, bestApart = i, distance
			}
		}
	}
	return best
}

// byPlace finds a like message whatever its time: among those that follow previous, up to the next that is paired.
func (p pairing) byPlace(c *candidate, previous int) int {
	if strings.Contains(c.words.text, gap) { // a miss would bring a secret back, so this looks everywhere
		for step := range p.messages {
			i := (previous + 1 + step) % len(p.messages)
			if m := p.messages[i]; m.isNew() && c.words.same(m.words) {
				return i
			}
		}
	}
	for i, m := range within(p.messages, previous+1, previous+1+neighbours) {
		if m.node != nil {
			break
		}
		if !m.repeated && c.words.resembles(m.words) {
			return previous + 1 + i
		}
	}
	return -1
}

// markOtherParts marks what else the assistant said in a turn, if the stored reply has the whole turn.
func (p pairing) markOtherParts(c *candidate) {
	for _, step := range []int{-1, 1} {
		for i := c.index + step; i >= 0 && i < len(p.messages); i += step {
			m := p.messages[i]
			if c.words.role != graph.RoleAssistant || m.Role != graph.RoleAssistant || !m.isNew() || !strings.Contains(c.words.text, m.words.text) {
				break
			}
			m.repeated = true
		}
	}
}
