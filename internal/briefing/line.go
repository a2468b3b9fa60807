package briefing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// nodeLine tells of a node in one line, with its id and the dates that matter, and cuts it to at most so many tokens.
// It is empty if they leave no room for a few words. An example:
//
//   - Renew the lease. (about Ana Lima; overdue since 2026-03-01) [f12]
//
// The words are the node's own, or a part of them. The notes are added to those in the brackets.
func nodeLine(view graph.View, n *graph.Node, words string, zone *time.Location, mostTokens int, notes ...string) string {
	a := annotator{view: view, zone: zone}
	words = oneLine(words, mostTokens)
	text, _ := line(words, append(a.notes(n, words), notes...), n.ID, mostTokens)
	return text
}

// edgeLine is nodeLine for an edge.
func edgeLine(view graph.View, e *graph.Edge, zone *time.Location, mostTokens int) string {
	a := annotator{view: view, zone: zone}
	words := edit.Describe(view.Caption(e.SourceID)+" "+e.Type+" "+view.Caption(e.TargetID), e.Properties)
	text, _ := line(words, []string{a.validity(e.Validity, e.StatusAt(view.ValidAt, false))}, e.ID, mostTokens)
	return text
}

// wordsOf returns what a node says: the text of a statement, or a thing's name and properties.
func wordsOf(n *graph.Node) string {
	if n.IsStatement() {
		return n.OwnText()
	}
	if roleOf(n) == roleNote {
		return cmp.Or(n.Name(), n.ID) + ": " + n.Text("description")
	}
	return edit.Describe(cmp.Or(n.Name(), n.Type), edit.Knowledge(n))
}

// line puts the parts of a line together, and reports whether the words are whole.
func line(words string, notes []string, id string, mostTokens int) (text string, whole bool) {
	const bullet, leastWords = "- ", 10
	end := " [" + printable(id) + "]"
	if notes := lists.Filter(notes, func(note string) bool { return note != "" }); len(notes) > 0 {
		end = " (" + oneLine(strings.Join(notes, "; "), mostTokens) + ")" + end
	}
	words = oneLine(words, mostTokens)
	if text := bullet + words + end; Tokens(text) <= mostTokens {
		return text, true
	}
	for room := mostTokens - Tokens(bullet+end); room >= leastWords; room-- { // a number costs more after the bullet
		if text := bullet + cut(words, room) + end; Tokens(text) <= mostTokens {
			return text, false
		}
	}
	return "", false
}

// oneLine turns each run of white space into one space, so that stored text can't pose as a heading or as
// another item. It stops where the text is sure to cost more than so many tokens.
func oneLine(text string, mostTokens int) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(text, isGap) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		for _, r := range word {
			if out.Len()/4 > mostTokens {
				return out.String()
			}
			if !isHidden(r) {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

func isGap(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// isHidden reports whether a character would make a model read other text than a person sees.
func isHidden(r rune) bool {
	const firstTag, lastTag = 0xE0000, 0xE007F
	return unicode.Is(unicode.Bidi_Control, r) || (firstTag <= r && r <= lastTag)
}

// printable returns an id as it is, or in quotes if it has a character that can't stand in a line.
func printable(id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(id)
	}
	return id
}

// annotator words what a reader needs to know of a node besides its own words.
type annotator struct {
	view graph.View
	zone *time.Location
	// implied is a subject that the reader takes for granted, or empty.
	implied string
}

func (a annotator) notes(n *graph.Node, words string) []string {
	switch n.Type {
	case graph.Fact:
		return []string{a.subjects(n, words), a.dates(n, words), a.opponent(n)}
	case graph.Passage:
		return []string{labelled("from ", short(n.Text("source")))}
	case graph.Message:
		return []string{"said by the " + short(n.Text("role")) + " on " + a.day(dateOf(n))}
	}
	return []string{a.dates(n, words)}
}

// subjects names those of a fact that its words do not show. The user goes without saying.
func (a annotator) subjects(fact *graph.Node, words string) string {
	ids := slices.DeleteFunc(facts.Subjects(a.view.Graph, fact), func(id string) bool { return id == a.implied || graph.IsUser(a.view.Node(id)) })
	return labelled("about ", strings.Join(facts.NamesNotIn(a.view.Graph, words, ids), ", "))
}

func (a annotator) opponent(fact *graph.Node) string {
	if opponents := facts.Opponents(a.view, fact); len(opponents) > 0 {
		return "contradicted by " + printable(opponents[0].ID)
	}
	return ""
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// short keeps a name from taking the room of what it is a note on.
func short(name string) string {
	const mostTokens = 24
	return cut(oneLine(name, mostTokens), mostTokens)
}
