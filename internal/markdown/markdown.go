// Package markdown turns notes and messages into HTML that the page can show as it is.
//
// The HTML runs nothing and fetches nothing: tags in the text stay text, and a picture becomes
// a link. A link within the memory has data-item and data-at, from which the page makes its address.
// One to a missing note has data-search.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"loregraph/internal/document"
)

// longestPage is the most bytes that goldmark gets at once. Its time on a paragraph can grow with the square of the length.
const longestPage = 48 << 10

// Prompt shows what a person typed, sign for sign. Much of it is pasted code, which Markdown would change.
func Prompt(typed string) string { return asWritten(typed, span{}) }

// Message renders what an assistant said, with every line break. Its headings start at h3.
func Message(said string) string {
	if len(said) > longestPage {
		return asWritten(said, span{})
	}
	return (&rendering{source: []byte(said), topLevel: 3}).html(parser.NewContext())
}

// rendering is one text on its way to HTML.
type rendering struct {
	source   []byte
	topLevel int   // of headings
	note     *Note // nil for a message
	marked   span
	// linkBytes counts the addresses written, since one long definition can be used many times.
	linkBytes int
}

// span is a range of bytes. It may be empty.
type span struct{ start, end int }

func (s span) overlaps(other span) bool { return max(s.start, other.start) < min(s.end, other.end) }

// within returns the part of s that lies in outer, counted from the start of outer.
func (s span) within(outer span) span {
	clamp := func(offset int) int { return min(max(offset, outer.start), outer.end) - outer.start }
	return span{clamp(s.start), clamp(s.end)}
}

func (r *rendering) html(known parser.Context) string {
	root := r.parser().Parse(text.NewReader(r.source), parser.WithContext(known))
	r.adjust(root)
	r.mark(root, len(r.source))
	var out strings.Builder
	// Rendering fails only if its writer does, and a Builder never does.
	_ = renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(r, 100),
		// The page's content security policy forbids the style attribute, which is the default.
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(html.NewRenderer(), 1000),
	)).Render(&out, r.source, root)
	return out.String()
}

func (r *rendering) parser() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(), util.Prioritized(footnoteInPlace{extension.NewFootnoteBlockParser()}, 999))
	if r.note != nil {
		blocks = append(blocks, document.TabbedLists())
	}
	for i, p := range blocks {
		blocks[i].Value = shallow{p.Value.(parser.BlockParser)}
	}
	p := parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(bracketParser{r.note}, 10),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 20),
			util.Prioritized(doubleTilde{extension.NewStrikethroughParser()}, 500),
			util.Prioritized(extension.NewLinkifyParser(), 999),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(filledTables{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
	if r.note != nil {
		p.AddOptions(parser.WithInlineParsers(util.Prioritized(highlightParser{}, 500), util.Prioritized(blockIDParser{}, 500)))
	}
	return p
}

// shallow gives a parser the importer's limit on nesting.
type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if document.NestsTooDeep(parent, p) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// footnoteInPlace leaves a footnote where it was written. goldmark would move it to the
// end, and drop it if nothing on the same page refers to it.
type footnoteInPlace struct{ parser.BlockParser }

func (footnoteInPlace) Close(ast.Node, text.Reader, parser.Context) {}

// doubleTilde strikes out only between "~~" and "~~", since "from 5~10 to 20~30" means no such thing.
type doubleTilde struct{ parser.InlineParser }

func (p doubleTilde) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// filledTables leaves a table as text if it would have more cells than bytes.
// Short rows are filled up, so a few kilobytes could otherwise make millions of cells.
type filledTables struct{ parser.ParagraphTransformer }

func (t filledTables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	whole := paragraph.Lines().Value(reader.Source())
	for line := range bytes.Lines(whole) {
		if bytes.Count(line, []byte("|"))*paragraph.Lines().Len() > len(whole) {
			return
		}
	}
	t.ParagraphTransformer.Transform(paragraph, reader, pc)
}
