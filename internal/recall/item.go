package recall

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
)

// Item is a node or an edge in words, with what is needed to cite it.
type Item struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Text   string `json:"text"`
	Source string `json:"source"`
	Role   string `json:"role,omitempty" doc:"Of a message: who said it. Its source is its chat"`
	graph.Validity
	graph.Days
	StoredAt    moment.Time  `json:"stored_at,omitzero"` // the date of an item that has no other
	About       []string     `json:"about,omitempty"`
	Names       []string     `json:"names,omitempty" doc:"The names of subjects that neither text nor about shows"`
	Contradicts []string     `json:"contradicts,omitempty"`
	Project     string       `json:"project,omitempty" doc:"Its project, if that is not the caller's"`
	Status      graph.Status `json:"status,omitempty" doc:"Absent while it holds"`
	When        string       `json:"when,omitempty" doc:"Of an event: past, ongoing or upcoming"`
	Kind        string       `json:"kind,omitempty" doc:"Set for a task"`
	Due         moment.Time  `json:"due,omitzero"`
	Done        moment.Time  `json:"done,omitzero"`
}

func newItem(id, typeName string, properties rawjson.Object, validity graph.Validity, stored moment.Time) Item {
	item := Item{ID: id, Type: typeName, Validity: validity}
	item.Source = cmp.Or(properties.Get("source").Text(), properties.Get("url").Text())
	if validity.ValidFrom == 0 {
		item.StoredAt = stored.Seconds()
	}
	return item
}

func (b *builder) nodeItem(n *graph.Node) Item {
	item := newItem(n.ID, n.Type, n.Properties, n.Validity, n.UpdatedAt)
	switch n.Type {
	case graph.Fact:
		item.Text, item.About = n.OwnText(), facts.Subjects(b.view.Graph, n)
		item.Source = cmp.Or(item.Source, n.Text("session"))
		item.Contradicts = lists.Map(b.opponents(n), graph.NodeID)
		item.Names = facts.NamesNotIn(b.view.Graph, item.Text+" "+strings.Join(item.About, " "), item.About)
		item.When, item.Days = n.When(b.view.ValidAt, b.zone), n.Days(b.zone)
		if n.Kind() == graph.Task {
			item.Kind, item.Due = graph.Task, n.Due()
		}
	case graph.Passage:
		item.Text = n.OwnText()
	default:
		item.Text = edit.Describe(cmp.Or(n.Name(), n.ID), n.Properties)
	}
	if n.IsDone(b.view.ValidAt) {
		item.Done = n.DoneAt()
	} else if status := b.view.Status(n); status != graph.Active {
		item.Status = status
	}
	return item
}

// isBare reports whether a node says no more than its name.
func isBare(n *graph.Node) bool {
	name := cmp.Or(n.Name(), n.ID)
	return !n.IsStatement() && edit.Describe(name, n.Properties) == name
}

func edgeItem(view graph.View, e *graph.Edge) Item {
	item := newItem(e.ID, e.Type, e.Properties, e.Validity, e.CreatedAt)
	item.Text = edit.Describe(inWords(view, e), e.Properties)
	item.About = []string{e.SourceID, e.TargetID}
	return item
}

// inWords returns an edge as in "Ana works_on Atlas".
func inWords(view graph.View, e *graph.Edge) string {
	return view.Caption(e.SourceID) + " " + e.Type + " " + view.Caption(e.TargetID)
}

// Tokens estimates what the item costs a model to read, citation included.
func (item Item) Tokens() int {
	text, _ := rawjson.Marshal(item) // strings and times always encode
	quarters := 0
	for _, r := range string(text) {
		quarters += quarterTokens(r)
	}
	return (quarters + 3) / 4
}

// quarterTokens follows the usual tokenizers: four ASCII characters make a
// token, or two of another alphabet, or one of Chinese or Japanese.
func quarterTokens(r rune) int { return [...]int{1, 2, 4, 4}[utf8.RuneLen(r)-1] }

// shortenTo shortens the item's text, around the terms, until the item costs at
// most so many tokens. It reports false if too little would be left.
func (item Item) shortenTo(tokens int, terms []string) (Item, bool) {
	const leastText = 8
	if item.Tokens() <= tokens {
		return item, true
	}
	text := item.Text
	item.Text = "……" // the marks that excerpt may add at both ends
	room := tokens - item.Tokens()
	start := bestStart(text, terms, 4*room)
	for ; room >= leastText; room = room * 9 / 10 { // escapes in JSON may make an excerpt too long, so try shorter ones
		item.Text = excerpt(text, start, room)
		if item.Tokens() <= tokens {
			return item, true
		}
	}
	return item, false
}

// bestStart returns the offset of the first sentence with the most terms. If that
// is in the first third of an excerpt of span bytes, the excerpt may as well start at 0.
func bestStart(text string, terms []string, span int) (start int) {
	const farthest = 256 << 10
	most := 0
	for at := 0; at < min(len(text), farthest); {
		end := len(text)
		if i := strings.IndexAny(text[at:], ".!?\n。"); i >= 0 {
			_, size := utf8.DecodeRuneInString(text[at+i:])
			end = at + i + size
		}
		sentence, count := search.Fold(text[at:end]), 0
		for _, term := range terms {
			if strings.Contains(sentence, term) {
				count++
			}
		}
		if count > most {
			most, start = count, at
		}
		at = end
	}
	if start < span/3 {
		return 0
	}
	return start
}

func excerpt(text string, start, tokens int) string {
	if start > 0 {
		text = "…" + strings.TrimSpace(text[start:])
	}
	quarters := 4 * tokens
	for at, r := range text {
		quarters -= quarterTokens(r)
		if quarters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
