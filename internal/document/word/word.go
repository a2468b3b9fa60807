// Package word reads the text of a Word document (.docx), which is a zip archive of XML
// parts that ECMA-376 describes. It gives what Word shows once all tracked changes are accepted.
package word

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

// Text is a document as plain text.
type Text struct {
	Title, Body string
	// Sections has the lines of Body, from 0, at which a section starts. Each is
	// a heading, except for the empty line before the pages' headers and footers.
	Sections []int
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
	archiveLinks := a.links("")
	links := a.links(archiveLinks["officeDocument"])
	body := a.part(archiveLinks["officeDocument"]).child("body")
	if body == nil {
		return Text{}, cmp.Or(a.err, errDamaged)
	}
	r := &reader{filter: filter, styles: readStyles(a.part(links["styles"])), lists: readLists(a.part(links["numbering"]))}
	r.inserts = r.readInserts(a, links, body)
	dropFields(body, false)
	blocks := r.blocksOf(body)
	text := Text{
		Title:  title(blocks, a.part(archiveLinks["core-properties"])),
		Unread: len(body.descendants("altChunk")) > 0,
	}
	text.layOut(blocks, r.readMargins(a, links, body))
	return text, a.err
}

// readInserts reads the notes and diagrams, which are in parts of their own.
func (r *reader) readInserts(a *archive, links map[string]string, body *element) map[string][]block {
	inserts := map[string][]block{}
	for _, kind := range []string{"footnote", "endnote"} {
		for _, note := range a.part(links[kind+"s"]).all(kind) {
			dropFields(note, false)
			inserts[kind+"Reference"+note.attr("id")] = r.blocksOf(note)
		}
	}
	for _, diagram := range body.descendants("relIds") {
		if part := a.part(links[diagram.attr("dm")]); part != nil {
			inserts[diagram.name+diagram.attr("dm")] = r.blocksOf(part)
		}
	}
	return inserts
}

// readMargins returns each line of the headers and footers once. Word keeps
// those of the first page and of even pages even while they are switched off.
func (r *reader) readMargins(a *archive, links map[string]string, body *element) (lines []string) {
	evenPages := a.part(links["settings"]).child("evenAndOddHeaders").isOn()
	for _, section := range body.descendants("sectPr") {
		unused := map[string]bool{"first": !section.child("titlePg").isOn(), "even": !evenPages}
		for _, reference := range append(section.all("headerReference"), section.all("footerReference")...) {
			if part := a.part(links[reference.attr("id")]); part != nil && !unused[reference.attr("type")] {
				dropFields(part, true)
				lines = append(lines, lists.Map(r.blocksOf(part), func(b block) string { return oneLine(b.text) })...)
			}
		}
	}
	return lists.Unique(lines)
}

// title returns "" if the file's name is the better title.
func title(blocks []block, properties *element) string {
	isTitle := func(b block) bool { return b.level == titleLevel }
	headings := lists.Filter(blocks, isHeading)
	// Some authors give the style of the title to each chapter.
	if len(headings) > 0 && isTitle(headings[0]) && (isTitle(blocks[0]) || !slices.ContainsFunc(headings[1:], isTitle)) {
		return headings[0].text
	}
	// The title in the properties is often left from the file that this one was copied from, so the text must have it too.
	if e := properties.child("title"); e != nil {
		stated := oneLine(string(e.text))
		isStated := func(b block) bool { return strings.EqualFold(oneLine(b.text), stated) }
		if strings.ContainsFunc(stated, unicode.IsLetter) && slices.ContainsFunc(blocks, isStated) {
			return stated
		}
	}
	// One of several top headings is a chapter's, such as "Introduction".
	isTop := func(b block) bool { return b.level == 1 }
	if len(headings) > 0 && isTop(blocks[0]) && !slices.ContainsFunc(headings[1:], isTop) {
		return blocks[0].text
	}
	return ""
}

func (t *Text) layOut(blocks []block, margins []string) {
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
	if len(margins) > 0 {
		t.Sections = append(t.Sections, len(lines))
		lines = append(append(lines, ""), margins...)
	}
	t.Body = strings.Join(lines, "\n")
}
