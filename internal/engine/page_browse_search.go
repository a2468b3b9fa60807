package engine

import (
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/search"
	"loregraph/internal/wording"
)

// Phrase is why a node matches.
type Phrase struct {
	Name []search.Piece `json:"name,omitempty" doc:"The name of a thing, a note or a chat, or the heading of a passage"`
	Text []search.Piece `json:"text,omitempty" doc:"The part of its text, or the property, that matches"`
}

// mostCounted is how many matches a search counts from the start of its page. Ranking them all would take too long.
const mostCounted = 1000

func (c *call) browseMatches(req BrowseRequest) (reply BrowseReply, err error) {
	r, err := c.newRetrieval(search.Query{Text: req.Query, WithoutShortStems: true}, Filters{})
	if err != nil {
		return reply, err
	}
	// The person chooses a project by a filter. The folder of the server means nothing to them.
	r.query.Context, r.query.Project, r.query.InUnknownProject = "", "", false
	err = c.read(req.times(), func(v view) error {
		filter, err := v.newFilter(req)
		if err != nil {
			return err
		}
		hits, capped, err := filter.matches(*r, filter.keeps)
		if err != nil {
			return err
		}
		page, _ := pageOf(hits, req.Offset, req.Limit)
		reply = BrowseReply{Place: placeOf(req.Offset, len(page), len(hits)), Capped: capped, Phrases: map[string]Phrase{}, ReadPoint: ReadPoint{v.state.Seq}}
		reply.Cards = each(page, func(h search.Hit) Card { return v.card(h.Node) })
		for _, h := range page {
			reply.Phrases[h.Node.ID] = phraseOf(h)
		}
		return filter.countLeftOut(*r, &reply)
	})
	return reply, err
}

// countLeftOut counts the matches that the status and the project hide. A person easily overlooks
// these two filters: a search for "Porto" shows no fact that has ended, unless they ask for it.
func (f *nodeFilter) countLeftOut(r retrieval, reply *BrowseReply) error {
	r.model = nil // something is always the nearest in meaning, however far it is
	other := *f
	other.Offset = 0
	if f.Status == "" || f.Status == "current" {
		other.Status = notNow
		hits, _, err := other.matches(r, other.keeps)
		if err != nil {
			return err
		}
		reply.NotNow = len(hits)
	}
	if f.places == nil {
		return nil
	}
	other.Status, other.places = f.Status, nil
	hits, _, err := other.matches(r, func(n *graph.Node) bool { return other.keeps(n) && !f.keeps(n) })
	reply.Elsewhere = len(hits)
	return err
}

// matches returns the best hits among the nodes that keep accepts, and whether there are more.
func (f *nodeFilter) matches(r retrieval, keep func(*graph.Node) bool) (hits []search.Hit, more bool, err error) {
	v := f.view
	v.AllTimes = f.Status != "" && f.Status != "current"
	r.query.Keep, r.query.Limit = keep, min(f.Offset, v.NodeCount())+mostCounted
	r.withoutTalk = !slices.Contains(f.Classes, display.MessageClass)
	found, err := r.run(v)
	if err != nil {
		return nil, false, err
	}
	hits = lists.Filter(found.Hits, isPlainMatch)
	if !slices.Contains(f.Classes, display.ChatClass) {
		return hits, found.HasMore, nil
	}
	r.query.Type, r.withoutTalk, r.model = graph.Chat, false, nil
	titles, err := r.run(v)
	return v.withTitles(hits, titles.Hits), found.HasMore, err
}

// isPlainMatch is false for the neighbours of a match, such as the reply to a prompt.
// An agent is given those too, but a person could not tell why they are in the list.
func isPlainMatch(h search.Hit) bool {
	if h.Node.Type == graph.Message {
		return h.HasWord || h.Exact || (h.Matched && h.Similarity > 0)
	}
	return h.Matched || h.HasWord
}

// withTitles puts before the messages those chats whose title alone matches. Most titles repeat a message.
func (v view) withTitles(hits, titles []search.Hit) []search.Hit {
	isFound := map[*graph.Node]bool{}
	for _, h := range hits {
		isFound[v.chatAt(h.Node)] = true
	}
	titles = lists.Filter(titles, func(h search.Hit) bool {
		return h.Coverage == 1 && !isFound[h.Node] && markedIn(h.Mark(h.Node.Name())) > 0
	})
	at := slices.IndexFunc(hits, func(h search.Hit) bool { return h.Node.Type == graph.Message })
	if at < 0 {
		at = len(hits)
	}
	return slices.Insert(hits, at, titles...)
}

func phraseOf(h search.Hit) (phrase Phrase) {
	const size = 280
	n := h.Node
	best := func(text string) []search.Piece {
		line := strings.Join(strings.Fields(h.PassageOf(text, size)), " ")
		if start, isCut := strings.CutSuffix(line, ".…"); isCut {
			line = start + "…"
		}
		return h.Mark(strings.Replace(line, "…· ", "…", 1))
	}
	switch n.Type {
	case graph.Fact:
		return Phrase{Text: h.Mark(h.Passage(2 * size))}
	case graph.Passage, graph.Message:
		phrase.Name, phrase.Text = h.Mark(n.Text("heading")), best(display.Readable(n, display.BodyOf(n)))
		if markedIn(phrase.Text) == 0 { // the match may be in the address of a link
			if asWritten := best(display.BodyOf(n)); markedIn(asWritten) > 0 {
				phrase.Text = asWritten
			}
		}
		return phrase
	}
	phrase.Name = h.Mark(display.NameOf(n))
	consider := func(key, text string) {
		if pieces := best(text); text != display.NameOf(n) && markedIn(pieces) > markedIn(phrase.Text) {
			phrase.Text = slices.Insert(pieces, 0, search.Piece{Text: wording.Name(key) + ": "})
		}
	}
	if n.Type != graph.Chat && (n.Type != graph.Document || markedIn(phrase.Name) == 0) { // a note's file mostly repeats its title
		for key, value := range edit.Knowledge(n).All() {
			for leaf := range value.Leaves() {
				consider(key, leaf.Text())
			}
		}
	}
	consider("labels", strings.Join(graph.SplitLabels(n.Labels), ", "))
	return phrase
}

func markedIn(pieces []search.Piece) int {
	return len(lists.Filter(pieces, func(p search.Piece) bool { return p.Marked }))
}
