// Package document reads plain text, Markdown, HTML, PDF and Word into passages that cite
// their source, and stores them.
package document

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

const (
	// MaxSize is the most bytes of text that one document may have.
	MaxSize  = 16 << 20
	maxLines = 1_000_000
)

// Document is a text that has been read, and not yet stored.
type Document struct {
	ID    string
	Title string
	// Source is what passages cite, and File the file that holds them, if any.
	Source, File string
	Hash         string         // of the text
	Properties   rawjson.Object // from front matter
	Labels       []string
	Passages     []Passage
	Links        []Link
	// Observations and Relations are those of a note of basic-memory.
	Observations []Observation
	Relations    []Relation
	// Problems are warnings about parts that were not read as their author meant them.
	Problems []string

	titleIsHeading bool
	markdown       string // the whole text, if it is that
}

// Passage is a section, or a part of a long one.
type Passage struct {
	ID            string // set by Save, if empty
	Text, Heading string
	Line          int    // where it starts, from 1
	Indent        string // see graph.IndentKey
	Rank          int    // see graph.RankKey
}

// Link is a reference to another file, as it was written.
type Link struct {
	Target  string `json:"target"`
	Heading string `json:"heading,omitempty"`
	Label   string `json:"label,omitempty"`
	Embed   bool   `json:"embed,omitempty"`
	// Relation is the word before a wikilink in a list item, as in "- part_of [[Atlas]]".
	Relation string `json:"relation,omitempty"`
	// Relative marks a Markdown link, whose path starts in its own folder.
	Relative bool `json:"relative,omitempty"`
	// Tag marks a tag of Logseq, which is a link only if a page has its name.
	Tag bool `json:"tag,omitempty"`
}

// Size returns how many bytes of text the link holds.
func (l Link) Size() int { return len(l.Target) + len(l.Heading) + len(l.Label) + len(l.Relation) }

// IsMarkdown reports whether a file's name says that it holds Markdown.
func IsMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown") }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, extensionOf(name))
}

var htmlStart = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html|head|body)[\s>]`)

// looksLikeHTML accepts a whole page, and a fragment that starts and ends with
// a tag. Markdown often starts with one too, but has headings of its own.
func looksLikeHTML(text string) bool {
	const longestProlog = 64 << 10
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "<") {
		return false
	}
	isFragment := strings.HasSuffix(text, ">") && strings.Contains(text, "</") && !strings.Contains(text, "\n\n#")
	return isFragment || htmlStart.MatchString(clip(text, longestProlog))
}

// Parse reads a text whose lines end in "\n". The extension of name, which
// may be empty, gives the format. If it does not, the text itself decides.
func Parse(ctx context.Context, name, text string) (*Document, error) {
	if len(text) > MaxSize {
		return nil, errTooLong
	}
	if strings.Count(text, "\n") > maxLines {
		return nil, errTooManyLines
	}
	if strings.HasPrefix(text, pdfMark) {
		return nil, errUnnamedPDF
	}
	if isBinary(text) {
		return nil, errNotText
	}
	d := &Document{Hash: Hash(text)}
	var err error
	switch {
	case IsMarkdown(name):
		err = d.readMarkdown(ctx, text)
	case isHTML(name), looksLikeHTML(text):
		err = d.readHTML(ctx, text)
	case name == "":
		err = d.readMarkdown(ctx, text)
	default:
		d.Passages = outline{text: text, lines: lineStarts(text, 1)}.without(encodedData(text)).passages("")
	}
	return d, err
}

// ParseWithout is Parse, with the credentials that the filter finds removed.
func ParseWithout(ctx context.Context, filter *secrets.Filter, name, text string) (*Document, error) {
	// This first pass finds a private key while it is whole, before it is cut into passages.
	d, err := Parse(ctx, name, filter.Lines(text))
	if err != nil {
		return nil, err
	}
	// The second finds tokens that HTML tags, entities or escapes had hidden.
	d.removeSecrets(filter)
	return d, nil
}

func (d *Document) removeSecrets(filter *secrets.Filter) {
	d.Title = filter.Text(d.Title)
	// In front matter, YAML has taken the placeholder's brackets for a list.
	d.Properties = rawjson.Object(strings.ReplaceAll(string(filter.Object(d.Properties)), `:["secret removed"]`, `:"`+secrets.Placeholder+`"`))
	for i := range d.Passages {
		p := &d.Passages[i]
		p.Text, p.Heading = filter.Text(p.Text), filter.Text(p.Heading)
	}
}

var (
	errNotText      = fault.Invalid("this is not text, Markdown, HTML, PDF or Word (.docx). Convert it to one of those first")
	errTooLong      = tooLarge("take %d MiB at most", MaxSize>>20)
	errTooManyLines = tooLarge("have %d lines at most", maxLines)
)

func tooLarge(limit string, args ...any) error {
	return fault.New(fault.TooLarge, "a document may "+limit+". Split it into several", args...)
}

// isBinary allows a few control characters, which pasted text often has.
func isBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		if b := text[i]; b < '\t' || b > '\r' && b < ' ' && b != '\x1b' {
			controls++
		}
	}
	return controls > 2+len(text)/200
}

// Hash returns a short digest of the texts.
func Hash(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

// FitID returns a valid id that stands for the text, and leaves room for the ids of passages.
func FitID(text string) string {
	const longest = 380
	id := strings.ReplaceAll(clip(text, longest), "\x00", "")
	if id != text {
		id += "~" + Hash(text)
	}
	return id
}

// clip returns at most size bytes of valid UTF-8.
func clip(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }
