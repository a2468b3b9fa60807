package document

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

var (
	// hiddenTags hold nothing that a reader sees on the page.
	hiddenTags    = strings.Fields("script style title template noscript iframe noembed noframes")
	headingTags   = strings.Fields("h1 h2 h3 h4 h5 h6")
	lineTags      = strings.Fields("br li tr dt dd option")
	paragraphTags = strings.Fields(`address article aside blockquote caption details div dl fieldset figcaption
		figure footer form header hr main nav ol p pre section summary table ul`)
)

// htmlReader gathers the text of a page. It works on tokens, since a parsed
// tree no longer knows which line anything came from.
type htmlReader struct {
	outline
	out     strings.Builder
	gap     string // the white space to write before the next word
	line    int    // of the source
	title   string // from <title>
	firstH1 string // set only if no other heading comes before it

	hidden             []string // the hiddenTags that are open
	preDepth, svgDepth int
	heading            string // the tag of the open heading
	headingStart       int
}

func (d *Document) readHTML(ctx context.Context, text string) error {
	p := &htmlReader{line: 1}
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if err := ctx.Err(); err != nil {
			return err
		}
		next := p.line + bytes.Count(tokens.Raw(), []byte("\n"))
		if kind == html.TextToken {
			p.addText(string(tokens.Text()), next)
		} else if name, _ := tokens.TagName(); name != nil {
			if kind != html.EndTagToken {
				p.tag(string(name), true)
			}
			if kind != html.StartTagToken {
				tokens.NextIsNotRawText() // XHTML may write <script/>
				p.tag(string(name), false)
			}
		}
		p.line = next
	}
	p.endHeading()
	p.text = p.out.String()
	d.Title = cmp.Or(p.title, p.firstH1)
	d.Passages = p.passages(d.Title)
	return nil
}

func (p *htmlReader) tag(name string, opens bool) {
	step := -1
	if opens {
		step = 1
	}
	switch last := len(p.hidden) - 1; {
	case opens && slices.Contains(hiddenTags, name):
		p.hidden = append(p.hidden, name)
	case last >= 0:
		if !opens && p.hidden[last] == name {
			p.hidden = p.hidden[:last]
		}
	case slices.Contains(headingTags, name):
		p.endHeading()
		p.gap = "\n\n"
		if opens {
			p.heading, p.headingStart = name, p.out.Len()
		}
	case slices.Contains(paragraphTags, name):
		p.gap = "\n\n"
		if name == "pre" {
			p.preDepth = max(p.preDepth+step, 0)
		}
	case slices.Contains(lineTags, name):
		p.widenGap("\n")
	case name == "td" || name == "th":
		if opens && !strings.Contains(p.gap, "\n") {
			p.gap = " | "
		}
	case name == "svg":
		p.svgDepth = max(p.svgDepth+step, 0)
	}
}

func (p *htmlReader) endHeading() {
	if p.heading == "" {
		return
	}
	if text := headingText(p.out.String()[p.headingStart:]); text != "" {
		if p.heading == "h1" && len(p.headings) == 0 {
			p.firstH1 = text
		}
		p.headings = append(p.headings, heading{p.headingStart, text})
	}
	p.heading = ""
}

func (p *htmlReader) widenGap(gap string) {
	if p.gap == "" || strings.Count(gap, "\n") > strings.Count(p.gap, "\n") {
		p.gap = gap
	}
}

// addText writes text as a browser shows it. It ends on lastLine of the source.
func (p *htmlReader) addText(text string, lastLine int) {
	if len(p.hidden) > 0 {
		if p.hidden[0] == "title" && p.svgDepth == 0 {
			p.title = cmp.Or(p.title, headingText(text))
		}
		return
	}
	for _, r := range text {
		if p.preDepth == 0 && unicode.IsSpace(r) {
			p.widenGap(" ")
		} else {
			if p.out.Len() > 0 {
				p.out.WriteString(p.gap)
			}
			p.gap = ""
			if len(p.lines) == 0 || p.lines[len(p.lines)-1].line != p.line {
				p.lines = append(p.lines, lineStart{p.out.Len(), p.line})
			}
			p.out.WriteRune(r)
		}
		if r == '\n' {
			p.line = min(p.line+1, lastLine) // a newline written as "&#10;" starts no line of the source
		}
	}
}
