package document

import (
	"context"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// maxLinks is the most links to files, and tags, that one document may have.
const maxLinks = 100_000

func (d *Document) readMarkdown(ctx context.Context, whole string) error {
	d.markdown = whole
	o := outline{text: whole, lines: lineStarts(whole, 1)}.without(encodedData(whole))
	o = o.without(blockRecords(o.text))
	body, linking := d.readFrontMatter(o.text)
	o = o.without([]cut{{end: len(o.text) - len(body)}}).without(d.pluginData(body))
	source := []byte(o.text)
	root, defined, err := parseBlocks(ctx, source)
	if err != nil {
		return err
	}
	headings := Headings(root)
	for _, h := range headings {
		start := strings.LastIndexByte(o.text[:h.Lines().At(0).Start], '\n') + 1
		o.headings = append(o.headings, heading{start, headingText(textOfBlock(h, source))})
		if d.Title == "" && h.Level == 1 && len(o.headings) == 1 && h.Parent() == root {
			d.Title, d.titleIsHeading = o.headings[0].text, true
		}
	}
	droppable := d.Title
	if len(headings) > 1 && headings[1].Parent() != root {
		droppable = "" // in an outline the first heading may be no title, which ReadAsPage decides
	}
	d.Passages = slices.DeleteFunc(o.passages(droppable), isEmptyBullets)
	d.readObservations(root, source, o)
	c := &collector{ctx: ctx, doc: d, defined: defined}
	for _, value := range linking {
		if err := (&inlineScanner{collector: c, text: value}).scan(); err != nil {
			return err
		}
	}
	return ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.IsRaw() || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		startsItem := node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil
		scanner := inlineScanner{collector: c, text: textOfBlock(node, source), startsItem: startsItem}
		return ast.WalkSkipChildren, scanner.scan()
	})
}

// collector gathers the links and tags that stand outside code and comments.
type collector struct {
	ctx     context.Context
	doc     *Document
	defined definitions
	// linkBytes has a limit too, since one long definition can be used many times.
	linkBytes int

	inComment     bool
	links, labels int // how many there were when the comment opened
}

func (c *collector) addLink(link Link) {
	c.doc.Links = append(c.doc.Links, link)
	c.linkBytes += link.Size()
}

// toggleComment handles a "%%". The links and tags in a comment are dropped only
// when it closes, since a "%%" that is never closed is plain text.
func (c *collector) toggleComment() {
	if c.inComment {
		c.doc.Links, c.doc.Labels = c.doc.Links[:c.links], c.doc.Labels[:c.labels]
	}
	c.links, c.labels = len(c.doc.Links), len(c.doc.Labels)
	c.inComment = !c.inComment
}

// check fails once the document is past a limit, or the caller has cancelled.
func (c *collector) check() error {
	if len(c.doc.Links)+len(c.doc.Labels) > maxLinks || c.linkBytes > MaxSize {
		return tooLarge("have %d links and tags at most, of %d MiB in all", maxLinks, MaxSize>>20)
	}
	return c.ctx.Err()
}
