package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"
)

// maxOpenBrackets is how many unclosed "[" are remembered. Older ones stay text.
const maxOpenBrackets = 16

// inlineScanner finds the links and tags in the text of one block. Its time is
// linear: a search ahead either consumes what it passed, or is not made twice.
type inlineScanner struct {
	*collector
	text string
	// startsItem says that the block is the first in a list item, where a relation may stand.
	startsItem bool

	brackets []bracket
	// lastRuns maps a length to the start of the last run of backticks of that length.
	// It is filled when a run is never closed, so that later runs need not search again.
	lastRuns map[int]int
	// missing holds the ends of HTML, such as "-->", that the rest of the text lacks.
	missing []string
}

// bracket is a "[" that may yet turn out to start a link.
type bracket struct {
	labelStart int
	image      bool
	holdsLink  bool // a link can't hold another
}

func (s *inlineScanner) scan() error {
	for at := 0; ; {
		skipped := strings.IndexAny(s.text[at:], "\\`<[]!#%")
		if skipped < 0 {
			return nil
		}
		at = s.markup(at + skipped)
		if err := s.check(); err != nil {
			return err
		}
	}
}

// markup reads the markup that may start at this offset, and returns where it ends.
func (s *inlineScanner) markup(at int) int {
	if size := s.obsidianMarkup(at); size > 0 {
		return at + size
	}
	switch rest := s.text[at:]; {
	case isEscape(rest):
		return at + 2
	case rest[0] == '`':
		return s.codeSpan(at)
	case rest[0] == '<':
		return at + max(s.html(rest), 1)
	case rest[0] == '[':
		return s.open(bracket{labelStart: at + 1})
	case strings.HasPrefix(rest, "!["):
		return s.open(bracket{labelStart: at + 2, image: true})
	case rest[0] == ']':
		return s.close(at)
	}
	return at + 1
}

func isEscape(text string) bool { return len(text) > 1 && text[0] == '\\' && util.IsPunct(text[1]) }

// codeSpan returns the end of the code that a run of backticks opens, or the end of the run if nothing closes it.
func (s *inlineScanner) codeSpan(at int) int {
	_, end := s.nextRun(at)
	if s.lastRuns != nil && s.lastRuns[end-at] < end {
		return end
	}
	for start, stop := s.nextRun(end); start < stop; start, stop = s.nextRun(stop) {
		if stop-start == end-at {
			return stop
		}
	}
	s.lastRuns = map[int]int{}
	for start, stop := s.nextRun(end); start < stop; start, stop = s.nextRun(stop) {
		s.lastRuns[stop-start] = start
	}
	return end
}

// nextRun returns the next run of backticks, which is empty if there is none.
func (s *inlineScanner) nextRun(from int) (start, stop int) {
	i := strings.IndexByte(s.text[from:], '`')
	if i < 0 {
		return 0, 0
	}
	return from + i, len(s.text) - len(strings.TrimLeft(s.text[from+i:], "`"))
}

// tagOrAutolink follows CommonMark's definitions of an HTML tag and of an address in angle brackets.
var tagOrAutolink = regexp.MustCompile(`^<(?:[A-Za-z][A-Za-z0-9.+-]+:[^\x00-\x20<>]*` +
	`|[A-Za-z][A-Za-z0-9-]*(?:\s+[A-Za-z_:][\w:.-]*(?:\s*=\s*(?:[^\x00-\x20"'=<>\x60]+|'[^']*'|"[^"]*"))?)*\s*/?)>`)

// html returns the length of the tag, comment or autolink that starts the text, or 0.
func (s *inlineScanner) html(text string) int {
	var end string
	switch {
	case strings.HasPrefix(text, "<!--"):
		end = "-->"
	case strings.HasPrefix(text, "<?"):
		end = "?>"
	case strings.HasPrefix(text, "<![CDATA["):
		end = "]]>"
	case len(text) > 2 && text[1] == '!' && 'A' <= text[2] && text[2] <= 'Z':
		end = ">"
	default:
		return len(tagOrAutolink.FindString(text))
	}
	if slices.Contains(s.missing, end) {
		return 0
	}
	i := strings.Index(text, end)
	if i < 0 {
		s.missing = append(s.missing, end)
		return 0
	}
	return i + len(end)
}

func (s *inlineScanner) open(b bracket) int {
	if len(s.brackets) == maxOpenBrackets {
		s.brackets = slices.Delete(s.brackets, 0, 1)
	}
	s.brackets = append(s.brackets, b)
	return b.labelStart
}

// close reads the link that a "]" ends, if any.
func (s *inlineScanner) close(at int) int {
	if len(s.brackets) == 0 {
		return at + 1
	}
	opener := s.brackets[len(s.brackets)-1]
	s.brackets = s.brackets[:len(s.brackets)-1]
	if opener.holdsLink && !opener.image {
		return at + 1
	}
	label := s.text[opener.labelStart:at]
	link, size, ok := s.defined.linkAfter(label, s.text[at+1:])
	if !ok {
		return at + 1
	}
	if link.Target != "" {
		link.Label, link.Embed = s.defined.plainLabel(label), opener.image
		s.addLink(link)
	}
	if !opener.image {
		for i := range s.brackets {
			s.brackets[i].holdsLink = true
		}
	}
	return at + 1 + size
}
