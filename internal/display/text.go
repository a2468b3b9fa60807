package display

import (
	"regexp"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/shrink"
)

// FirstWords returns the start of a text on one line, in about so many bytes. It cuts between words where it can.
func FirstWords(text string, size int) string {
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

// IsPrompt reports whether a node is a message that a person typed.
func IsPrompt(n *graph.Node) bool { return n.Type == graph.Message && n.Text("role") == graph.RoleUser }

// Readable takes the markup out of a text of a passage or a message. What a person typed stays as it is.
func Readable(n *graph.Node, text string) string {
	if IsPrompt(n) {
		return text
	}
	return withoutMarkup(text)
}

// BodyOf returns the text of a passage or a message, less the headings that it starts with.
func BodyOf(n *graph.Node) string {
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

// OpeningOf returns the first words of a passage or a message.
func OpeningOf(n *graph.Node, size int) string {
	return FirstWords(Readable(n, shrink.Prefix(BodyOf(n), 8*size)), size)
}
