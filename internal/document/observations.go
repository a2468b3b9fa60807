package document

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

// basic-memory gives two kinds of list item a meaning:
//
//   - [category] What was observed #tag (context)
//   - part_of [[Another note]] (context)
//
// Other notes have items that only look so. See isBasicMemory.

// longestItem is the most bytes of an observation or a relation. A longer item is only text.
const longestItem = 4000

// ErasedLine stands in a passage for a line of an observation that was purged.
const ErasedLine = "- " + secrets.Placeholder

// Lines are those of a list item: the numbers of its first and last in the file, and each as it was written.
type Lines struct {
	First   int      `json:"first"`
	Last    int      `json:"last"`
	Written []string `json:"written"`
}

// listItem is the text of a list item on one line, and where it stands in the source.
type listItem struct {
	text        string
	start, stop int
}

func (item listItem) lines(source []byte, o outline) Lines {
	start := bytes.LastIndexByte(source[:item.start], '\n') + 1
	written := strings.Split(strings.TrimSpace(string(source[start:item.stop])), "\n")
	return Lines{o.lineAt(item.start), o.lineAt(item.stop - 1), lists.Map(written, strings.TrimSpace)}
}

// pastedBullet has a no-break space, as in text copied from a web page. To Markdown it starts no item.
var pastedBullet = regexp.MustCompile(`^[-*+]\x{A0}`)

// itemsIn returns the list items that a paragraph holds the text of, if they may be observations or relations.
func itemsIn(paragraph ast.Node, source []byte) (items []listItem) {
	for i := range paragraph.Lines().Len() {
		row := paragraph.Lines().At(i)
		bullet := len(pastedBullet.Find(source[row.Start:row.Stop]))
		if bullet > 0 || i == 0 && paragraph.Parent().Kind() == ast.KindListItem && paragraph.PreviousSibling() == nil {
			items = append(items, listItem{start: row.Start + bullet})
		}
		if len(items) > 0 {
			items[len(items)-1].stop = row.Stop
		}
	}
	items = lists.Filter(items, func(item listItem) bool {
		return item.stop-item.start <= longestItem && bytes.ContainsAny(source[item.start:item.stop], "[#")
	})
	for i, item := range items {
		items[i].text = strings.Join(strings.Fields(string(source[item.start:item.stop])), " ")
	}
	return items
}

// Holds reports whether a line of a passage is one of the item's, or a part of one that was too long for a passage.
func (l Lines) Holds(line string, isAtEndOfPassage bool) bool {
	line = strings.TrimSpace(line)
	return line != "" && slices.ContainsFunc(l.Written, func(written string) bool {
		return written == line || isAtEndOfPassage && len(written) > shortestPart && strings.Contains(written, line)
	})
}

// Observation is one statement about a note's subject.
type Observation struct {
	Lines
	Category, Text string
	Tags           []string
	// From and Until are the days that a qualifier such as "@valid[2025-01-01,2025-07-01)"
	// gives. AfterFrom and ThroughUntil say that the time begins or ends when that day is over.
	From, Until             string
	AfterFrom, ThroughUntil bool
}

// Relation is a link with a type.
type Relation struct {
	Lines
	Type    string `json:"type"`
	Target  string `json:"target"`
	Context string `json:"context,omitempty"`
}

