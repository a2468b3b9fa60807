package markdown

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"loregraph/internal/document"
	"loregraph/internal/graph"
)

// Follow returns the note that a link leads to, or nil. isFile says that it leads to a file that is no note.
type Follow func(link document.Link) (note *graph.Node, isFile bool)

// Note is a whole text, cut into pages that are rendered one at a time.
type Note struct {
	whole    document.Whole
	follow   Follow
	pages    []page
	headings []Heading
	// footnotes has the place of each, by its mark, such as "[^1]".
	footnotes map[string]span
	// definitions are the lines that give links their addresses, which any page may need.
	definitions []byte
}

// page is a part of the text. If it starts within a block of code or a table, opening has the lines that began that.
type page struct {
	span
	opening string
}

// Open finds the pages and headings of a text. A heading at its start that only repeats the title is left out.
func Open(ctx context.Context, whole document.Whole, title string, follow Follow) (*Note, error) {
	n := &Note{whole: whole, follow: follow, footnotes: map[string]span{}}
	var blocks []page
	if whole.Plain {
		blocks = n.readSections()
	} else {
		source := []byte(whole.Text)
		root, err := document.Blocks(ctx, source)
		if err != nil {
			return nil, err
		}
		blocks = n.readBlocks(root, source)
		n.readDefinitions()
	}
	start := 0
	if len(n.headings) > 0 && n.headings[0].start == 0 && n.headings[0].written == title && !strings.HasPrefix(whole.Text, "- ") {
		start = n.headings[0].end
	}
	n.nameHeadings(start)
	n.cut(start, blocks)
	return n, nil
}

// readSections notes the headings of a plain text, and returns its passages.
func (n *Note) readSections() (blocks []page) {
	for _, s := range n.whole.Spans {
		blocks = append(blocks, page{span: span{s.Start, s.End}})
		if s.Heading != "" && strings.HasPrefix(n.whole.Text[s.Start:s.End], s.Heading) {
			n.headings = append(n.headings, Heading{Text: s.Heading, written: s.Heading, span: span{s.Start, s.Start + len(s.Heading)}})
		}
	}
	return blocks
}

// readBlocks notes the headings of a Markdown text, and returns its outermost blocks.
func (n *Note) readBlocks(root ast.Node, source []byte) (blocks []page) {
	for _, h := range document.Headings(root) {
		start, _ := startOf(h, source)
		n.headings = append(n.headings, headingOf(h, source, start))
	}
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		start, known := startOf(node, source)
		if !known {
			continue
		}
		block := page{span: span{start: start}}
		first, rest, _ := strings.Cut(n.whole.Text[start:], "\n")
		second, _, _ := strings.Cut(rest, "\n")
		switch {
		case node.Kind() == ast.KindFencedCodeBlock:
			block.opening = first + "\n"
		case node.Kind() == ast.KindParagraph && strings.Contains(second, "|") && strings.Trim(second, "|-: ") == "":
			block.opening = first + "\n" + second + "\n"
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (n *Note) readDefinitions() {
	offset := 0
	for line := range strings.Lines(n.whole.Text) {
		place := span{offset, offset + len(line)}
		offset = place.end
		line = strings.TrimLeft(line, " ")
		if !strings.HasPrefix(line, "[") {
			continue
		}
		name, _, defines := strings.Cut(line, "]:")
		switch {
		case !defines:
		case strings.HasPrefix(name, "[^"):
			n.footnotes[name+"]"] = cmp.Or(n.footnotes[name+"]"], place)
		case len(line) <= document.LongestWikilink:
			n.definitions = append(n.definitions, line+"\n"...)
		}
	}
}

// cut ends each page before a heading if it can, else before any block, else at a line or a word.
func (n *Note) cut(start int, blocks []page) {
	next := page{span: span{start, len(n.whole.Text)}}
	for next.end-next.start > longestPage {
		allowed := span{next.start + longestPage/2, next.start + longestPage}
		heading := lastBefore(n.headings, allowed.end, func(h Heading) int { return h.start })
		block := lastBefore(blocks, allowed.end, func(p page) int { return p.start })
		after := page{span: span{end: next.end}}
		switch {
		case heading.start >= allowed.start:
			after.start = heading.start
		case block.start >= allowed.start:
			after.start = block.start
		default:
			after.start = breakWithin(n.whole.Text, allowed)
			if len(block.opening) < longestPage/2 {
				after.opening = block.opening
			}
		}
		next.end = after.start
		n.pages = append(n.pages, next)
		next = after
	}
	n.pages = append(n.pages, next)
}

// lastBefore returns the last of the sorted items that starts at or before an offset, or the zero value.
func lastBefore[T any](items []T, offset int, start func(T) int) (last T) {
	i, _ := slices.BinarySearchFunc(items, offset+1, func(item T, offset int) int { return cmp.Compare(start(item), offset) })
	if i > 0 {
		last = items[i-1]
	}
	return last
}

func breakWithin(text string, allowed span) int {
	// A line that starts an outermost item of a list is best, since the items below it keep their depth.
	for _, gap := range []string{"\n- ", "\n* ", "\n", " "} {
		if i := strings.LastIndex(text[allowed.start:allowed.end], gap); i >= 0 {
			return allowed.start + i + 1
		}
	}
	end := allowed.end
	for end > allowed.start && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// Pages counts the pages. There is at least one.
func (n *Note) Pages() int { return len(n.pages) }

// Render returns the HTML of a page, counted from 0, with the place marked if it is on that page. Its headings start at h2.
func (n *Note) Render(number int, place Place) string {
	p := n.pages[number]
	if n.whole.Plain {
		return n.renderPlain(p, place)
	}
	r := &rendering{source: []byte(p.opening + n.whole.Text[p.start:p.end]), topLevel: 2, note: n}
	marked := place.within(p.span)
	r.marked = span{len(p.opening) + marked.start, len(p.opening) + marked.end}
	// On a page that starts within a comment, the signs would pair up around the text that is no comment.
	if strings.Count(n.whole.Text[:p.start], commentSign)%2 == 0 {
		r.dropComments()
	}
	known := parser.NewContext()
	if len(n.pages) > 1 {
		parser.NewParser(
			parser.WithBlockParsers(parser.DefaultBlockParsers()...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		).Parse(text.NewReader(n.definitions), parser.WithContext(known))
	}
	return r.html(known)
}

// AsWritten is Render with no Markdown read.
func (n *Note) AsWritten(number int, place Place) string {
	p := n.pages[number]
	if number == 0 {
		p.start = 0
	}
	return asWritten(n.whole.Text[p.start:p.end], place.within(p.span))
}

func (n *Note) renderPlain(p page, place Place) string {
	var out strings.Builder
	write := func(part span) {
		if written := n.whole.Text[part.start:part.end]; strings.TrimSpace(written) != "" {
			out.WriteString(asWritten(written, place.within(part)))
		}
	}
	rest := p.span
	for _, h := range n.headings {
		if h.start < rest.start || h.end > rest.end {
			continue
		}
		write(span{rest.start, h.start})
		tag := "<h2>"
		if place.overlaps(h.span) {
			tag = `<h2 class="marked">`
		}
		out.WriteString(tag + escape([]byte(h.Text)) + "</h2>\n")
		rest.start = h.end
	}
	write(rest)
	return out.String()
}
