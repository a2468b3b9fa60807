package markdown

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"loregraph/internal/document"
)

// RegisterFuncs replaces goldmark's HTML for the nodes that the page shows in another way.
func (r *rendering) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	// A leaf returns all of its HTML. A wrapper returns what stands before and after its children.
	leaf := func(kind ast.NodeKind, render func(ast.Node) string) {
		funcs.Register(kind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				_, _ = w.WriteString(render(node))
			}
			return ast.WalkSkipChildren, nil
		})
	}
	wrapper := func(kind ast.NodeKind, render func(ast.Node) (before, after string)) {
		var afters []string
		funcs.Register(kind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				before, after := render(node)
				afters = append(afters, after)
				_, _ = w.WriteString(before)
			} else {
				_, _ = w.WriteString(afters[len(afters)-1])
				afters = afters[:len(afters)-1]
			}
			return ast.WalkContinue, nil
		})
	}
	leaf(ast.KindCodeBlock, r.code)
	leaf(ast.KindFencedCodeBlock, r.code)
	leaf(ast.KindHTMLBlock, r.htmlBlock)
	leaf(ast.KindRawHTML, r.rawHTML)
	leaf(ast.KindAutoLink, r.autoLink)
	leaf(kindBracket, r.bracket)
	leaf(east.KindTaskCheckBox, checkBox)
	wrapper(ast.KindLink, r.link)
	wrapper(ast.KindImage, r.image)
	wrapper(east.KindFootnote, footnote)
	wrapper(document.KindTabbed, func(ast.Node) (before, after string) { return "", "" })
	wrapper(kindHighlight, func(ast.Node) (before, after string) { return "<mark>", "</mark>" })
}

func escape(text []byte) string { return html.EscapeString(string(text)) }

// classOf returns the class attribute of a block that may be marked.
func classOf(block ast.Node, class string) string {
	if _, marked := block.AttributeString("class"); marked {
		class += " marked"
	}
	return `class="` + class + `"`
}

func (r *rendering) code(node ast.Node) string {
	return fmt.Sprintf("<pre %s tabindex=\"0\"><code>%s</code></pre>\n", classOf(node, "code"), escape(node.Lines().Value(r.source)))
}

func (r *rendering) htmlBlock(node ast.Node) string {
	written := node.Lines().Value(r.source)
	if block := node.(*ast.HTMLBlock); block.HasClosure() {
		written = append(written, block.ClosureLine.Value(r.source)...)
	}
	return fmt.Sprintf("<p %s>%s</p>\n", classOf(node, "as-written"), strings.TrimRight(escape(written), "\n"))
}

var lineBreak = regexp.MustCompile(`(?i)^<br ?/?>$`)

// rawHTML keeps a tag as text, but for a line break in a note or in a table, which has no other way to write one.
func (r *rendering) rawHTML(node ast.Node) string {
	tag := node.(*ast.RawHTML).Segments.Value(r.source)
	if lineBreak.Match(tag) && (r.note != nil || node.Parent().Kind() == east.KindTableCell) {
		return "<br>"
	}
	return escape(tag)
}

func checkBox(node ast.Node) string {
	if node.(*east.TaskCheckBox).IsChecked {
		return `<input type="checkbox" disabled checked aria-label="Done">`
	}
	return `<input type="checkbox" disabled aria-label="Not done">`
}

func footnote(node ast.Node) (before, after string) {
	return fmt.Sprintf(`<div %s><span class="footnote-label">%s</span><div>`, classOf(node, "footnote"), escape(node.(*east.Footnote).Ref)), "</div></div>\n"
}

func (r *rendering) bracket(node ast.Node) string {
	b := node.(*bracket)
	label := html.EscapeString(b.label)
	if b.link == nil {
		return `<strong class="callout">` + label + `</strong>`
	}
	before, after := r.inward(*b.link)
	if b.class != "" {
		return `<sup class="` + b.class + `">` + before + label + after + `</sup>`
	}
	return before + label + after
}

func (r *rendering) autoLink(node ast.Node) string {
	link := node.(*ast.AutoLink)
	address := string(link.URL(r.source))
	if link.AutoLinkType == ast.AutoLinkEmail {
		address = "mailto:" + address
	}
	before, after := r.outward(address)
	return before + escape(link.Label(r.source)) + after
}

func (r *rendering) link(node ast.Node) (before, after string) {
	address := node.(*ast.Link).Destination
	before, after = r.leadTo(string(address))
	if !node.HasChildren() {
		before += "link"
	}
	return before, after
}

// image gives a picture's description, as a link unless it stands in one.
func (r *rendering) image(node ast.Node) (before, after string) {
	before, after = `<span class="picture">Picture`, "</span>"
	if node.HasChildren() {
		before += ": "
	}
	if node.Parent().Kind() == ast.KindLink {
		return before, after
	}
	opening, closing := r.leadTo(string(node.(*ast.Image).Destination))
	return opening + before, after + closing
}

// leadTo returns the tags around the text of a link with this address.
func (r *rendering) leadTo(address string) (before, after string) {
	const mostLinkBytes = 20 * longestPage
	r.linkBytes += len(address)
	if r.linkBytes > mostLinkBytes {
		return "", ""
	}
	if link := document.RelativeLink(address); r.note != nil && (link.Target != "" || link.Heading != "") {
		return r.inward(link)
	}
	return r.outward(address)
}

var webAddress = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// outward links only to the web and to mail. Any other address might run a script or open a program.
func (r *rendering) outward(address string) (before, after string) {
	if strings.HasPrefix(address, "www.") {
		address = "https://" + address
	}
	if !webAddress.MatchString(address) {
		const longest = 300
		return unlinked("elsewhere", strings.ToValidUTF8(address[:min(len(address), longest)], ""))
	}
	return `<a href="` + escape(util.URLEscape([]byte(address), true)) + `" target="_blank" rel="noopener noreferrer">`, "</a>"
}

func (r *rendering) inward(link document.Link) (before, after string) {
	target, isFile := r.note.follow(link)
	switch {
	case isFile:
		return unlinked("elsewhere", link.Target+" is a file that the memory does not hold")
	case target == nil:
		// The name may be that of a thing, or an alias of a note. A search finds both.
		name := html.EscapeString(link.Target)
		return `<a class="nowhere" data-search="` + name + `" title="No note has this name. Search for “` + name + `”">`, "</a>"
	}
	return fmt.Sprintf(`<a data-item="%s" data-at="%s">`, html.EscapeString(target.ID), html.EscapeString(link.Heading)), "</a>"
}

func unlinked(class, why string) (before, after string) {
	return `<span class="` + class + `" title="` + html.EscapeString(why) + `">`, "</span>"
}

// asWritten shows a text with no Markdown read in it.
func asWritten(text string, marked span) string {
	shown := html.EscapeString(text)
	if marked.start < marked.end {
		shown = html.EscapeString(text[:marked.start]) + `<span class="marked">` + html.EscapeString(text[marked.start:marked.end]) + "</span>" + html.EscapeString(text[marked.end:])
	}
	return `<p class="as-written">` + strings.Trim(shown, "\n") + "</p>\n"
}
