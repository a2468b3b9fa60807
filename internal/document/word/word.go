// Package word reads the text of a Word document (.docx), which is a zip archive of XML
// parts that ECMA-376 describes. It gives what Word shows once all tracked changes are accepted.
package word

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

// Text is a document as plain text.
type Text struct {
	Body string
	// Sections has the lines of Body, from 0, at which a section starts. Each is
	// a heading, except for the empty line before the pages' headers and footers.
	Sections []int
	// HasTitle says that the first heading is the title of the whole document.
	HasTitle bool
	// Unread says that the file holds text in another format, which Word converts when it opens the file.
	Unread bool
}

// Read returns the text of a file. Its errors name their cause and a remedy. The filter
// sees only the text that loses its line breaks here, so the caller must still filter all of it.
func Read(ctx context.Context, filter *secrets.Filter, data []byte) (Text, error) {
	if len(data) == 0 { // as Windows makes a new document
		return Text{}, nil
	}
	a, err := openArchive(ctx, data)
	if err != nil {
		return Text{}, err
	}
	main := a.links("")["officeDocument"]
	links := a.links(main)
	body := a.part(main).child("body")
	if body == nil {
		return Text{}, cmp.Or(a.err, errDamaged)
	}
	r := &reader{filter: filter, styles: readStyles(a.part(links["styles"])), lists: readLists(a.part(links["numbering"]))}
	r.unplaced = r.readNotesAndDiagrams(a, links, body)
	dropFields(body, false)
	blocks := r.blocksOf(body)
	text := Text{HasTitle: hasTitle(blocks), Unread: len(body.descendants("altChunk")) > 0}
	text.layOut(blocks, r.readHeadersAndFooters(a, links, body))
	return text, a.err
}

// readNotesAndDiagrams reads the notes and diagrams, which are in parts of their own.
func (r *reader) readNotesAndDiagrams(a *archive, links map[string]string, body *element) map[string][]block {
	found := map[string][]block{}
	for _, kind := range []string{"footnote", "endnote"} {
		for _, note := range a.part(links[kind+"s"]).all(kind) {
			dropFields(note, false)
			found[kind+"Reference"+note.attr("id")] = r.blocksOf(note)
		}
	}
	for _, diagram := range body.descendants("relIds") {
		if part := a.part(links[diagram.attr("dm")]); part != nil {
			found[diagram.name+diagram.attr("dm")] = r.blocksOf(part)
		}
	}
	return found
}

// readHeadersAndFooters returns each line of the headers and footers once. Word keeps
// those of the first page and of even pages even while they are switched off.
func (r *reader) readHeadersAndFooters(a *archive, links map[string]string, body *element) (lines []string) {
	evenPages := a.part(links["settings"]).child("evenAndOddHeaders").isOn()
	var used []string
	for _, section := range body.descendants("sectPr") {
		unused := map[string]bool{"first": !section.child("titlePg").isOn(), "even": !evenPages}
		for _, reference := range append(section.all("headerReference"), section.all("footerReference")...) {
			if !unused[reference.attr("type")] {
				used = append(used, links[reference.attr("id")])
			}
		}
	}
	for _, name := range lists.Unique(used) {
		if part := a.part(name); part != nil {
			dropFields(part, true)
			lines = append(lines, lists.Map(r.blocksOf(part), func(b block) string { return oneLine(b.text) })...)
		}
	}
	return lists.Unique(lines)
}

// hasTitle reports whether the first heading has the style Title, unless the author gives that style to each chapter.
func hasTitle(blocks []block) bool {
	isTitle := func(b block) bool { return b.level == titleLevel }
	headings := lists.Filter(blocks, isHeading)
	if len(headings) == 0 || !isTitle(headings[0]) {
		return false
	}
	return isTitle(blocks[0]) || !slices.ContainsFunc(headings[1:], isTitle)
}

func (t *Text) layOut(blocks []block, headersAndFooters []string) {
	var lines []string
	for i, b := range blocks {
		if i > 0 && (!b.tight || !blocks[i-1].tight) {
			lines = append(lines, "")
		}
		if isHeading(b) {
			t.Sections = append(t.Sections, len(lines))
		}
		lines = append(lines, strings.Split(b.text, "\n")...)
	}
	if len(headersAndFooters) > 0 {
		t.Sections = append(t.Sections, len(lines))
		lines = append(append(lines, ""), headersAndFooters...)
	}
	t.Body = strings.Join(lines, "\n")
}
