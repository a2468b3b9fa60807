package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// longestSummary is in bytes.
const longestSummary = 210

// summaryOfThing tells a thing from its namesakes: by its first few properties, or else by a link.
func (v view) summaryOfThing(n *graph.Node) string {
	const most, prose = 3, 50 // a longer value explains itself
	if planning.Owns(n) {
		return display.FirstWords(cmp.Or(n.Text("description"), n.Text("reason")), longestSummary)
	}
	name := display.NameOf(n)
	var parts []string
	for _, m := range display.PlainProperties(n) {
		switch value := display.FirstWords(m.Value.Text(), longestSummary); {
		case value == name || len(parts) == most:
		case len(value) > prose && strings.Contains(value, " "):
			parts = append(parts, value)
		default:
			parts = append(parts, wording.Name(m.Key)+": "+value)
		}
	}
	if len(parts) == 0 {
		return v.tellingLink(n)
	}
	return display.FirstWords(strings.Join(parts, " · "), longestSummary)
}

// namesakeHints returns a function that says what tells a node from its namesakes among some nodes, if it has any.
func (v view) namesakeHints(among []*graph.Node) func(*graph.Node) string {
	const longest = 60
	uses := map[string]int{}
	for _, n := range lists.Unique(among) {
		uses[display.NameOf(n)]++
	}
	return func(n *graph.Node) string {
		switch {
		case uses[display.NameOf(n)] < 2:
			return ""
		case display.ClassOf(n) == display.ThingClass:
			return display.FirstWords(v.summaryOfThing(n), longest)
		case display.ClassOf(n) != display.NoteClass:
			return ""
		case n.Text("folder") != "":
			return n.Text("file")
		}
		return display.FirstWords(v.summaryOfNote(n), longest)
	}
}

// tellingLink puts one of a thing's links in words, or else a fact about it.
func (v view) tellingLink(n *graph.Node) string {
	out, in := v.Links(n.ID)
	isTelling := func(l graph.Link) bool { return !graph.IsSystem(l.Edge.Type) && v.Follows(l) }
	if i := slices.IndexFunc(out, isTelling); i >= 0 {
		return wording.Name(out[i].Edge.Type) + " " + display.NameOf(v.At(out[i].Other))
	}
	if i := slices.IndexFunc(in, isTelling); i >= 0 {
		return display.NameOf(v.At(in[i].Other)) + " " + wording.Name(in[i].Edge.Type) + " " + display.NameOf(n)
	}
	if i := slices.IndexFunc(in, func(l graph.Link) bool { return l.Edge.Type == graph.About && v.Follows(l) }); i >= 0 {
		return display.NameOf(v.At(in[i].Other))
	}
	return ""
}

// summaryOfNote returns a note's first words.
func (v view) summaryOfNote(n *graph.Node) string {
	passages := v.sources(n, graph.PassageOf)
	lines := map[*graph.Node]rawjson.Value{}
	for _, p := range passages {
		lines[p] = cmp.Or(p.Properties.Get("line"), "0")
	}
	slices.SortStableFunc(passages, func(a, b *graph.Node) int { return rawjson.CompareNumbers(lines[a], lines[b]) })
	for _, p := range passages {
		if opening := display.OpeningOf(p, longestSummary); opening != "" {
			return opening
		}
	}
	return ""
}

// folderOf returns where a note lies within the folder that it was imported from.
func folderOf(note *graph.Node) string {
	folder := path.Dir(note.Text("file"))
	if note.Text("folder") == "" || folder == "." {
		return ""
	}
	return folder
}

// summaryOfChat returns a chat's opening prompt or, if the title repeats that, the reply to it.
func summaryOfChat(n *graph.Node, messages []*graph.Node) string {
	opening := chat.Opening(messages)
	if opening != nil && !strings.HasPrefix(display.FirstWords(opening.Text("text"), longestSummary), strings.TrimSuffix(n.Name(), "…")) {
		return display.OpeningOf(opening, longestSummary)
	}
	for _, message := range messages[slices.Index(messages, opening)+1:] {
		if message.Text("role") == graph.RoleAssistant {
			return display.OpeningOf(message, longestSummary)
		}
	}
	return ""
}