func (d *Document) readObservations(root ast.Node, source []byte, o outline) {
	var observations []Observation
	var relations []Relation
	var signs basicMemorySigns
	section := ""
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch {
		case !entering:
		case node.Kind() == ast.KindBlockquote: // a callout, or the words of somebody else
			return ast.WalkSkipChildren, nil
		case node.Kind() == ast.KindHeading:
			section = strings.TrimFunc(strings.ToLower(textOfBlock(node, source)), func(r rune) bool { return !unicode.IsLetter(r) })
			signs.heading = signs.heading || section == "observations" || section == "relations"
		case node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock:
			for _, item := range itemsIn(node, source) {
				if observation, ok := parseObservation(item.text); ok {
					observation.Lines = item.lines(source, o)
					observations = append(observations, observation)
					signs.category = signs.category || observation.Category != ""
					signs.categoryUnderHeading = signs.categoryUnderHeading || observation.Category != "" && section == "observations"
					continue
				}
				for _, relation := range parseRelations(item.text, section == "relations") {
					relation.Lines = item.lines(source, o)
					relations = append(relations, relation)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	if d.isBasicMemory(signs) {
		d.Observations, d.Relations = observations, relations
	}
}

// basicMemorySigns is what the text of a note has of basic-memory's forms.
type basicMemorySigns struct{ heading, category, categoryUnderHeading bool }

// isBasicMemory asks for two signs, since each also occurs alone. basic-memory gives every note a
// permalink and a type. Makers of web sites use a permalink too, mostly with a slash at an end.
func (d *Document) isBasicMemory(signs basicMemorySigns) bool {
	if strings.EqualFold(d.Properties.Get("bm_parse_semantics").Text(), "false") {
		return false
	}
	permalink := d.Properties.Get("permalink").Text()
	hasPermalink := permalink != "" && permalink == strings.Trim(permalink, "/")
	return signs.categoryUnderHeading || hasPermalink && (d.Properties.Get("type") != "" || signs.heading || signs.category)
}

var (
	categoryStart = lazyPattern(`^\[ ?([\pL\pN][\pL\pM\pN _/&+.-]{0,59})\] `)
	year          = regexp.MustCompile(`\d{4}`)
	codeSpan      = regexp.MustCompile("`[^`]*`")
	// qualifier matches "@2025-01-01", "@valid:2025-01-01" and "@effective[2025-01-01,2025-07-01)".
	qualifier = lazyPattern(`^@(?:(?:(?:valid|effective):)?(` + isoDay + `)|(?:valid|effective)?([\[(])(` + isoDay + `)?, ?(` + isoDay + `)?([\])])) `)
)

const isoDay = `\d{4}-\d\d-\d\d`

// isCategory refuses the mark of a task, as in "[x]", and a citation, as in "[12]" or "[Lima 2020]".
func isCategory(name string) bool {
	return len(name) > 1 && strings.ContainsFunc(name, unicode.IsLetter) && !year.MatchString(name) && "["+name+"]" != secrets.Placeholder
}

// parseObservation reads an item that starts with a category, or that has a tag.
func parseObservation(text string) (o Observation, ok bool) {
	if match := categoryStart().FindStringSubmatch(text); match != nil && isCategory(strings.TrimSpace(match[1])) {
		o.Category, text = strings.TrimSpace(match[1]), text[len(match[0]):]
	} else if strings.HasPrefix(text, "[") {
		return o, false
	}
	if match := qualifier().FindStringSubmatch(text); match != nil {
		o.From, o.Until = cmp.Or(match[1], match[3]), match[4]
		o.AfterFrom, o.ThroughUntil = match[2] == "(", match[5] == "]"
		text = text[len(match[0]):]
	}
	text = strings.TrimSuffix(text, " #bm:links_to")
	for word := range strings.FieldsSeq(codeSpan.ReplaceAllString(text, "`")) {
		o.Tags = append(o.Tags, tagsIn(word)...)
	}
	// The context stays in the text, where it is read: often it is simply the end of the sentence.
	statement, context := cutContext(text)
	o.Text = withoutLastTags(strings.TrimSpace(withoutLastTags(statement) + " " + context))
	isTaggedStatement := len(o.Tags) > 0 && parseRelations(o.Text, false) == nil
	if o.Text == "" || o.Category == "" && !isTaggedStatement {
		return o, false
	}
	// "active" says nothing by itself, and "status: active" does.
	const fewWords, fewLetters = 3, 40
	statement = withoutLastTags(statement)
	isShort := len(strings.Fields(statement)) <= fewWords && utf8.RuneCountInString(statement) <= fewLetters
	if o.Category != "" && isShort {
		o.Text = o.Category + ": " + o.Text
	}
	return o, true
}

// tagsIn returns the tags of a word such as "#a" or "#a#b". A number, as in "#12", is no tag.
func tagsIn(word string) (tags []string) {
	for tag := tagStart.FindString(word); strings.Trim(tag, "#0123456789/-") != ""; tag = tagStart.FindString(word) {
		tags, word = append(tags, tag[1:]), word[len(tag):]
	}
	return tags
}

// withoutLastTags drops the tags at the end of a text, unless the sentence needs them, as in "Ask in #help".
func withoutLastTags(text string) string {
	words := strings.Fields(text)
	end := len(words)
	for end > 0 && words[end-1] == "#"+strings.Join(tagsIn(words[end-1]), "#") && words[end-1] != "#" {
		end--
	}
	if 0 < end && end < len(words) && leadsToTag().MatchString(words[end-1]) {
		return strings.Join(words, " ")
	}
	return strings.Join(words[:end], " ")
}

var leadsToTag = lazyPattern(`^(in|on|to|at|of|for|from|with|under|as|is|the|and|or)$|:$`)

// cutContext cuts off a last remark in brackets. It has none in "calls open()".
func cutContext(text string) (before, context string) {
	depth := 0
	for i := len(text) - 1; i > 0 && strings.HasSuffix(text, ")"); i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 && text[i-1] == ' ' {
			return text[:i-1], text[i:]
		}
		if depth == 0 {
			break
		}
	}
	return text, ""
}

// relationType is up to four words, or any in quotes. They may be bold, and have a colon after them.
var relationType = lazyPattern(`^(?:[*\x60]*(\pL[\pL\pM\pN_\\-]*(?: [\pL\pM\pN_-]+){0,3})[:*\x60]*|"([^"]+)"|'([^']+)') ?$`)

// parseRelations reads an item of a type, wikilinks with commas between, and perhaps a context. Several words with no
// quotes, as in "talked to [[Ana]]", are a sentence. But people write "relates to [[Atlas]]" under the heading "Relations".
func parseRelations(text string, isUnderHeading bool) (relations []Relation) {
	const longestType = 100
	text, context := cutContext(text)
	before, _, _ := strings.Cut(text, "[[")
	if len(before) > longestType || before == text {
		return nil
	}
	name := relationType().FindStringSubmatch(before)
	if name == nil || strings.Contains(name[1], " ") && !isUnderHeading {
		return nil
	}
	r := Relation{Type: strings.TrimSpace(strings.ReplaceAll(strings.Join(name[1:], ""), `\`, ""))}
	if r.Type == "" || r.Type == "links_to" { // basic-memory's name for a plain link
		return nil
	}
	if context != "" {
		r.Context = strings.TrimSpace(context[1 : len(context)-1])
	}
	for rest := text[len(before):]; rest != ""; {
		link, size := WikilinkAt(rest)
		if link.Target == "" {
			return nil
		}
		r.Target, rest = link.Target, strings.TrimLeft(rest[size:], ", ")
		relations = append(relations, r)
	}
	return relations
}
