package word

import "strings"

// field is text that Word computes, such as a date. It has a code, and then the code's last result.
// Its marks stand among the text, and it may end many paragraphs after it began.
type field struct {
	code        []byte
	start, stop int // of the code, as places in fieldScanner.seen
}

type fieldScanner struct {
	inHeaderOrFooter bool
	open             []field
	seen             []*element
}

// dropFields marks the codes of fields as dropped, and also the results that only repeat the
// document, such as its table of contents. A field that never ends drops nothing. In a header
// or a footer, it drops the paragraphs that give the page's number.
func dropFields(root *element, inHeaderOrFooter bool) {
	s := fieldScanner{inHeaderOrFooter: inHeaderOrFooter}
	s.scan(root, root)
}

func (s *fieldScanner) scan(e, paragraph *element) {
	last := len(s.open) - 1
	switch mark := e.attr("fldCharType"); {
	case e.name == "p":
		paragraph = e
	case e.name == "fldSimple":
		e.dropped = s.dropsResult(e.attr("instr"), paragraph)
	case mark == "begin" && len(s.open) < maxDepth:
		s.open = append(s.open, field{start: len(s.seen), stop: -1})
	case last < 0:
	case e.name == "instrText":
		s.open[last].code = append(s.open[last].code, e.text...)
	case mark == "separate":
		s.open[last].stop = len(s.seen)
	case mark == "end":
		f := s.open[last]
		if s.dropsResult(string(f.code), paragraph) || f.stop < 0 {
			f.stop = len(s.seen)
		}
		for _, part := range s.seen[f.start:f.stop] {
			part.dropped = true
		}
		s.open = s.open[:last]
	case len(e.children) == 0:
		s.seen = append(s.seen, e)
	}
	for _, child := range e.children {
		s.scan(child, paragraph)
	}
}

func (s *fieldScanner) dropsResult(code string, paragraph *element) bool {
	name, _, _ := strings.Cut(strings.ToUpper(strings.TrimSpace(code)), " ")
	if name == "PAGE" && s.inHeaderOrFooter {
		paragraph.dropped = true
	}
	return name == "TOC" || name == "INDEX" || name == "TOA"
}
