package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// longestPassage lets several passages fit in the budget of one recall.
	longestPassage = 1600
	// shortestPart is the least that is cut off a section that is too long.
	shortestPart   = longestPassage / 3
	longestHeading = 200
	// maxSections bounds the passages of a document, since each takes kilobytes of
	// memory however short it is. With more headings, short sections share a passage.
	maxSections = 5000
)

// outline is a text with the places of its headings and of its source's lines.
type outline struct {
	text     string
	headings []heading
	lines    []lineStart
}

type heading struct {
	offset int
	text   string
}

// lineStart maps an offset in the text to the line of the source that starts there.
type lineStart struct{ offset, line int }

func lineStarts(text string, first int) (starts []lineStart) {
	offset := 0
	for line := range strings.Lines(text) {
		starts = append(starts, lineStart{offset, first + len(starts)})
		offset += len(line)
	}
	return starts
}

func (o outline) lineAt(offset int) int {
	next, _ := slices.BinarySearchFunc(o.lines, offset+1, func(s lineStart, offset int) int { return cmp.Compare(s.offset, offset) })
	return o.lines[next-1].line
}

// indentAt returns the spaces and tabs before an offset, if nothing else stands before it on its line.
func (o outline) indentAt(offset int) string {
	before := strings.TrimRight(o.text[:offset], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") {
		return ""
	}
	return clip(o.text[len(before):offset], longestPassage)
}

// passages cuts the text at its headings, and cuts long sections further. It drops
// the first heading if that repeats the title and another heading follows at once.
func (o outline) passages(title string) (passages []Passage) {
	sections := o.sections()
	for i, section := range sections {
		end := len(o.text)
		if i+1 < len(sections) {
			end = sections[i+1].offset
			if i == 1 && section.text == title && strings.Trim(o.text[section.offset:end], "#= \t\n") == title {
				continue
			}
		}
		rest := strings.TrimLeftFunc(o.text[section.offset:end], unicode.IsSpace)
		for rest != "" {
			size := firstPart(rest)
			start := end - len(rest)
			p := Passage{Text: strings.TrimSpace(rest[:size]), Heading: section.text, Line: o.lineAt(start), Indent: o.indentAt(start)}
			if last := len(passages) - 1; last >= 0 && passages[last].Line == p.Line {
				p.Rank = passages[last].Rank + 1
			}
			passages = append(passages, p)
			rest = strings.TrimLeftFunc(rest[size:], unicode.IsSpace)
		}
	}
	return passages
}

// sections returns the start of the text, and the headings at which it is cut.
func (o outline) sections() []heading {
	sections := []heading{{}}
	for i, h := range o.headings {
		end := len(o.text)
		if i+1 < len(o.headings) {
			end = o.headings[i+1].offset
		}
		fitsInLast := i > 0 && end-sections[len(sections)-1].offset <= longestPassage
		if len(o.headings) <= maxSections || !fitsInLast {
			sections = append(sections, h)
		}
	}
	return sections
}

// firstPart returns how much of the text makes one passage. It ends at a
// paragraph if it can, else at a line, a sentence or a word.
func firstPart(text string) int {
	if len(text) <= longestPassage {
		return len(text)
	}
	for _, gap := range []string{"\n\n", "\n", ". ", "。", " "} {
		if i := strings.LastIndex(text[shortestPart:longestPassage], gap); i >= 0 {
			return shortestPart + i + len(gap)
		}
	}
	size := longestPassage
	for size > shortestPart && !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}

// headingText shortens a heading to one line. The text of its passage keeps all of it.
func headingText(text string) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() > longestHeading {
			break
		}
		line.WriteString(word + " ")
	}
	return clip(strings.TrimSuffix(line.String(), " "), longestHeading)
}
