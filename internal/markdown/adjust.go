package markdown

import (
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"loregraph/internal/document"
)

// adjust fits a parsed text to the page.
func (r *rendering) adjust(root ast.Node) {
	var levels headingLevels
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = min(r.topLevel+levels.depth(n.Level), 6)
		case *east.Table:
			n.SetAttributeString("tabindex", "0") // so that a keyboard can scroll it
		case *ast.Paragraph, *ast.TextBlock:
			keepLineBreaks(n)
		}
		return ast.WalkContinue, nil
	})
}

// headingLevels holds the levels of the headings that are open, as they were written.
type headingLevels []int

// depth returns how many headings stand above the next one, so that no level is skipped.
func (open *headingLevels) depth(level int) int {
	for len(*open) > 0 && (*open)[len(*open)-1] >= level {
		*open = (*open)[:len(*open)-1]
	}
	*open = append(*open, level)
	return len(*open) - 1
}

func keepLineBreaks(node ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if t, ok := child.(*ast.Text); ok && t.SoftLineBreak() {
			t.SetHardLineBreak(true)
		}
		keepLineBreaks(child)
	}
}

// mark gives the class "marked" to the blocks in parent that the marked bytes touch. parent ends at end.
// Of a list or a table, only the items or rows are marked.
func (r *rendering) mark(parent ast.Node, end int) {
	for block := parent.LastChild(); block != nil; block = block.PreviousSibling() {
		start, known := startOf(block, r.source)
		if !known {
			continue
		}
		switch {
		case !r.marked.overlaps(span{start, end}):
		case block.Kind() == ast.KindList, block.Kind() == east.KindTable, block.Kind() == document.KindTabbed:
			r.mark(block, end)
		default:
			block.SetAttributeString("class", "marked")
		}
		end = start
	}
}

// startOf returns the offset of the line on which a block starts.
func startOf(block ast.Node, source []byte) (offset int, known bool) {
	offset = block.Pos()
	// The position of a heading with a line under it is that of the line.
	if block.Kind() == ast.KindHeading && block.Lines().Len() > 0 {
		offset = block.Lines().At(0).Start
	}
	if offset < 0 {
		return 0, false
	}
	offset = min(offset, len(source))
	for offset > 0 && source[offset-1] != '\n' {
		offset--
	}
	return offset, true
}
