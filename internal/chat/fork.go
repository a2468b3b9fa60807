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

// plainClient is the client of an imported chat whose source names none. Nothing says that such chats fork.
const plainClient = "chat"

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
	if len(messages) == 0 || s.client == "" || s.client == plainClient {
		return
	}
	twins := lists.Map(messages, s.twinOf)
	// A hook's time is only near the transcript's, and two chats may run side by side with
	// the same words. So a single exchange of such twins counts only if the chat then goes its own way.
	const exchange = 2
	if len(twins) <= exchange && twins[0] != nil && twins[0].ValidFrom != messages[0].At {
		return
	}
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
