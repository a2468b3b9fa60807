package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"loregraph/internal/lists"
)

// jsonFormat is JSON, with comments and trailing commas allowed.
type jsonFormat struct{}

// parseJSON also returns the text that it parsed, in which a file of nothing
// but comments has become an empty object.
func parseJSON(text string) (hujson.Value, string, error) {
	root, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line ended
	if err == nil {
		return root, text, nil
	}
	filled := appendBlock(text, "{}")
	if root, err := hujson.Parse([]byte(filled)); err == nil && root.StartOffset >= len(text) {
		return root, filled, nil
	}
	return root, text, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
}

// member is a member of an object, or an element of an array, whose key is its index.
type member struct {
	key   string
	start int
	value hujson.Value
}

func named(key string) func(member) bool {
	return func(m member) bool { return m.key == key }
}

// membersOf returns nothing for a value that is neither an object nor an array.
func membersOf(v hujson.Value) (members []member) {
	switch value := v.Value.(type) {
	case *hujson.Object:
		for _, m := range value.Members {
			members = append(members, member{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, m.Value})
		}
	case *hujson.Array:
		for i, element := range value.Elements {
			members = append(members, member{strconv.Itoa(i), element.StartOffset, element})
		}
	}
	return members
}

// descend follows path as far as it exists, and returns the keys that are left.
func descend(at hujson.Value, path []string) (hujson.Value, []string) {
	for ; len(path) > 0; path = path[1:] {
		i := slices.IndexFunc(membersOf(at), named(path[0]))
		if i < 0 {
			break
		}
		at = membersOf(at)[i].value
	}
	return at, path
}

func (jsonFormat) decode(text string, path []string) (settings table, err error) {
	root, text, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	for depth := range len(path) + 1 {
		at, left := descend(root, path[:depth])
		if len(left) > 0 || at.Value.Kind() == 'n' { // missing, or null
			break
		}
		if at.Value.Kind() != '{' {
			return nil, problemAt(text, at.StartOffset, "%s must be an object in braces", cmp.Or(strings.Join(path[:depth], "."), "the whole file"))
		}
		if depth < len(path) {
			same := lists.Filter(membersOf(at), named(path[depth]))
			if len(same) > 1 {
				return nil, problemAt(text, same[1].start, "%q stands twice, and one hides the other", path[depth])
			}
		}
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	settings = table{}
	return settings, decoder.Decode(&settings)
}

func (f jsonFormat) add(text string, path []string, fields []field) string {
	for _, one := range fields {
		text = f.set(text, slices.Concat(path, one.path), one.literal)
	}
	return text
}

func (f jsonFormat) set(text string, path []string, literal string) string {
	root, text, _ := parseJSON(text)
	at, left := descend(root, path)
	switch {
	case len(left) == 0:
		return splice(text, at.StartOffset, at.EndOffset, literal)
	case at.Value.Kind() == '[': // an index past the end
		return addMember(text, root, at, literal)
	case at.Value.Kind() != '{': // null
		return f.set(splice(text, at.StartOffset, at.EndOffset, "{}"), path, literal)
	case len(left) > 1:
		return f.set(addMember(text, root, at, quote(left[0])+": {}"), path, literal)
	}
	return addMember(text, root, at, quote(left[0])+": "+literal)
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// addMember puts a member last in an object or an array, laid out like its neighbours.
func addMember(text string, root, object hujson.Value, member string) string {
	spansLines := func(v hujson.Value) bool { return strings.Contains(text[v.StartOffset:v.EndOffset], "\n") }
	members, top := membersOf(object), membersOf(root)
	outer := indentAt(text, object.StartOffset)
	step := "  " // one level of indentation
	if len(top) > 0 {
		step = cmp.Or(indentAt(text, top[0].start), step)
	}
	// The member goes after the last text before the closing brace, at the end of that line.
	brace := object.EndOffset - 1
	at := len(strings.TrimRight(text[:brace], " \t\r\n"))
	if end := lineEnd(text, at); end < brace {
		at = end
	}
	if len(members) == 0 {
		switch {
		case spansLines(object):
			return splice(text, at, at, "\n"+outer+step+member)
		case len(top) > 0 && !spansLines(root):
			return splice(text, at, at, member)
		}
		return splice(text, at, brace, "\n"+outer+step+member+"\n"+outer)
	}
	last := members[len(members)-1]
	gap := " "
	if spansLines(object) {
		gap = "\n" + indentAt(text, last.start)
	}
	if last.value.AfterExtra != nil { // it has a trailing comma
		return splice(text, at, at, gap+member+",")
	}
	return splice(splice(text, at, at, gap+member), last.value.EndOffset, last.value.EndOffset, ",")
}

func (jsonFormat) remove(text string, path []string) string {
	root, text, _ := parseJSON(text)
	object, _ := descend(root, path[:len(path)-1])
	members := membersOf(object)
	i := slices.IndexFunc(members, named(path[len(path)-1]))
	commaAfter := func(m member) int { return m.value.EndOffset + len(m.value.AfterExtra) }

	start, end := members[i].start, members[i].value.EndOffset
	hasComma := i < len(members)-1 || members[i].value.AfterExtra != nil
	size := len(text)
	if hasComma {
		text = splice(text, commaAfter(members[i]), commaAfter(members[i])+1, "")
	}
	if fillsLines(text, start, end) {
		text = splice(text, len(withoutEnding(text[:lineStart(text, start)])), lineEnd(text, end), "")
	} else {
		text = splice(text, len(strings.TrimRight(text[:start], " \t")), end, "")
	}
	brace := object.EndOffset - 1 - (size - len(text)) // where the closing brace is now
	if isBlank(text[object.StartOffset+1 : brace]) {
		return splice(text, object.StartOffset+1, brace, "")
	}
	if !hasComma && i > 0 {
		text = splice(text, commaAfter(members[i-1]), commaAfter(members[i-1])+1, "")
	}
	return text
}
