package chat

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// storeWhole stores a chat's transcript. The transcript decides the order, so
// a stored message that is out of place gets another time. Its text never changes.
func (s *storer) storeWhole(messages []*incoming) error {
	s.pair(messages)
	s.markRepeats(messages)
	s.markPurgedCopies(messages)
	// A message with no time takes that of the one before it, and the first takes that of the next.
	var at moment.Time
	if i := slices.IndexFunc(messages, func(m *incoming) bool { return s.ownTime(m) != 0 }); i >= 0 {
		at = s.ownTime(messages[i])
	}
	var previous *graph.Node
	for _, m := range messages {
		at = cmp.Or(max(at, s.ownTime(m)), s.now)
		n, err := s.place(m, at, previous)
		if err != nil {
			return err
		}
		previous = cmp.Or(n, previous)
	}
	s.messages = s.change.Messages(s.id)
	return nil
}

// ownTime returns when a message was said, or zero if nothing tells.
func (s *storer) ownTime(m *incoming) moment.Time {
	if m.node != nil && !s.isDated(m.Message) {
		return m.node.ValidFrom
	}
	return min(m.At, s.now)
}

// place stores a message at about a time, and after the previous one. It returns nil for one that stays out.
func (s *storer) place(m *incoming, at moment.Time, previous *graph.Node) (*graph.Node, error) {
	follows := func(n *graph.Node) bool { return previous == nil || graph.CompareMessages(previous, n) < 0 }
	earliest := at
	if previous != nil {
		earliest = max(at, previous.ValidFrom)
	}
	if m.isNew() {
		return s.add(m, earliest, 0)
	}
	s.counts.Known++
	if m.node == nil || (apart(m.node.ValidFrom, at) <= skew && follows(m.node)) {
		return m.node, nil
	}
	moved := *m.node
	moved.ValidFrom = earliest
	if !follows(&moved) { // of two at one time, the one that was stored first comes first
		moved.ValidFrom++
	}
	return s.change.SaveNode(moved)
}
