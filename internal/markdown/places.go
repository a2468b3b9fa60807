package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/norm"

	"loregraph/internal/document"
)

// Heading is a line of a note's outline.
type Heading struct {
	Text  string
	Depth int    // 0 for the outermost
	Name  string // by which Find finds it, though another heading has the same text

	span
	written string
	level   int
}

// Place is a part of a note's text. The zero value is no place.
type Place struct{ span }

// markup matches what is left out of a heading in the outline: the address of a link, the target of a wikilink that has a label, and marks.
var markup = regexp.MustCompile("\\]\\([^()]*\\)|\\[\\[[^\\[\\]|]*\\||!?\\[|\\]|[*`]|~~")

func headingOf(h *ast.Heading, source []byte, start int) Heading {
	const longest = 500
	written := h.Lines().Value(source)
	written = bytes.Join(bytes.Fields(bytes.ToValidUTF8(written[:min(len(written), longest)], nil)), []byte(" "))
	end := endOfLine(source, h.Lines().At(h.Lines().Len()-1).Start)
	if isUnderlined := !bytes.Contains(source[start:h.Lines().At(0).Start], []byte("#")); isUnderlined {
		end = endOfLine(source, end)
	}
	return Heading{Text: markup.ReplaceAllString(string(written), ""), span: span{start, end}, written: string(written), level: h.Level}
}

// endOfLine returns where the next line starts.
func endOfLine(source []byte, offset int) int {
	if i := bytes.IndexByte(source[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(source)
}

// nameHeadings numbers the headings that repeat as GitHub does: "notes", "notes-1", "notes-2".
// The text is shown from an offset on, and a heading before that is no part of the outline.
func (n *Note) nameHeadings(shownFrom int) {
	var levels headingLevels
	taken, repeats := map[string]bool{}, map[string]int{}
	for i := range n.headings {
		h := &n.headings[i]
		base := cmp.Or(strings.Join(wordsOf(h.Text), "-"), "section")
		h.Name = base
		for taken[keyOf(h.Name)] {
			repeats[base]++
			h.Name = fmt.Sprintf("%s-%d", base, repeats[base])
		}
		taken[keyOf(h.Name)] = true
		h.Depth = -1
		if h.start >= shownFrom {
			h.Depth = levels.depth(h.level)
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(norm.NFC.String(strings.ToLower(text)), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

// keyOf is the same for "Risks & costs", as a wikilink names a heading, and "risks--costs", as a Markdown link does.
func keyOf(name string) string { return strings.Join(wordsOf(name), "") }

// Outline returns the headings. If there are more than most, it leaves out the deepest, and then all but every few.
func (n *Note) Outline(most int) []Heading {
	outline := slices.Clone(n.headings)
	for deepest := 2; deepest == 2 || deepest >= 0 && len(outline) > most; deepest-- {
		outline = slices.DeleteFunc(outline, func(h Heading) bool { return h.Depth < 0 || h.Depth > deepest })
	}
	if len(outline) <= most {
		return outline
	}
	var some []Heading
	for group := range slices.Chunk(outline, len(outline)/most+1) {
		some = append(some, group[0])
	}
	return some
}

// Find returns the place that a link names after its "#": a heading, a block such as "^a1", or a footnote such as "[^1]".
func (n *Note) Find(name string) (place Place, found bool) {
	if footnote, ok := n.footnotes[name]; ok {
		return Place{footnote}, true
	}
	if strings.HasPrefix(name, "^") {
		i := strings.Index(n.whole.Text+"\n", name+"\n")
		if i < 0 {
			return Place{}, false
		}
		return Place{span{i, i + len(name)}}, true
	}
	if i := n.headingNamed(name, 0); i >= 0 {
		return Place{n.headings[i].span}, true
	}
	// "Plan#Risks" is the heading Risks that follows the heading Plan.
	at := -1
	for part := range strings.SplitSeq(name, "#") {
		at = n.headingNamed(part, at+1)
		if at < 0 {
			return Place{}, false
		}
	}
	return Place{n.headings[at].span}, true
}

// headingNamed returns the index of the first heading from an index on that has the name, or -1.
// The exact text comes first, since "C" and "C++" have one key.
func (n *Note) headingNamed(name string, from int) int {
	key := keyOf(name)
	for _, matches := range []func(Heading) bool{
		func(h Heading) bool { return h.Name == name },
		func(h Heading) bool { return strings.EqualFold(h.Text, name) },
		func(h Heading) bool { return keyOf(h.Name) == key },
	} {
		if i := slices.IndexFunc(n.headings[from:], matches); i >= 0 {
			return from + i
		}
	}
	return -1
}

// FindPassage returns the place of a passage.
func (n *Note) FindPassage(id string) (place Place, found bool) {
	i := slices.IndexFunc(n.whole.Spans, func(s document.Span) bool { return s.PassageID == id })
	if i < 0 {
		return Place{}, false
	}
	return Place{span{n.whole.Spans[i].Start, n.whole.Spans[i].End}}, true
}

// PageOf returns the page on which a place starts, counted from 0.
func (n *Note) PageOf(place Place) int {
	return max(0, slices.IndexFunc(n.pages, func(p page) bool { return place.start < p.end }))
}
