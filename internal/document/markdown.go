package document

import (
	"cmp"
	"context"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// maxLinks is the most links to files, and tags, that one document may have.
const maxLinks = 100_000

func (d *Document) readMarkdown(ctx context.Context, whole string) error {
	body := d.readFrontMatter(whole)
	firstLine := 1 + strings.Count(strings.TrimSuffix(whole, body), "\n")
	o := outline{text: body, lines: lineStarts(body, firstLine)}
	source := []byte(body)
	root, defined, err := parseBlocks(ctx, source)
	if err != nil {
		return err
	}
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		if h, ok := block.(*ast.Heading); ok && h.Lines().Len() > 0 {
			start := strings.LastIndexByte(body[:h.Lines().At(0).Start], '\n') + 1
			o.headings = append(o.headings, heading{start, headingText(textOfBlock(h, source))})
			if h.Level == 1 && len(o.headings) == 1 {
				d.Title = cmp.Or(d.Title, o.headings[0].text)
			}
		}
	}
	d.Passages = o.passages(d.Title)
	c := &collector{ctx: ctx, doc: d, defined: defined}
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
