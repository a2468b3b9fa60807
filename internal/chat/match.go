package chat

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Match pairs the messages that two memories have of one chat, as Store would. Both lists are in order.
// It returns our message for each of theirs that we have. A text that was said twice is paired in order.
func Match(ours, theirs []*graph.Node) map[*graph.Node]*graph.Node {
	byWords := map[words][]*graph.Node{}
	for _, n := range ours {
		byWords[wordsOf(n)] = append(byWords[wordsOf(n)], n)
	}
	pairs, taken := map[*graph.Node]*graph.Node{}, map[*graph.Node]bool{}
	for _, n := range theirs {
		w := wordsOf(n)
		if same := byWords[w]; len(same) > 0 {
			pairs[n], taken[same[0]], byWords[w] = same[0], true, same[1:]
		}
	}
	// What is left may have lost a secret on one side, or be only a part of a reply.
	for _, n := range theirs {
		if pairs[n] != nil {
			continue
		}
		w := wordsOf(n)
		place := firstFrom(ours, n.ValidFrom, func(own *graph.Node) moment.Time { return own.ValidFrom })
		near := within(ours, place-neighbours, place+neighbours)
		i := slices.IndexFunc(near, func(own *graph.Node) bool {
			return !taken[own] && (wordsOf(own).same(w) || (apart(own.ValidFrom, n.ValidFrom) <= skew && wordsOf(own).resembles(w)))
		})
		if i >= 0 {
			pairs[n], taken[near[i]] = near[i], true
		}
	}
	return pairs
}
