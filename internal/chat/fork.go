package chat

import (
	"slices"
	"strconv"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// PlainClient is the client of an imported chat whose source names none. Nothing says that such chats fork.
const PlainClient = "chat"

var byMinute = memory.NewIndex(func(n *graph.Node) []string {
	if n.Type != graph.Message {
		return nil
	}
	return []string{minuteOf(n.ValidFrom)}
})

func minuteOf(t moment.Time) string {
	return strconv.FormatInt(int64(t)/time.Minute.Microseconds(), 36)
}

// markRepeats marks the messages that a resumed or forked chat repeats from another, under the same times.
// One message is too little evidence, since the same prompt may be given to several chats at once.
func (s *storer) markRepeats(messages []*incoming) {
	if len(messages) == 0 || s.client == "" || s.client == PlainClient {
		return
	}
	twins := lists.Map(messages, s.twinOf)
	dropChanceTwins(messages, twins)
	// What was once known as repeated stays out, also when the other chat has been purged since.
	known := timeIn(s.change.Node(s.id), graph.RepeatsKey)
	for i, m := range messages {
		isExchange := func(other int) bool {
			return other >= 0 && other < len(twins) && twins[other] != nil && messages[other].At != m.At
		}
		switch {
		case twins[i] != nil && (isExchange(i-1) || isExchange(i+1) || (twins[i].ValidFrom == m.At && m.At != m.At.Seconds())):
			m.repeated = true
			s.repeatsUntil = max(known, m.time)
			s.origins = lists.Unique(append(s.origins, s.change.ChatIDOf(twins[i].ID)))
		case m.node == nil && m.ID == "" && m.time <= known:
			m.repeated = true
		}
	}
}

// dropChanceTwins forgets the twins that may be chance. A hook's time is only near the transcript's, so two
// chats side by side have twins if both say "continue" and "Done." within seconds. One such exchange
// counts only where a fork would have it: at the start of a chat that then goes on with other words.
func dropChanceTwins(messages []*incoming, twins []*graph.Node) {
	const exchange = 2
	for from, to := 0, 0; from < len(twins); from = to + 1 {
		to = from
		for to < len(twins) && twins[to] != nil {
			to++
		}
		startsFork := from == 0 && to < len(twins)
		if to > from && to-from <= exchange && twins[from].ValidFrom != messages[from].At && !startsFork {
			clear(twins[from:to])
		}
	}
}

// twinOf returns a message in another chat of the same client that has the same words and time, or nil.
func (s *storer) twinOf(m *incoming) *graph.Node {
	// Where very many messages share a minute, their source has made the times up.
	const crowd = 100
	if m.node != nil || m.ID != "" || !s.isDated(m.Message) {
		return nil
	}
	for _, minute := range slices.Compact([]string{minuteOf(m.At.Add(-skew)), minuteOf(m.At.Add(skew))}) {
		if s.change.FindCost(byMinute, minute) > crowd {
			continue
		}
		for _, n := range s.change.Find(byMinute, minute) {
			if n.ValidFrom != m.time && (apart(n.ValidFrom, m.At) > skew || capturedAt(n) == 0) {
				continue
			}
			other := s.change.Node(s.change.ChatIDOf(n.ID))
			if other != nil && other.ID != s.id && other.Text("client") == s.client && wordsOf(n).resembles(m.words) {
				return n
			}
		}
	}
	return nil
}
