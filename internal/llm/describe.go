package llm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

// Types describes a schema's node and edge types to a model, one a line, in at
// most room tokens. Where they don't fit, the types that share a word with topic
// keep their details longest, and abridged is true.
func Types(s *schema.Schema, undeclared map[schema.Kind][]string, topic string, room int) (nodes, edges string, abridged bool) {
	var entries []*entry
	for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
		for _, t := range s.Types(kind) {
			name, details := "- "+t.Name, typeDetails(t)
			entries = append(entries, &entry{kind: kind, name: t.Name, forms: []string{name, name + details, name + ": " + t.Description + details}})
		}
		for _, name := range undeclared[kind] {
			entries = append(entries, &entry{kind: kind, name: name, forms: slices.Repeat([]string{"- " + name}, 3)})
		}
	}
	named, others := byRelevance(entries, topic)
	// Each step lengthens as many lines as there is room for.
	for _, step := range []struct {
		entries []*entry
		form    int
	}{{named, 0}, {named, 1}, {others, 0}, {others, 1}, {named, 2}, {others, 2}} {
		for _, e := range step.entries {
			longer := e.forms[step.form] + "\n"
			if more := Tokens(longer) - Tokens(e.line); more <= room {
				e.line = longer
				room -= more
			}
		}
	}
	lines := map[schema.Kind][]string{}
	for _, e := range entries {
		lines[e.kind] = append(lines[e.kind], e.line)
		abridged = abridged || e.line != e.forms[2]+"\n"
	}
	list := func(kind schema.Kind) string { return strings.TrimSuffix(strings.Join(lines[kind], ""), "\n") }
	return list(schema.Node), list(schema.Edge), abridged
}

// entry is a type on its way into a prompt.
type entry struct {
	kind schema.Kind
	name string
	// forms are its name alone, with its ends and properties, and with its description too.
	forms  []string
	line   string // the longest form that fits so far
	place  int    // among the types of its kind
	shared int    // how much of its name the topic has, in hundredths
}

// byRelevance separates the types whose names share a word with the topic from the
// others. In both lists node and edge types alternate, so that neither kind takes all the room.
func byRelevance(entries []*entry, topic string) (named, others []*entry) {
	words := search.Terms(topic)
	slices.Sort(words)
	count := map[schema.Kind]int{}
	for _, e := range entries {
		count[e.kind]++
		e.place = count[e.kind]
		terms := search.Terms(strings.ReplaceAll(e.name, "_", " "))
		for _, term := range terms {
			if _, found := slices.BinarySearch(words, term); found {
				e.shared += 100 / len(terms)
			}
		}
	}
	inOrder := slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int {
		return cmp.Or(b.shared-a.shared, a.place-b.place)
	})
	n := 0
	for n < min(len(inOrder), mostNamed) && inOrder[n].shared > 0 {
		n++
	}
	return inOrder[:n], inOrder[n:]
}

// mostNamed keeps the types that share one common word from taking all the room.
const mostNamed = 12

func typeDetails(t *schema.Type) (details string) {
	if len(t.From) > 0 {
		details += "; from " + strings.Join(t.From, " or ")
	}
	if len(t.To) > 0 {
		details += "; to " + strings.Join(t.To, " or ")
	}
	var properties []string
	for _, p := range t.Properties {
		text := p.Name
		if len(p.Enum) > 0 {
			text += fmt.Sprintf(" (one of %s)", rawjson.List(p.Enum...))
		} else if p.Type != "string" {
			text += " (" + p.Type + ")"
		}
		if p.Required {
			text += " (required)"
		}
		properties = append(properties, text)
	}
	if len(properties) > 0 {
		details += "; properties: " + strings.Join(properties, ", ")
	}
	return details
}

// TypeNames returns the names of the declared types of a kind.
func TypeNames(s *schema.Schema, kind schema.Kind) (names []string) {
	for _, t := range s.Types(kind) {
		names = append(names, t.Name)
	}
	return names
}

// OneOf returns the JSON Schema of a string that is one of the choices, if there are any.
func OneOf(choices []string) rawjson.Object {
	text := rawjson.Object(`{"type":"string"}`)
	if len(choices) == 0 {
		return text
	}
	list, _ := rawjson.Marshal(choices) // strings always encode
	return text.With("enum", list)
}
