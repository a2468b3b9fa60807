package recall

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/search"
)

// passageSize is how many bytes of a message an item gives.
const passageSize = 500

// talkOf returns the messages that the wordings of a question have found.
func talkOf(results []search.Result) search.Result {
	if results[0].Talk == nil {
		return search.Result{}
	}
	withTalk := lists.Filter(results, func(r search.Result) bool { return r.Talk != nil })
	return fuse(lists.Map(withTalk, func(r search.Result) search.Result { return *r.Talk }))
}

// messagesWorthShowing returns the few messages that add to an answer, and counts those like them
// that it leaves out. A message must meet more of the question than the facts
// do or, if they answer it, answer it too.
func messagesWorthShowing(talk search.Result, known []search.Hit, answered bool) (hits []search.Hit, more int) {
	const leastShare, lead = 0.35, 0.15
	most, leastStrength := 6, 0.0
	switch {
	case answered:
		most, leastStrength = 2, enoughCoverage
	case len(known) > 0:
		most, leastStrength = 4, min(bestCoverage(known)+lead, enoughCoverage)
	}
	matches := lists.Filter(talk.Hits, func(hit search.Hit) bool { return hit.Matched && hit.Strength() >= leastStrength })
	var passages []string
	for _, hit := range matches {
		switch {
		case hit.Relevance < leastShare*matches[0].Relevance:
		case len(hits) == most:
			more++
		default:
			if passage := hit.Passage(passageSize); !slices.Contains(passages, passage) {
				hits, passages = append(hits, hit), append(passages, passage)
			}
		}
	}
	return WithLaterWord(hits, talk.Hits), more
}

// WithLaterWord adds to the chosen messages the user's latest statement on the matter, if that is newer than
// the best of them. A change is often told in fewer words: "Staging runs on port 8080", then "I changed staging to 9090".
// Only the first two of them keep their replies, which would else double an answer.
func WithLaterWord(chosen, all []search.Hit) []search.Hit {
	const leastCoverage, mostReplies = 0.4, 2
	if len(chosen) == 0 {
		return nil
	}
	chosen = slices.Clone(chosen)
	for i := mostReplies; i < len(chosen); i++ {
		chosen[i].Reply = nil
	}
	latest := chosen[0]
	for _, hit := range all {
		isOnIt := hit.Matched && hit.Stated && hit.Coverage >= leastCoverage && hit.Project == chosen[0].Project
		if isOnIt && hit.Node.ValidFrom > latest.Node.ValidFrom {
			latest = hit
		}
	}
	if slices.ContainsFunc(chosen, func(hit search.Hit) bool { return hit.Node == latest.Node }) {
		return chosen
	}
	return slices.Insert(chosen, 1, latest)
}

// addMessage adds the part of a message that matches. It reports whether that is in the answer.
func (b *builder) addMessage(hit search.Hit) bool {
	item := newItem(hit.Node.ID, graph.Message, hit.Node.Properties, hit.Node.Validity, hit.Node.CreatedAt)
	item.Text, item.Role = hit.Passage(passageSize), hit.Node.Text("role")
	if chat := b.view.ChatOf(hit.Node); chat != nil {
		item.Source = chat.ID
	}
	if hit.Project != nil {
		item.Project = hit.Project.ID
	}
	if !b.add(item) {
		return false
	}
	b.Nodes = append(b.Nodes, item.ID)
	return true
}
