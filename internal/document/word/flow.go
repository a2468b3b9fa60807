package word

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

const (
	// longestHeading is in characters. Contracts often give whole clauses the style of a heading.
	longestHeading = 200
	// longestRow is in bytes. A longer row fits in no passage, and is better cut at its paragraphs.
	longestRow = 1600
)

// block is a paragraph, or a row of a table.
type block struct {
	text  string
	level int
	// tight marks rows and the items of lists, which follow each other with no empty line.
	tight bool
}

// reader holds what all the text of a document shares.
type reader struct {
	filter *secrets.Filter
	styles styles
	lists  map[string]*list
	// unplaced has the notes and diagrams that nothing has referred to yet, by the name and id of the reference.
	unplaced            map[string][]block
	footnotes, endnotes int // how many were referred to
}

// flow gathers the blocks of the body, a cell, a note or a text box.
type flow struct {
	*reader
	blocks []block

	// The rest is about the paragraph that is being read.
	line           strings.Builder
	paragraph, run style
	inStrike       bool
	following      []block // its notes and text boxes
}

func (r *reader) blocksOf(e *element) []block {
	f := flow{reader: r}
	f.readChildren(e)
	f.endParagraph("")
	return f.blocks
}

func (f *flow) readChildren(e *element) {
	for _, child := range e.children {
		if !child.dropped {
			f.read(child)
		}
	}
}

// read looks into every element that it does not know, such as a link or a tracked insertion.
func (f *flow) read(e *element) {
	switch e.name {
	case "pPr", "del", "moveFrom", "rt": // rt is the pronunciation above a word
	case "p":
		f.readParagraph(e)
	case "r":
		f.run = f.styles.ofRun(e.child("rPr"), f.paragraph)
		if !f.run.hidden {
			f.readChildren(e)
		}
	case "t":
		f.write(strings.Map(plainCharacter, string(e.text)))
		f.readChildren(e) // in a diagram it holds paragraphs
	case "sym":
		f.write(symbol(e))
	case "ffData":
		f.write(formAnswer(e))
	case "naryPr": // of a sum or an integral
		f.write(cmp.Or(e.value("chr"), "∫"))
	case "tr":
		f.readRow(e)
	case "AlternateContent": // the same thing in several forms, for newer and older programs
		if i := slices.IndexFunc(e.children, func(form *element) bool { return form.hasText }); i >= 0 {
			f.readChildren(e.children[i])
		}
	case "drawing", "pict", "object":
		f.addTextBox(f.blocksOf(e))
	case "relIds":
		f.addTextBox(f.take(e.name + e.attr("dm")))
	case "footnoteReference":
		f.footnotes++
		f.addNote(e, strconv.Itoa(f.footnotes))
	case "endnoteReference":
		f.endnotes++
		f.addNote(e, spell(f.endnotes, "lowerRoman"))
	default:
		signs, ok := formulaSigns[e.name]
		if !ok || !e.hasText {
			signs = [2]string{fixedText[e.name], ""}
		}
		f.write(signs[0])
		f.readChildren(e)
		f.write(signs[1])
	}
}

// plainCharacter drops the hyphen that shows only at the end of a line, and would hide its word from search.
func plainCharacter(r rune) rune {
	switch r {
	case '\u00AD':
		return -1
	case '\n', '\r': // only <w:br/> breaks a line
		return ' '
	}
	return r
}

// write puts "~~" around text that is struck through, since its author no longer means it.
func (f *flow) write(text string) {
	if text == "" {
		return
	}
	if f.run.struck != f.inStrike && (f.inStrike || strings.TrimSpace(text) != "") {
		f.line.WriteString("~~")
		f.inStrike = f.run.struck
	}
	if f.run.isSuperscript && strings.Trim(text, "0123456789-− ") == "" {
		text = superscripts.Replace(text) // or 10⁶ would read as 106
	}
	f.line.WriteString(text)
}

