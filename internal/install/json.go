package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

// membersOf returns nothing for a value that is not an object.
func membersOf(v hujson.Value) []hujson.ObjectMember {
	if object, ok := v.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

// descend follows path as far as it exists, and returns the keys that are left.
func descend(at hujson.Value, path []string) (hujson.Value, []string) {
	for ; len(path) > 0; path = path[1:] {
		i := slices.IndexFunc(membersOf(at), named(path[0]))
		if i < 0 {
			break
		}
		at = membersOf(at)[i].Value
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
			same := slices.DeleteFunc(slices.Clone(membersOf(at)), func(m hujson.ObjectMember) bool { return !named(path[depth])(m) })
			if len(same) > 1 {
				return nil, problemAt(text, same[1].Name.StartOffset, "%q stands twice, and one hides the other", path[depth])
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

// addMember puts a member last in an object, laid out like its neighbours.
func addMember(text string, root, object hujson.Value, member string) string {
	spansLines := func(v hujson.Value) bool { return strings.Contains(text[v.StartOffset:v.EndOffset], "\n") }
	members, top := membersOf(object), membersOf(root)
	outer := indentAt(text, object.StartOffset)
	step := "  " // one level of indentation
	if len(top) > 0 {
		step = cmp.Or(indentAt(text, top[0].Name.StartOffset), step)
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
		gap = "\n" + indentAt(text, last.Name.StartOffset)
	}
	if last.Value.AfterExtra != nil { // it has a trailing comma
		return splice(text, at, at, gap+member+",")
	}
	return splice(splice(text, at, at, gap+member), last.Value.EndOffset, last.Value.EndOffset, ",")
}

func (jsonFormat) remove(text string, path []string) string {
	root, text, _ := parseJSON(text)
	object, _ := descend(root, path[:len(path)-1])
	members := membersOf(object)
	i := slices.IndexFunc(members, named(path[len(path)-1]))
	commaAfter := func(m hujson.ObjectMember) int { return m.Value.EndOffset + len(m.Value.AfterExtra) }

	start, end := members[i].Name.StartOffset, members[i].Value.EndOffset
	hasComma := i < len(members)-1 || members[i].Value.AfterExtra != nil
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
