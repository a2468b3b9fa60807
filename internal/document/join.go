package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// Whole is the text of a stored document, put together again from its passages.
type Whole struct {
	Text string
	// Plain says that the text is no Markdown: it came from a file of plain text, or from HTML.
	Plain bool
	Spans []Span
}

// Span says which bytes of a whole text are those of a passage.
type Span struct {
	PassageID  string
	Start, End int
	// Heading is set if the passage is the first of a section.
	Heading string
}

// PassagesIn returns the passages of a document, in no order.
func PassagesIn(g *graph.Graph, documentID string) (passages []*graph.Node) {
	_, in := g.Links(documentID)
	for _, l := range in {
		if n := g.At(l.Other); l.Edge.Type == graph.PassageOf && n != nil && n.Type == graph.Passage {
			passages = append(passages, n)
		}
	}
	return lists.Unique(passages)
}

// Holding returns the document that a passage is part of, or nil.
func Holding(g *graph.Graph, passage *graph.Node) *graph.Node {
	out, _ := g.Links(passage.ID)
	for _, l := range out {
		if l.Edge.Type == graph.PassageOf {
			return g.At(l.Other)
		}
	}
	return nil
}

// Join undoes the cutting of a document into passages. The front matter stays out, since it became properties.
func Join(doc *graph.Node, nodes []*graph.Node) Whole {
	passages := lists.Map(slices.SortedFunc(slices.Values(nodes), graph.CompareNodes), storedPassage)
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rank, b.Rank)) })
	whole := Whole{Plain: isPlain(doc, passages)}
	var text strings.Builder
	var last Passage
	for i, p := range passages {
		if i > 0 {
			text.WriteString(gapBetween(last, p))
		}
		text.WriteString(p.Indent)
		span := Span{PassageID: p.ID, Start: text.Len()}
		if p.Heading != last.Heading {
			span.Heading = p.Heading
		}
		if span.Heading != "" && isPDF(doc.Text("file")) {
			text.WriteString(span.Heading + "\n\n") // a page's number is not in its text
		}
		text.WriteString(p.Text)
		span.End = text.Len()
		whole.Spans = append(whole.Spans, span)
		last = p
	}
	whole.Text = text.String()
	return whole
}

func storedPassage(n *graph.Node) Passage {
	// A number that is absent, or that someone has overwritten with text, counts as 0.
	line, _ := strconv.Atoi(n.Text("line"))
	rank, _ := strconv.Atoi(n.Text(graph.RankKey))
	return Passage{ID: n.ID, Text: n.Text("text"), Heading: n.Text("heading"), Line: line, Indent: n.Text(graph.IndentKey), Rank: rank}
}

// isPlain works out how Parse read the text, which is not stored. With no file to
// go by, HTML is known by its headings, which have lost their tags and have no other marks.
func isPlain(doc *graph.Node, passages []Passage) bool {
	if file := doc.Text("file"); file != "" {
		return !IsMarkdown(file)
	}
	first := slices.IndexFunc(passages, func(p Passage) bool { return p.Heading != "" })
	if first < 0 {
		return false
	}
	rest, bare := strings.CutPrefix(passages[first].Text, passages[first].Heading)
	return bare && (rest == "" || strings.HasPrefix(rest, "\n\n"))
}

// gapBetween returns the white space that was trimmed between two passages. Their lines tell how much it was.
func gapBetween(a, b Passage) string {
	const mostBreaks = 4
	breaks := b.Line - a.Line - strings.Count(a.Text, "\n")
	switch {
	case breaks > 0:
		return strings.Repeat("\n", min(breaks, mostBreaks))
	case breaks < 0 || a.Heading != b.Heading: // a passage was edited, or the lines are those of HTML
		return "\n\n"
	case strings.HasSuffix(a.Text, "。"), len(a.Text) > longestPassage-4 && !strings.Contains(a.Text[shortestPart:], " "):
		return "" // firstPart found no space to cut at
	}
	return " "
}
