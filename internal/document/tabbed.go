package document

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// KindTabbed is the kind of a block that only takes the indent off the list in it.
var KindTabbed = ast.NewNodeKind("Tabbed")

type tabbed struct {
	ast.BaseBlock
	indent int
}

func (*tabbed) Kind() ast.NodeKind { return KindTabbed }

func (t *tabbed) Dump(source []byte, level int) { ast.DumpHelper(t, source, level, nil, nil) }

// TabbedLists reads outlines as Logseq writes them. To plain Markdown, a bullet that is indented
// by a tab is code if it follows a heading, and underlines the line above it if it is empty.
func TabbedLists() util.PrioritizedValue { return util.Prioritized(tabbedParser{}, 50) }

type tabbedParser struct{}

func (tabbedParser) Trigger() []byte { return []byte{'-'} }

func (tabbedParser) CanInterruptParagraph() bool { return true }

func (tabbedParser) CanAcceptIndentedLine() bool { return true }

func (tabbedParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	const codeIndent = 4
	line, segment := reader.PeekLine()
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	content := bytes.TrimSpace(line)
	isMisread := string(content) == "-" || indent >= codeIndent && bytes.HasPrefix(content, []byte("- "))
	if !isMisread || indent == 0 || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	source := reader.Source()
	if source[bytes.LastIndexByte(source[:segment.Start], '\n')+1] != '\t' {
		return nil, parser.NoChildren
	}
	reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), indent))
	return &tabbed{indent: indent}, parser.HasChildren
}

func (tabbedParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if !util.IsBlank(line) {
		size, padding := util.IndentPosition(line, reader.LineOffset(), node.(*tabbed).indent)
		if size < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(size, padding)
	}
	return parser.Continue | parser.HasChildren
}

func (tabbedParser) Close(ast.Node, text.Reader, parser.Context) {}
