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
	for _, hit := range matches {
		text := hit.Node.Text("text")
		isRepeat := slices.ContainsFunc(hits, func(other search.Hit) bool { return other.Node.Text("text") == text })
		switch {
		case isRepeat || hit.Relevance < leastShare*matches[0].Relevance:
		case len(hits) < most:
			hits = append(hits, hit)
		default:
			more++
		}
	}
	return hits, more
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
