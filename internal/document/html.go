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
	// unseenTags hold nothing that a reader sees on the page.
	unseenTags    = strings.Fields("script style title template noscript iframe noembed noframes")
	headingTags   = strings.Fields("h1 h2 h3 h4 h5 h6")
	lineTags      = strings.Fields("br li tr dt dd option")
	paragraphTags = strings.Fields(`address article aside blockquote caption details div dl fieldset figcaption
		figure footer form header hr main nav ol p pre section summary table ul`)
)

// page gathers the text of HTML. It works on tokens, since a parsed tree no
// longer knows which line anything came from.
type page struct {
	outline
	out          strings.Builder
	gap          string // the white space that is due before the next word
	line         int
	title, first string // from <title>, and from an <h1> that leads the headings

	unseen        []string // the open tags of that kind
	pre, drawings int
	heading       string // the open heading's tag
	headingStart  int
}

func (d *Document) readHTML(ctx context.Context, text string) error {
	p := &page{line: 1}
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
	p.text, d.Title = p.out.String(), cmp.Or(p.title, p.first)
	d.Passages = p.passages(d.Title)
	return nil
}

func (p *page) tag(name string, opens bool) {
	step := -1
	if opens {
		step = 1
	}
	switch last := len(p.unseen) - 1; {
	case opens && slices.Contains(unseenTags, name):
		p.unseen = append(p.unseen, name)
	case last >= 0:
		if !opens && p.unseen[last] == name {
			p.unseen = p.unseen[:last]
		}
	case slices.Contains(headingTags, name):
		p.endHeading()
		if p.gap = "\n\n"; opens {
			p.heading, p.headingStart = name, p.out.Len()
		}
	case slices.Contains(paragraphTags, name):
		if p.gap = "\n\n"; name == "pre" {
			p.pre = max(p.pre+step, 0)
		}
	case slices.Contains(lineTags, name):
		p.widen("\n")
	case name == "td" || name == "th":
		if opens && !strings.Contains(p.gap, "\n") {
			p.gap = " | "
		}
	case name == "svg":
		p.drawings = max(p.drawings+step, 0)
	}
}

func (p *page) endHeading() {
	if p.heading == "" {
		return
	}
	if text := headingText(p.out.String()[p.headingStart:]); text != "" {
		if p.heading == "h1" && len(p.headings) == 0 {
			p.first = text
		}
		p.headings = append(p.headings, heading{p.headingStart, text})
	}
	p.heading = ""
}

func (p *page) widen(gap string) {
	if p.gap == "" || strings.Count(gap, "\n") > strings.Count(p.gap, "\n") {
		p.gap = gap
	}
}

// addText writes text as a browser shows it. It ends on lastLine of the source.
func (p *page) addText(text string, lastLine int) {
	if len(p.unseen) > 0 {
		if p.unseen[0] == "title" && p.drawings == 0 {
			p.title = cmp.Or(p.title, headingText(text))
		}
		return
	}
	for _, r := range text {
		if p.pre == 0 && unicode.IsSpace(r) {
			p.widen(" ")
		} else {
			if p.out.Len() > 0 {
				p.out.WriteString(p.gap)
			}
			if p.gap = ""; len(p.lines) == 0 || p.lines[len(p.lines)-1].line != p.line {
				p.lines = append(p.lines, lineStart{p.out.Len(), p.line})
			}
			p.out.WriteRune(r)
		}
		if r == '\n' {
			p.line = min(p.line+1, lastLine) // it may have been written as an entity
		}
	}
}