func (f *flow) readParagraph(e *element) {
	properties := e.child("pPr")
	format := f.styles.get(properties.value("pStyle")).withParagraph(properties)
	if format.level == contentsLevel {
		return
	}
	f.paragraph = format
	f.readChildren(e)
	// A paragraph runs on into the next one if its end was deleted, or if it is the next one's large first letter.
	end := properties.child("rPr")
	isEndDeleted := end.child("del") != nil || end.child("moveFrom") != nil
	dropCap := properties.child("framePr").attr("dropCap")
	if isEndDeleted || dropCap == "drop" || dropCap == "margin" {
		return
	}
	label := ""
	if l := f.lists[f.paragraph.list]; l != nil && (f.line.Len() > 0 || !f.paragraph.withRun(end).hidden) {
		label = l.next(depthOf(f.paragraph.depth))
	}
	f.endParagraph(label)
}

// endParagraph adds the line as a block. label is its number or bullet, if it is in a list.
func (f *flow) endParagraph(label string) {
	b := block{text: strings.TrimLeft(strings.TrimRightFunc(f.line.String(), unicode.IsSpace), "\n")}
	if f.inStrike {
		b.text += "~~"
	}
	switch {
	case b.text == "":
	case f.paragraph.level != bodyLevel && utf8.RuneCountInString(b.text) <= longestHeading:
		b.text, b.level = oneLine(label+" "+b.text), f.paragraph.level
	case strings.TrimSpace(label) != "":
		b.text, b.tight = strings.Repeat("  ", depthOf(f.paragraph.depth))+strings.TrimSpace(label)+" "+b.text, true
	}
	if b.text != "" {
		f.blocks = append(f.blocks, b)
	}
	*f = flow{reader: f.reader, blocks: append(f.blocks, f.following...)}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// joined puts blocks on one line. It removes credentials first, since a private key is known by its lines.
func (r *reader) joined(blocks []block) string {
	text := strings.Join(lists.Map(blocks, func(b block) string { return b.text }), "\n")
	if strings.Contains(text, "\n") {
		text = r.filter.Text(text)
	}
	lines := lists.Map(strings.Split(text, "\n"), oneLine)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " / ")
}

// readRow puts a row on one line, unless its table only lays out the page, as in many a CV.
func (f *flow) readRow(row *element) {
	if row.child("trPr", "del") != nil {
		return
	}
	var cells [][]block
	isLayout, size := false, 0
	for _, cell := range row.descendants("tc") {
		blocks := f.blocksOf(cell)
		cells = append(cells, blocks)
		isLayout = isLayout || cell.child("tbl") != nil || len(blocks) > 1 && slices.ContainsFunc(blocks, isHeading)
		for _, b := range blocks {
			size += len(b.text)
		}
	}
	if isLayout || len(cells) == 1 || size == 0 || size > longestRow {
		f.blocks = append(f.blocks, slices.Concat(cells...)...)
		return
	}
	f.blocks = append(f.blocks, block{text: strings.TrimSpace(strings.Join(lists.Map(cells, f.joined), " | ")), tight: true})
}

func isHeading(b block) bool { return b.level != bodyLevel }

// addTextBox keeps a heading in a box from claiming the text that follows the box. A cover's title stays one.
func (f *flow) addTextBox(blocks []block) {
	for i := range blocks {
		blocks[i].level = min(blocks[i].level, bodyLevel)
	}
	f.following = append(f.following, blocks...)
}

// addNote puts a note after its paragraph, so that both are found together and cite the same heading.
func (f *flow) addNote(reference *element, label string) {
	note := f.take(reference.name + reference.attr("id"))
	if len(note) == 0 {
		return
	}
	mark := "[^" + label + "]"
	if f.paragraph.level == bodyLevel {
		f.write(mark)
	}
	f.following = append(f.following, block{text: mark + ": " + f.joined(note), tight: true})
}

func (r *reader) take(key string) []block {
	blocks := r.unplaced[key]
	delete(r.unplaced, key)
	return blocks
}
