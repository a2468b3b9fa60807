package engine

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
	"loregraph/internal/wording"
)

// The most bytes of a name that is made from a text, and of a summary.
const longestName, longestSummary = 120, 210

// nameOf returns what a person would call a node. It is never empty, and never a random id.
func nameOf(n *graph.Node) string {
	name := strings.TrimSpace(n.Name())
	switch {
	case n.Type == graph.Fact || n.Type == graph.Message:
		return cmp.Or(firstWords(n.Text("text"), longestName), "Empty "+string(classOf(n)))
	case n.Type == graph.Passage:
		return cmp.Or(n.Text("heading"), openingOf(n, longestName), "Empty passage")
	case n.ID == graph.BootstrapID:
		return cmp.Or(name, "Instructions for agents")
	case planning.Owns(n):
		return planning.Title(n)
	case graph.IsUser(n) && (name == "" || name == graph.Me):
		return "You"
	case name != "":
		return name
	case classOf(n) != ThingClass:
		return "Untitled " + string(classOf(n))
	case !graph.IsRandomID(n.ID):
		return cmp.Or(firstWords(n.Text("text"), longestName), n.ID)
	}
	for _, m := range tellingProperties(n) {
		if m.Value.Kind() == rawjson.KindString {
			return firstWords(m.Value.Text(), longestName)
		}
	}
	return "Unnamed " + wording.Name(n.Type)
}

// firstWords returns the start of a text on one line, in about so many bytes. It cuts between words where it can.
func firstWords(text string, size int) string {
	const longestWord = 30
	start := shrink.Prefix(strings.TrimSpace(text), 4*size)
	line := strings.Join(strings.Fields(start), " ")
	cut := shrink.Prefix(line, size)
	if cut == line && start == strings.TrimSpace(text) {
		return line
	}
	if space := strings.LastIndexByte(cut, ' '); space > 0 && len(cut)-space < longestWord {
		cut = cut[:space]
	}
	return strings.TrimRight(cut, ".,·| ") + "…"
}

// The commonest signs of Markdown. In inlineMarkup, whichever group matches holds the words inside.
var (
	headingLine  = regexp.MustCompile(`(?m)^#{1,6} +(.*)$`)
	emptyMarkup  = regexp.MustCompile("(?m)^ *```.*$" + `|^ *[-*_|: ]{3,}$|^(?:> ?)+(?:\[![a-zA-Z]+\][-+]?)?| *\| *$`)
	itemStart    = regexp.MustCompile(`(?m)^ *(?:[-*+] (?:\[[ xX]\] )?|\| *)`)
	inlineMarkup = regexp.MustCompile(`!?\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]|!?\[([^\[\]\n]*)\]\([^()\n]*\)|\*\*([^*\s][^*\n]*)\*\*` + "|`([^`\n]+)`")
)

// withoutMarkup makes Markdown readable as one line of plain text.
func withoutMarkup(text string) string {
	text = emptyMarkup.ReplaceAllString(text, "")
	text = itemStart.ReplaceAllString(text, "· ")
	text = headingLine.ReplaceAllString(text, "$1:")
	for range 2 { // a link may hold code
		text = inlineMarkup.ReplaceAllString(text, "$1$2$3$4")
	}
	return strings.TrimPrefix(strings.TrimSpace(text), "· ")
}

// bodyOf returns the text of a passage or a message, less the headings that it starts with.
func bodyOf(n *graph.Node) string {
	text := strings.TrimSpace(n.Text("text"))
	for n.Type == graph.Passage {
		line, rest, _ := strings.Cut(text, "\n")
		if !headingLine.MatchString(line) {
			break
		}
		text = strings.TrimSpace(rest)
	}
	return text
}

// openingOf returns the first words of a passage or a message.
func openingOf(n *graph.Node, size int) string {
	return firstWords(withoutMarkup(shrink.Prefix(bodyOf(n), 8*size)), size)
}

// tellingProperties returns a node's plain values other than its names. It leaves out what is kept for programs.
func tellingProperties(n *graph.Node) []rawjson.Member {
	return slices.DeleteFunc(edit.WithoutBookkeeping(n.Properties).Members(), func(m rawjson.Member) bool {
		text := strings.TrimSpace(m.Value.Text())
		isPlain := m.Value.Kind() == rawjson.KindString || m.Value.Kind() == rawjson.KindNumber
		return !isPlain || text == "" || graph.IsSystem(m.Key) || graph.IsRandomID(text) || m.Key == "name" || m.Key == "title" || m.Key == "source"
	})
}

// summaryOfThing tells a thing from its namesakes: by its first few properties, or else by a link.
func (v view) summaryOfThing(n *graph.Node) string {
	const most, prose = 3, 50 // a longer value explains itself
	if planning.Owns(n) {
		return firstWords(cmp.Or(n.Text("description"), n.Text("reason")), longestSummary)
	}
	name := nameOf(n)
	var parts []string
	for _, m := range tellingProperties(n) {
		switch value := firstWords(m.Value.Text(), longestSummary); {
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
	return firstWords(strings.Join(parts, " · "), longestSummary)
}

// tellingLink puts one of a thing's links in words, or else a fact about it.
func (v view) tellingLink(n *graph.Node) string {
	out, in := v.Links(n.ID)
	isTelling := func(l graph.Link) bool { return !graph.IsSystem(l.Edge.Type) && v.Follows(l) }
	if i := slices.IndexFunc(out, isTelling); i >= 0 {
		return wording.Name(out[i].Edge.Type) + " " + nameOf(v.At(out[i].Other))
	}
	if i := slices.IndexFunc(in, isTelling); i >= 0 {
		return nameOf(v.At(in[i].Other)) + " " + wording.Name(in[i].Edge.Type) + " " + nameOf(n)
	}
	if i := slices.IndexFunc(in, func(l graph.Link) bool { return l.Edge.Type == graph.About && v.Follows(l) }); i >= 0 {
		return nameOf(v.At(in[i].Other))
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
		if opening := openingOf(p, longestSummary); opening != "" {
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
	if opening != nil && !strings.HasPrefix(firstWords(opening.Text("text"), longestSummary), strings.TrimSuffix(n.Name(), "…")) {
		return openingOf(opening, longestSummary)
	}
	for _, message := range messages[slices.Index(messages, opening)+1:] {
		if message.Text("role") == graph.RoleAssistant {
			return openingOf(message, longestSummary)
		}
	}
	return ""
}
