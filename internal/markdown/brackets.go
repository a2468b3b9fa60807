package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"loregraph/internal/document"
)

var kindBracket = ast.NewNodeKind("Bracket")

// bracket is a wikilink, a reference to a footnote, or the start of a callout.
type bracket struct {
	ast.BaseInline
	label string
	link  *document.Link // nil for a callout
	class string
}

func (*bracket) Kind() ast.NodeKind { return kindBracket }

func (b *bracket) Dump(source []byte, level int) { ast.DumpHelper(b, source, level, nil, nil) }

var (
	footnoteStart = regexp.MustCompile(`^\[\^([^\[\]\s]{1,100})\]`)
	calloutStart  = regexp.MustCompile(`^\[!([A-Za-z-]{1,30})\][+-]?`)
)

// bracketParser reads what notes add to Markdown. A message has only callouts, since its links can lead to no note.
type bracketParser struct{ note *Note }

func (bracketParser) Trigger() []byte { return []byte{'[', '!'} }

func (p bracketParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	found, size := p.read(parent, line[:min(len(line), document.LongestWikilink)])
	if size == 0 {
		return nil
	}
	block.Advance(size)
	return found
}

func (p bracketParser) read(parent ast.Node, line []byte) (*bracket, int) {
	startsQuote := !parent.HasChildren() && parent.Parent().Kind() == ast.KindBlockquote
	if match := calloutStart.FindSubmatch(line); match != nil && startsQuote {
		kind := string(match[1])
		return &bracket{label: strings.ToUpper(kind[:1]) + strings.ToLower(kind[1:]), class: "callout"}, len(match[0])
	}
	if p.note == nil {
		return nil, 0
	}
	if match := footnoteStart.FindSubmatch(line); match != nil {
		place := string(match[0])
		if _, defined := p.note.footnotes[place]; defined {
			return &bracket{label: string(match[1]), link: &document.Link{Heading: place}, class: "footnote-link"}, len(place)
		}
	}
	if !bytes.HasPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[[")) {
		return nil, 0
	}
	link, size := document.WikilinkAt(string(line))
	if link.Target == "" && link.Heading == "" {
		return nil, 0
	}
	return &bracket{label: labelOf(link), link: &link}, size
}

// labelOf returns what a wikilink shows. After a picture's name, the bar gives a size and no label.
func labelOf(link document.Link) string {
	if link.Label != "" && !link.Embed {
		return link.Label
	}
	if link.Target == "" || link.Heading == "" || strings.HasPrefix(link.Heading, "^") {
		return cmp.Or(link.Target, link.Heading)
	}
	return link.Target + " › " + link.Heading
}
