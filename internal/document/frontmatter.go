package document

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

var (
	opening  = regexp.MustCompile(`\A[\s\p{Cf}]*---[ \t]*\n`)
	closing  = regexp.MustCompile(`(?m)^(---|\.\.\.)[ \t]*$`)
	entryKey = regexp.MustCompile(`(?m)^([\pL\pN_"'][^:\n]*):([ \t]|$)`)
	// pastedKey is followed by a no-break space, as in text copied from a web page.
	pastedKey = regexp.MustCompile(`(?m)^([ \t]*[\pL\pN_-]+:)\x{A0}`)
)

// The limits of a block of front matter.
const maxFrontMatter, maxKeys = 128 << 10, 2000

// readFrontMatter fills the document from the front matter, and returns the text after it. What can't be
// read as front matter stays in that text, so that nothing is lost. linking is that of pageProperties.
func (d *Document) readFrontMatter(text string) (body string, linking []string) {
	properties, body := d.readBlock(text)
	// Some programs put a block of their own before the one that a note has.
	if body != text && startsWithBlock(body) {
		var later rawjson.Object
		later, body = d.readBlock(body)
		properties = combine(properties, later)
	}
	for _, value := range properties.All() {
		d.addWikilinks(value)
	}
	ofPage, linking, body := pageProperties(body)
	if len(body) < len(text) {
		d.setProperties(combine(properties, ofPage))
	}
	return body, linking
}

// readBlock reads the YAML between two lines of "---" at the start of a text, and returns the text after it.
func (d *Document) readBlock(text string) (properties rawjson.Object, body string) {
	start := len(opening.FindString(text))
	if start == 0 {
		return rawjson.Empty, text
	}
	head := text[start:min(len(text), start+2*maxFrontMatter)]
	end := closing.FindStringIndex(head)
	if end == nil || end[0] > maxFrontMatter {
		if key := entryKey.FindStringIndex(head); key != nil && key[0] == 0 {
			d.Problems = append(d.Problems, `its front matter has no closing "---" within 128 KiB, and was read as text`)
		}
		return rawjson.Empty, text
	}
	block := pastedKey.ReplaceAllString(text[start:start+end[0]], "$1 ")
	properties, ok := parseYAML(block, min(aliasGrowth*len(block), memory.MaxProperties/2))
	if !ok {
		properties = parseKeyByKey(block)
		if properties.IsEmpty() {
			return rawjson.Empty, text
		}
		d.Problems = append(d.Problems, "its front matter is not valid YAML, so some values were kept as plain text")
	}
	if len(properties.Keys()) > maxKeys {
		d.Problems = []string{fmt.Sprintf("its front matter has more than %d keys, and was read as text", maxKeys)}
		return rawjson.Empty, text
	}
	return properties, text[start+end[1]:]
}

var (
	// laterBlock matches keys of up to two words, with their indented lines and lists, between two rules.
	laterBlock = lazyPattern(opening.String() + `\n*(?:[\pL_][\pL\pN_.-]*(?: [\pL\pN_.-]+)?:(?:[ \t\x{A0}].*)?\n(?:[ \t].*\n|- .*\n|\n)*)+---[ \t]*(?:\n|\z)`)
	usualKey   = lazyPattern(`(?m)^(?:\p{Ll}[\pL\pN_.-]*|(?i:title|tags|aliases)):`)
)

// startsWithBlock tells a further block of front matter from text between two rules, such as "Note: call Ana".
func startsWithBlock(text string) bool {
	return usualKey().MatchString(laterBlock().FindString(text[:min(len(text), maxFrontMatter)]))
}

// combine joins two blocks of properties. Tags and aliases add up. Of two other
// values the later counts, since it is the note's own, and the earlier gets another key.
func combine(earlier, later rawjson.Object) rawjson.Object {
	before := maps.Collect(earlier.All())
	var members []rawjson.Member
	for key, value := range later.All() {
		switch old := before[key]; {
		case old == "" || old == "null" || old == value:
		case value == "null":
			continue
		case key == "tags":
			value = rawjson.List(lists.Map(append(tagsOf(old), tagsOf(value)...), rawjson.String)...)
		case key == "aliases" || key == "alias":
			value = rawjson.List(lists.Unique(append(aliasesOf(old), aliasesOf(value)...))...)
		default:
			members = append(members, rawjson.Member{Key: key + " (earlier)", Value: old})
		}
		members = append(members, rawjson.Member{Key: key, Value: value})
	}
	return earlier.Merge(object(members))
}

