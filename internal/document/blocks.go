package document

import (
	"context"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxBlocks bounds the memory of the tree: a list item of four bytes takes about 500 there.
	maxBlocks = 500_000
	// maxDepth bounds the time of a line, which is checked against every open block.
	// A level of a list counts twice. Marks that would nest deeper are read as text.
	maxDepth = 64
)

// blockReader feeds one document to goldmark. Once err is set, it reports the end of the text.
type blockReader struct {
	text.Reader
	ctx    context.Context
	blocks int
	err    error
}

// parseBlocks finds the paragraphs, headings, lists and code of a text, and the
// definitions of its links. It leaves the markup within them to inlineScanner,
// since goldmark's time on that can grow with the square of a paragraph's length.
func parseBlocks(ctx context.Context, source []byte) (ast.Node, definitions, error) {
	reader := &blockReader{Reader: text.NewReader(source), ctx: ctx}
	// The parser of footnotes keeps "[^1]: [[Note]]" from being read as a link's definition.
	parsers := append(parser.DefaultBlockParsers(), util.Prioritized(extension.NewFootnoteBlockParser(), 999), TabbedLists())
	for i, p := range parsers {
		parsers[i].Value = boundedParser{p.Value.(parser.BlockParser), reader}
	}
	defined := definitions{}
	root := parser.NewParser(
		parser.WithBlockParsers(parsers...),
		parser.WithParagraphTransformers(util.Prioritized(defined, 100)),
	).Parse(reader)
	return root, defined, reader.err
}

// Blocks returns the blocks of a Markdown text as the importer sees them, with no markup read within them.
func Blocks(ctx context.Context, source []byte) (ast.Node, error) {
	root, _, err := parseBlocks(ctx, source)
	return root, err
}

// Headings returns the headings that start a section: those outside any other block, and those that start an item of an outline.
func Headings(parent ast.Node) (headings []*ast.Heading) {
	for block := parent.FirstChild(); block != nil; block = block.NextSibling() {
		switch h, isHeading := block.(*ast.Heading); {
		case block.Kind() == ast.KindList, block.Kind() == ast.KindListItem, block.Kind() == KindTabbed:
			headings = append(headings, Headings(block)...)
		case !isHeading || h.Lines().Len() == 0:
		case parent.Kind() == ast.KindDocument, h.PreviousSibling() == nil && h.Pos() < h.Lines().At(0).Start: // it starts with "#"
			headings = append(headings, h)
		}
	}
	return headings
}

// AdvanceLine skips the rest of the text after a failure, as goldmark has no other way to stop.
func (r *blockReader) AdvanceLine() {
	r.Reader.AdvanceLine()
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	for r.err != nil {
		if line, _ := r.PeekLine(); line == nil {
			return
		}
		r.Reader.AdvanceLine()
	}
}

// boundedParser makes a block parser of goldmark respect maxBlocks and maxDepth.
type boundedParser struct {
	parser.BlockParser
	reader *blockReader
}

func (p boundedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if NestsTooDeep(parent, p) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.reader.blocks++
	}
	if p.reader.blocks > maxBlocks && p.reader.err == nil {
		p.reader.err = tooLarge("have %d paragraphs, list items and other blocks at most", maxBlocks)
	}
	return node, state
}

// NestsTooDeep reports whether a parser must not open a block in parent. The limit spares two blocks: the
// item of a list, since a list can't be empty, and a paragraph (it has no trigger), which holds no further block.
func NestsTooDeep(parent ast.Node, p parser.BlockParser) bool {
	return parent.Kind() != ast.KindList && p.Trigger() != nil && depthOf(parent) >= maxDepth
}

func depthOf(node ast.Node) (depth int) {
	for ; node.Parent() != nil; node = node.Parent() {
		depth++
	}
	return depth
}

// textOfBlock joins the lines of a block, without the marks of the lists and quotes around it.
func textOfBlock(block ast.Node, source []byte) string {
	return string(block.Lines().Value(source))
}
