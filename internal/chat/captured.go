package chat

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// RepeatWindow is how soon the same event comes again from a client that runs two sets of hooks.
const RepeatWindow = 3 * time.Second

// storeCaptured stores messages from a hook. Each message is compared only with those said around its time.
func (s *storer) storeCaptured(messages []*incoming) error {
	taken := map[string]bool{} // the stored messages that earlier ones of this transcript have proved to be
	var at moment.Time
	for _, m := range messages {
		at = max(at, m.time)
		if m.At > s.now {
			at = s.now
		}
		// If the hook's clock says 10:05 and ours 10:00, the message is dated 10:00 but
		// marked with 10:05. When the turn is sent again, it is known by that mark.
		hookTime := max(at, m.At)
		place := firstFrom(s.messages, at+1, func(n *graph.Node) moment.Time { return n.ValidFrom })
		before, after := within(s.messages, place-neighbours, place), within(s.messages, place, place+neighbours)
		n, err := s.recognise(m, hookTime, before, after, taken)
		if err != nil {
			return err
		}
		if n != nil {
			s.counts.Known++
			taken[n.ID] = true
			continue
		}
		n, err = s.add(m, at, hookTime)
		if err != nil {
			return err
		}
		if n != nil {
			s.messages = slices.Insert(s.messages, place, n)
			taken[n.ID] = true
		}
	}
	return nil
}

// recognise returns the stored message that m is, or nil. before and after are the messages on either side of its time.
func (s *storer) recognise(m *incoming, hookTime moment.Time, before, after []*graph.Node, taken map[string]bool) (*graph.Node, error) {
	if m.ID != "" && s.change.ChatIDOf(m.ID) == s.id {
		return s.change.Node(m.ID), nil
	}
	isAlike := func(n *graph.Node) bool { return wordsOf(n).resembles(m.words) }
	around := slices.Concat(before, after)
	// A turn that is sent again has the same time.
	for _, n := range around {
		if capturedAt(n) == hookTime && !taken[n.ID] && isAlike(n) {
			return n, nil
		}
	}
	// An event that arrives twice has no other between its two arrivals.
	for _, n := range capturedNextTo(around, hookTime) {
		if apart(capturedAt(n), hookTime) <= RepeatWindow && isAlike(n) {
			return n, nil
		}
	}
	// An import may have been first.
	var imported *graph.Node
	for i, n := range around {
		distance := apart(n.ValidFrom, hookTime)
		isNeighbour := (i == len(before)-1 || i == len(before)) && distance <= skew
		wasJustImported := i == len(before)-1 && apart(n.CreatedAt, hookTime) <= skew
		// A transcript has "yes" at 10:00:00 and "Done." at :01, and the hook got "yes" at :02. So "yes" is
		// no neighbour. It can still be the same message, if it was imported only after :02.
		mayBe := isNeighbour || wasJustImported || (distance <= RepeatWindow && n.CreatedAt >= hookTime)
		isNearer := imported == nil || distance < apart(imported.ValidFrom, hookTime)
		if mayBe && isNearer && capturedAt(n) == 0 && isAlike(n) {
			imported = n
		}
	}
	if imported == nil {
		return nil, nil
	}
	// It is marked as captured, so that the next "yes" is not taken for it too.
	marked := *imported
	marked.Properties = withTime(marked.Properties, graph.CapturedKey, hookTime)
	n, err := s.change.SaveNode(marked)
	s.messages[slices.Index(s.messages, imported)] = n
	return n, err
}

// capturedNextTo returns the message that was captured last up to a time, and the first after that.
func capturedNextTo(messages []*graph.Node, t moment.Time) []*graph.Node {
	captured := slices.DeleteFunc(slices.Clone(messages), func(n *graph.Node) bool { return capturedAt(n) == 0 })
	slices.SortStableFunc(captured, func(a, b *graph.Node) int { return cmp.Compare(capturedAt(a), capturedAt(b)) })
	next := firstFrom(captured, t+1, capturedAt)
	return within(captured, next-1, next+1)
}
