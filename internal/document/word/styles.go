package word

import (
	"cmp"
	"regexp"
	"strings"

	"loregraph/internal/lists"
)

// These are the levels of a block, beside those of headings, which go from 1 to 9.
const (
	bodyLevel  = 0
	titleLevel = -1
	// contentsLevel is for the lines of a table of contents, whether or not a field made them.
	contentsLevel = -2
)

// style is what matters here of the format of a paragraph or a run.
type style struct {
	level         int
	list, depth   string
	hidden        bool
	struck        bool
	isSuperscript bool
}

// The names of Word's own styles are stored in English in every language. Their ids are not.
var (
	headingName  = regexp.MustCompile(`^heading ?([1-9])$`)
	contentsName = regexp.MustCompile(`^toc ?([1-9]|heading)$`)
)

// styles finds a style by its id.
type styles struct {
	defined  map[string]*element
	resolved map[string]style
}

func readStyles(part *element) styles {
	const mostStyles = 20_000 // bounds the depth of get's calls to itself
	s := styles{defined: map[string]*element{}, resolved: map[string]style{}}
	for _, e := range lists.First(part.all("style"), mostStyles) {
		s.defined[e.attr("styleId")] = e
	}
	return s
}

// get returns a style with what it inherits. Some programs use an id such as Heading1 and never define it.
func (s styles) get(id string) style {
	if known, ok := s.resolved[id]; ok || id == "" {
		return known
	}
	s.resolved[id] = style{} // ends a circle of styles that are based on each other
	e := s.defined[id]
	own := s.get(e.value("basedOn")).withParagraph(e.child("pPr")).withRun(e.child("rPr"))
	name := strings.ToLower(cmp.Or(e.value("name"), id))
	switch heading := headingName.FindStringSubmatch(name); {
	case heading != nil:
		own.level = number(heading[1], 9)
	case name == "title":
		own.level = titleLevel
	case name == "subtitle":
		own.level = bodyLevel
	case contentsName.MatchString(name):
		own.level = contentsLevel
	case own.level == contentsLevel: // a style that only borrows the look
		own.level = bodyLevel
	}
	s.resolved[id] = own
	return own
}

// withParagraph applies the properties of a paragraph.
func (s style) withParagraph(properties *element) style {
	if level := properties.value("outlineLvl"); level != "" && s.level >= bodyLevel {
		s.level = (number(level, 9) + 1) % 10 // they count from 0, and 9 means none
	}
	s.list = cmp.Or(properties.value("numPr", "numId"), s.list)
	s.depth = cmp.Or(properties.value("numPr", "ilvl"), s.depth)
	return s
}

// withRun applies the properties of a run, which is a piece of text in one format.
func (s style) withRun(properties *element) style {
	if vanish := properties.child("vanish"); vanish != nil {
		s.hidden = vanish.isOn()
	}
	if strike := properties.child("strike"); strike != nil {
		s.struck = strike.isOn()
	}
	s.struck = s.struck || properties.child("dstrike").isOn()
	if align := properties.value("vertAlign"); align != "" {
		s.isSuperscript = align == "superscript"
	}
	return s
}

// ofRun returns the format of a run in a paragraph that has the given one.
func (s styles) ofRun(properties *element, paragraph style) style {
	own := s.get(properties.value("rStyle"))
	own.hidden = own.hidden || paragraph.hidden
	own.struck = own.struck || paragraph.struck
	return own.withRun(properties)
}
