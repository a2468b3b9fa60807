package markdown

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var kindHighlight = ast.NewNodeKind("Highlight")

// highlight is the text between "==" and "==".
type highlight struct{ ast.BaseInline }

func (*highlight) Kind() ast.NodeKind { return kindHighlight }

func (h *highlight) Dump(source []byte, level int) { ast.DumpHelper(h, source, level, nil, nil) }

type highlightParser struct{}

func (highlightParser) Trigger() []byte { return []byte{'='} }

func (highlightParser) IsDelimiter(b byte) bool { return b == '=' }

func (highlightParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (highlightParser) OnMatch(int) ast.Node { return &highlight{} }

func (p highlightParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	if before == '=' {
		return nil
	}
	line, segment := block.PeekLine()
	signs := parser.ScanDelimiter(line, before, len("=="), p)
	if signs == nil || signs.OriginalLength != len("==") {
		return nil
	}
	// Between two ASCII letters or digits, as in "a==1 or b==2", the signs compare.
	if len(line) > len("==") && before < 128 && util.IsAlphaNumeric(byte(before)) && util.IsAlphaNumeric(line[len("==")]) {
		return nil
	}
	signs.Segment = segment.WithStop(segment.Start + len("=="))
	block.Advance(len("=="))
	pc.PushDelimiter(signs)
	return signs
}

var blockID = regexp.MustCompile(`^\^[A-Za-z0-9-]+\s*$`)

// blockIDParser hides the "^a1" at the end of a paragraph, which is there for links to lead to.
type blockIDParser struct{}

func (blockIDParser) Trigger() []byte { return []byte{'^'} }

func (blockIDParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if parent.Kind() != ast.KindParagraph && parent.Kind() != ast.KindTextBlock {
		return nil
	}
	line, segment := block.PeekLine()
	isLastLine := segment.Start >= parent.Lines().At(parent.Lines().Len()-1).Start
	if !isLastLine || !util.IsSpaceRune(block.PrecendingCharacter()) || !blockID.Match(line) {
		return nil
	}
	block.Advance(len(bytes.TrimSpace(line)))
	return ast.NewString(nil)
}

const commentSign = "%%"

// commentFinder notes where each "%%" outside code starts.
type commentFinder struct{ offsets []int }

func (*commentFinder) Trigger() []byte { return []byte{'%'} }

func (f *commentFinder) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if !bytes.HasPrefix(line, []byte(commentSign)) {
		return nil
	}
	f.offsets = append(f.offsets, segment.Start)
	block.Advance(len(commentSign))
	return ast.NewString(nil)
}

// dropComments takes all from one "%%" to the next out of the source, since a comment may span blocks.
func (r *rendering) dropComments() {
	if !bytes.Contains(r.source, []byte(commentSign)) {
		return
	}
	finder, p := &commentFinder{}, r.parser()
	p.AddOptions(parser.WithInlineParsers(util.Prioritized(finder, 500)))
	p.Parse(text.NewReader(r.source))
	slices.Sort(finder.offsets)
	for i := len(finder.offsets)/2*2 - 2; i >= 0; i -= 2 {
		comment := span{finder.offsets[i], finder.offsets[i+1] + len(commentSign)}
		r.source = slices.Delete(r.source, comment.start, comment.end)
		dropped := r.marked.within(comment)
		r.marked = span{r.marked.start - dropped.start, r.marked.end - dropped.end}
	}
}