// parseKeyByKey reads front matter that is not valid YAML. A value that fails is kept as text.
func parseKeyByKey(block string) rawjson.Object {
	var members []rawjson.Member
	keys := entryKey.FindAllStringSubmatchIndex(block, -1)
	if len(keys) > 0 {
		if before := strings.TrimSpace(block[:keys[0][0]]); before != "" {
			members = append(members, rawjson.Member{Key: "front_matter", Value: rawjson.String(before)})
		}
	}
	for i, key := range keys {
		end := len(block)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		lines := strings.ReplaceAll(block[key[0]:end], "\n\t", "\n  ")
		if entry, ok := parseYAML(lines, plainGrowth*len(lines)); ok {
			members = append(members, entry.Members()...)
		} else {
			name := strings.Trim(block[key[2]:key[3]], `"' `)
			members = append(members, rawjson.Member{Key: name, Value: rawjson.String(strings.TrimSpace(block[key[1]:end]))})
		}
	}
	return object(members)
}

// setProperties interprets the keys that Obsidian and Claude Code use, and keeps the others as they are.
func (d *Document) setProperties(properties rawjson.Object) {
	var kept []rawjson.Member
	var aliases []rawjson.Value
	for key, value := range properties.All() {
		switch name := strings.ToLower(key); {
		case name == "title" && value.Kind() != rawjson.KindList && value.Kind() != rawjson.KindObject:
			d.Title = strings.TrimSpace(value.Text())
		case name == "tags" || name == "tag":
			d.Labels = append(d.Labels, tagsOf(value)...)
		case name == "aliases" || name == "alias":
			aliases = append(aliases, aliasesOf(value)...)
		case slices.Contains(reservedKeys, key):
			kept = append(kept, rawjson.Member{Key: "note_" + key, Value: value})
		default:
			kept = append(kept, rawjson.Member{Key: key, Value: value})
			if saysArchived(name, value) {
				d.Labels = append(d.Labels, Archived)
			}
		}
	}
	if len(aliases) > 0 {
		kept = append(kept, rawjson.Member{Key: "aliases", Value: rawjson.List(aliases...)})
	}
	metadata := rawjson.Object(properties.Get("metadata"))
	d.Labels = append(d.Labels, tagsOf(metadata.Get("type"))...)
	noteType := cmp.Or(properties.Get("type"), metadata.Get("type"))
	session := cmp.Or(properties.Get("session"), properties.Get("originSessionId"), metadata.Get("originSessionId"))
	d.Properties = object(kept).With("type", noteType).With("session", session)
}

func (d *Document) addWikilinks(value rawjson.Value) {
	for leaf := range value.Leaves() {
		for _, match := range wikilink.FindAllStringSubmatch(leaf.Text(), -1) {
			if link := parseWikilink(match[1], match[2]); link.Target != "" {
				d.Links = append(d.Links, link)
			}
		}
	}
}

// tagsOf reads a list of tags, or one text of them such as "a, b" or "#a #b".
func tagsOf(value rawjson.Value) (tags []string) {
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) && value.Kind() == rawjson.KindString }
	for leaf := range value.Leaves() {
		for part := range strings.FieldsFuncSeq(leaf.Text(), isSeparator) {
			if tag := strings.Trim(part, "#[]\"' \t\n"); strings.Trim(tag, "-") != "" {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

// aliasesOf reads a list of names, or one text of them with commas between.
func aliasesOf(value rawjson.Value) (aliases []rawjson.Value) {
	isSeparator := func(r rune) bool { return r == ',' && value.Kind() == rawjson.KindString }
	for leaf := range value.Leaves() {
		for part := range strings.FieldsFuncSeq(leaf.Text(), isSeparator) {
			alias := strings.TrimSpace(part)
			if link, size := WikilinkAt(alias); size == len(alias) {
				alias = link.Target
			}
			if alias != "" {
				aliases = append(aliases, rawjson.String(alias))
			}
		}
	}
	return aliases
}

// Archived is the label of a note that is put away. Search does not rank it higher for being recent.
const Archived = "archived"

// MeansArchive reports whether a folder, tag or status of that name marks a note as
// archived. A number or a mark before the word, as in "4 Archives", does not matter.
func MeansArchive(name string) bool {
	name = strings.TrimFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return name == "archive" || name == "archives" || name == Archived
}

func saysArchived(key string, value rawjson.Value) bool {
	for leaf := range value.Leaves() {
		word := strings.ToLower(leaf.Text())
		if key == "status" && MeansArchive(word) || MeansArchive(key) && (word == "true" || word == "yes") {
			return true
		}
	}
	return false
}
