package schema

import (
	"strconv"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
)

// Parse reads a whole schema, with its revision. It accepts whatever YAML wrote.
func Parse(text string) (*Schema, error) {
	doc, err := read(text, false)
	if err != nil {
		return nil, err
	}
	if migrations := doc.root.get("migrations"); migrations != nil && len(migrations.children) > 0 {
		return nil, invalidAt(migrations.line, "a stored schema has no migrations. Apply them as a patch")
	}
	s := doc.whole()
	if revision := doc.root.get("revision"); revision != nil {
		s.Revision, err = strconv.Atoi(revision.text)
		if err != nil || s.Revision < 0 {
			return nil, invalidAt(revision.line, "the revision must be a whole number, 0 or more")
		}
	}
	s.finalize(doc)
	if doc.err != nil {
		return nil, doc.err
	}
	return s.withinLimit()
}

// Adopt reads the schema.yaml of mcp-memory-graphdb, which checked little. It
// keeps what it can understand and drops the rest, and fails only on text
// that is too large or is not a YAML mapping.
func Adopt(text string) (*Schema, error) {
	doc, err := read(text, true)
	if err != nil {
		return nil, err
	}
	s := doc.whole()
	if revision, err := strconv.Atoi(doc.root.get("revision").string()); err == nil {
		s.Revision = max(revision, 0)
	}
	s.finalize(doc)
	return s.withinLimit()
}

// withinLimit refuses a schema that could be written but not read back.
func (s *Schema) withinLimit() (*Schema, error) {
	const revisionDigits = 20
	if len(s.YAML())+revisionDigits > maxBytes {
		return nil, tooLarge()
	}
	return s, nil
}

// document is a schema or patch that is being read. Code that finds a fault in it
// calls refuse, leaves that part out and goes on. Parse then returns err, while
// Adopt ignores it and keeps the rest.
type document struct {
	root     *item
	end      comment
	err      error // the first fault
	warnings []string
}

func (d *document) refuse(line int, format string, args ...any) {
	if d.err == nil {
		d.err = invalidAt(line, format, args...)
	}
}

// line returns the line of the deepest part of the path to a type's key that
// the text has, or 0 if it does not define the type.
func (d *document) line(kind Kind, name string, keys ...string) int {
	line, at := 0, d.root.get(kind.key())
	for _, key := range append([]string{name}, keys...) {
		at = at.member(key)
		if at != nil {
			line = at.line
		}
	}
	return line
}

func read(text string, lenient bool) (*document, error) {
	if len(text) > maxBytes {
		return nil, tooLarge()
	}
	text, err := textfile.DecodeUnicode([]byte(text)) // an agent may pass on a file's text with its byte order mark
	if err != nil {
		return nil, err
	}
	lines := splitLines(text)
	if err := checkDirectives(lines); err != nil {
		return nil, err
	}
	roots, err := decode(lines)
	switch {
	case err != nil:
		return nil, syntaxError(lines, err)
	case len(roots) == 0 && lenient:
		return &document{}, nil
	case len(roots) == 0:
		return nil, fault.Invalid("the YAML is empty. Give nodes, edges or migrations, such as: nodes: {place: {description: A town}}")
	case len(roots) > 1 && !lenient:
		return nil, invalidAt(roots[1].Line, "a second YAML document starts here. Remove the --- above it and join the two")
	}
	if !lenient {
		if err := checkNodeSpaces(roots[0]); err != nil {
			return nil, err
		}
	}
	comments, end := findComments(roots[0], lines)
	root, err := (&expander{comments: comments, lenient: lenient}).expand(roots[0], 0, 0)
	if err != nil {
		return nil, err
	}
	if !lenient || root.kind != rawjson.KindObject {
		if err := checkShape(root); err != nil {
			return nil, err
		}
	}
	return &document{root: root, end: end}, nil
}

// whole returns a draft that holds the document's definitions and no others.
func (d *document) whole() *Schema {
	s := &Schema{comments: map[string]comment{endOfText: d.end}}
	for _, member := range d.root.members() {
		if member.key != endOfText {
			s.comments[member.key] = member.comment
		}
	}
	d.overlay(s)
	return s
}
