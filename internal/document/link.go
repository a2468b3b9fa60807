package document

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// longestReference is CommonMark's limit on the name in [text][name].
	longestReference = 999
	// longestAddress is more than any path of a file.
	longestAddress = 4096
	longestLabel   = 500
	// maxParentheses keeps an address that is never closed from being searched again and again.
	maxParentheses = 16
	whiteSpace     = " \t\n"
)

// definitions holds the links that lines such as "[name]: Plan.md" define. One
// that leads to no file has no Target.
type definitions map[string]Link

func referenceKey(name string) string { return util.ToLinkReference([]byte(name)) }

// Transform takes the definitions off the start of a paragraph. goldmark calls it.
func (d definitions) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	whole := textOfBlock(paragraph, reader.Source())
	rest := whole
	for size := d.define(rest); size > 0; size = d.define(rest) {
		rest = rest[size:]
	}
	if rest == whole {
		return
	}
	parent, lines := paragraph.Parent(), paragraph.Lines()
	// A list item that holds only definitions must not look empty, or it would end here.
	parent.InsertBefore(parent, paragraph, ast.NewTextBlock())
	if rest == "" {
		parent.RemoveChild(parent, paragraph)
		return
	}
	lines.SetSliced(strings.Count(whole[:len(whole)-len(rest)], "\n"), lines.Len())
}

// define reads the definition that starts the text, and returns the length of its lines, or 0.
func (d definitions) define(text string) int {
	name, rest, ok := cutDelimited(strings.TrimLeft(text, whiteSpace), '[', ']')
	if !ok || strings.TrimSpace(name) == "" || !strings.HasPrefix(rest, ":") {
		return 0
	}
	address, rest, ok := cutAddress(strings.TrimLeft(rest[1:], whiteSpace))
	if !ok {
		return 0
	}
	after, ok := cutLineEnd(skipTitle(rest))
	if !ok { // what looked like a title may be the next line of text
		after, ok = cutLineEnd(rest)
	}
	if !ok {
		return 0
	}
	key := referenceKey(name)
	if _, taken := d[key]; !taken {
		d[key] = RelativeLink(address)
	}
	return len(text) - len(after)
}

func cutLineEnd(text string) (rest string, ok bool) {
	text = strings.TrimLeft(text, " \t")
	if text == "" {
		return "", true
	}
	return strings.CutPrefix(text, "\n")
}

// linkAfter reads what follows [label]: "(address)", "[name]", "[]" or nothing. It returns the length of that.
func (d definitions) linkAfter(label, text string) (link Link, size int, ok bool) {
	if inside, ok := strings.CutPrefix(text, "("); ok {
		address, rest, _ := cutAddress(strings.TrimLeft(inside, whiteSpace))
		if rest, ok := strings.CutPrefix(strings.TrimLeft(skipTitle(rest), whiteSpace), ")"); ok {
			return RelativeLink(address), len(text) - len(rest), true
		}
	}
	if name, rest, ok := cutDelimited(text, '[', ']'); ok {
		size = len(text) - len(rest)
		if strings.TrimSpace(name) != "" {
			label = name
		}
	}
	if len(d) == 0 || len(label) > longestReference {
		return Link{}, 0, false
	}
	link, ok = d[referenceKey(label)]
	return link, size, ok
}

// cutDelimited cuts "[inside]" off the start of the text. Inside, both delimiters must be escaped.
func cutDelimited(text string, opener, closer byte) (inside, rest string, ok bool) {
	if text == "" || text[0] != opener {
		return "", text, false
	}
	for i := 1; i < len(text); i++ {
		switch {
		case isEscape(text[i:]):
			i++
		case text[i] == closer:
			return text[1:i], text[i+1:], true
		case text[i] == opener:
			return "", text, false
		}
	}
	return "", text, false
}

// cutAddress cuts off the address of a link, bare or in angle brackets. If there is none, rest is the text.
func cutAddress(text string) (address, rest string, ok bool) {
	if strings.HasPrefix(text, "<") {
		address, rest, ok = cutDelimited(text, '<', '>')
		if strings.Contains(address, "\n") {
			return "", text, false
		}
		return address, rest, ok
	}
	if _, size := WikilinkAt(text[:min(len(text), LongestWikilink)]); size > 0 && strings.HasPrefix(text[size:], ")") {
		return text[:size], text[size:], true
	}
	end := 0
	for depth := 0; end < len(text) && !util.IsSpace(text[end]) && (depth > 0 || text[end] != ')'); end++ {
		switch {
		case isEscape(text[end:]):
			end++
		case text[end] == '(':
			depth++
		case text[end] == ')':
			depth--
		}
		if depth > maxParentheses {
			return "", text, false
		}
	}
	return text[:end], text[end:], end > 0
}

// skipTitle returns what follows the title after an address, or the text if it starts with none.
func skipTitle(text string) string {
	start := strings.TrimLeft(text, whiteSpace)
	if len(start) == len(text) {
		return text
	}
	for _, marks := range []string{`""`, `''`, `()`} {
		if _, rest, ok := cutDelimited(start, marks[0], marks[1]); ok {
			return rest
		}
	}
	return text
}

var urlStart = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:|//|www\.)`)

// RelativeLink reads the address of a Markdown link. The link has no Target if the address is not that of a file.
func RelativeLink(address string) Link {
	if len(address) > longestAddress {
		return Link{}
	}
	// Logseq links to a page by [label]([[Page]]), and to a block by [label](((id))).
	if link, size := WikilinkAt(address); size == len(address) || strings.HasPrefix(address, "((") {
		return link
	}
	address = string(util.ResolveEntityNames(util.UnescapePunctuations([]byte(address))))
	target, part, _ := strings.Cut(address, "#")
	if urlStart.MatchString(target) {
		return Link{}
	}
	return Link{Target: unescape(target), Heading: unescape(part), Relative: true}
}

// unescape leaves text alone that was never encoded, such as "100%.md".
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return strings.ToValidUTF8(decoded, "\uFFFD")
	}
	return text
}

// labelParser can take quadratic time, which is harmless on longestLabel bytes.
var labelParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1000)),
	parser.WithInlineParsers(parser.DefaultInlineParsers()...),
)

// labelContext tells labelParser which names are defined, for the image in [![badge][name]](file).
type labelContext struct {
	parser.Context
	defined definitions
}

func (c labelContext) Reference(key string) (parser.Reference, bool) {
	_, ok := c.defined[key]
	return parser.NewReference(nil, nil, nil), ok
}

// plainLabel returns the text of a link without its markup: "the plan" for "the *plan*".
func (d definitions) plainLabel(label string) string {
	label = clip(label, longestLabel)
	if !strings.ContainsAny(label, "*_`<[\n") {
		return label
	}
	// The quotes keep white space at the ends of the label.
	source := []byte(`"` + label + `"`)
	root := labelParser.Parse(text.NewReader(source), parser.WithContext(labelContext{parser.NewContext(), d}))
	var out strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := node.(*ast.Text); ok && entering {
			out.Write(t.Value(source))
			if t.SoftLineBreak() {
				out.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSuffix(strings.TrimPrefix(out.String(), `"`), `"`)
}
