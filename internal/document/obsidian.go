package document

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

const wikilinkSyntax = `(!?)\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+)\]\]`

// LongestWikilink is the most bytes that a wikilink or a tag may take.
const LongestWikilink = 2000

var (
	wikilink      = regexp.MustCompile(wikilinkSyntax)
	wikilinkStart = regexp.MustCompile("^" + wikilinkSyntax)
	tagStart      = regexp.MustCompile(`^#[\pL\pM\pN\p{So}_/-]+`)
)

// obsidianMarkup reads what Obsidian adds to Markdown: a wikilink, a tag, or the
// "%%" at either end of a comment. It returns the length of that, or 0.
func (s *inlineScanner) obsidianMarkup(at int) int {
	rest := s.text[at:min(len(s.text), at+LongestWikilink)]
	switch {
	case strings.HasPrefix(rest, "%%"):
		s.toggleComment()
		return len("%%")
	case strings.HasPrefix(rest, "[["), strings.HasPrefix(rest, "![["):
		link, size := WikilinkAt(rest)
		if link.Target != "" {
			if s.startsItem {
				link.Relation = relationAround(s.text[:at], rest[size:])
			}
			s.addLink(link)
		}
		return size
	case strings.HasPrefix(rest, "#[["): // a tag of Logseq, which is read as a link next
		if link, _ := WikilinkAt(rest[1:]); link.Target != "" && endsInSpace(s.text[:at]) {
			s.doc.Labels = append(s.doc.Labels, strings.ReplaceAll(link.Target, ",", " "))
		}
	case rest[0] == '#' && endsInSpace(s.text[:at]):
		if tag := tagStart.FindString(rest); strings.Trim(tag, "#0123456789/-") != "" {
			s.doc.Labels = append(s.doc.Labels, tag[1:])
			return len(tag)
		}
	}
	return 0
}

// endsInSpace also accepts the empty text before the start of a block.
func endsInSpace(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return text == "" || unicode.IsSpace(last)
}

// A relation of basic-memory is a list item of one word or a quoted phrase, a
// wikilink, and perhaps a remark in brackets.
var (
	relationName = regexp.MustCompile(`^(?:(\pL[\pL\pM\pN_-]*)|"([^"]+)"|'([^']+)')[ \t]+$`)
	relationEnd  = regexp.MustCompile(`^\s*(\(.*\)\s*)?$`)
)

// relationAround returns "part_of" for the text around the link in "part_of [[Atlas]] (since May)",
// and nothing if that text is no relation.
func relationAround(before, after string) string {
	const longest = 100
	if len(before) > longest {
		return ""
	}
	name := relationName.FindStringSubmatch(string(util.UnescapePunctuations([]byte(before))))
	if line, _, _ := strings.Cut(after, "\n"); name == nil || !relationEnd.MatchString(line) {
		return ""
	}
	return strings.Join(name[1:], "")
}

// WikilinkAt returns the wikilink that starts a text, and its length, which is 0 if there is none.
func WikilinkAt(text string) (Link, int) {
	match := wikilinkStart.FindStringSubmatch(text)
	if match == nil {
		return Link{}, 0
	}
	return parseWikilink(match[1], match[2]), len(match[0])
}

// parseWikilink reads "Note#Part|shown". In a table the bar is written "\|".
func parseWikilink(bang, inner string) Link {
	address, label, _ := strings.Cut(inner, "|")
	target, part, _ := strings.Cut(strings.TrimSuffix(address, `\`), "#")
	if part == "" && target != "" {
		target = strings.TrimSuffix(address, `\`) // as in "C#"
	}
	return Link{Target: strings.TrimSpace(target), Heading: strings.TrimSpace(part), Label: strings.TrimSpace(label), Embed: bang != ""}
}
