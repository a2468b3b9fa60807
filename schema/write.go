package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// YAML returns the schema in its one layout, with the user's comments.
func (s *Schema) YAML() string { return s.write(true) }

// writer lays the text out itself, as yaml.v3's encoder does not put every
// comment where its decoder finds it again.
type writer struct {
	strings.Builder
	withComments bool
}

func (s *Schema) write(withComments bool) string {
	w := &writer{withComments: withComments}
	w.line(0, "revision", strconv.Itoa(s.Revision), s.comments["revision"])
	w.line(0, "strict", strconv.FormatBool(s.Strict), s.comments["strict"])
	for _, kind := range kinds {
		types := s.section(kind).types
		w.line(0, kind.key(), opening(len(types)), s.comments[kind.key()])
		for _, t := range types {
			w.line(1, word(t.Name), "", t.comments[""])
			w.body(kind, t)
		}
	}
	w.above(0, s.comments[endOfText])
	return w.String()
}

// definition returns a type's text without its name, former names and comments, to compare two types by.
func (t *Type) definition(kind Kind) string {
	said := *t
	said.Formerly = nil
	said.Means = append([]Meaning{}, t.meanings(kind)...)
	var w writer
	w.body(kind, &said)
	return w.String()
}

func (w *writer) body(kind Kind, t *Type) {
	attribute := func(key, value string, isSet bool) {
		if c := t.comments[key]; isSet || w.withComments && !c.isEmpty() {
			w.line(2, key, value, c)
		}
	}
	attribute("description", sentence(t.Description), true)
	attribute("aliases", list(t.Aliases, word), len(t.Aliases) > 0)
	attribute("formerly", list(t.Formerly, word), len(t.Formerly) > 0)
	attribute("means", meaningList(t.Means), t.Means != nil)
	if kind == Edge {
		attribute("from", list(t.From, word), len(t.From) > 0)
		attribute("to", list(t.To, word), len(t.To) > 0)
		attribute("single", strconv.FormatBool(t.Single), t.Single)
		attribute("symmetric", strconv.FormatBool(t.Symmetric), t.Symmetric)
	}
	attribute("properties", opening(len(t.Properties)), len(t.Properties) > 0)
	for _, p := range t.Properties {
		w.line(3, word(p.Name), p.inline(), p.comment)
	}
}

func (p *Property) inline() string {
	var more string
	if p.Required {
		more += ", required: true"
	}
	if len(p.Enum) > 0 {
		more += ", enum: " + list(p.Enum, literal)
	}
	if p.Description != "" {
		more += ", description: " + word(p.Description)
	}
	if more == "" {
		return p.Type
	}
	return "{type: " + p.Type + more + "}"
}

func (w *writer) line(depth int, key, value string, c comment) {
	w.above(depth, c)
	w.WriteString(strings.Repeat("  ", depth) + key + ":")
	if value != "" {
		w.WriteString(" " + value)
	}
	if w.withComments && c.beside != "" {
		w.WriteString(" " + c.beside)
	}
	w.WriteByte('\n')
}

func (w *writer) above(depth int, c comment) {
	if w.withComments {
		for _, text := range c.above {
			w.WriteString(strings.Repeat("  ", depth) + text + "\n")
		}
	}
}

// opening is what follows the key of a mapping with so many members.
func opening(members int) string {
	if members == 0 {
		return "{}"
	}
	return ""
}

func list[T any](values []T, spell func(T) string) string { return "[" + join(values, spell) + "]" }

func join[T any](values []T, spell func(T) string) string {
	return strings.Join(lists.Map(values, spell), ", ")
}

// meaningList tells a type that means nothing from one that leaves it to its name.
func meaningList(meanings []Meaning) string {
	if meanings == nil {
		return "null"
	}
	return list(meanings, func(m Meaning) string { return string(m) })
}

func literal(v rawjson.Value) string {
	if v.Kind() == rawjson.KindString {
		return word(v.Text())
	}
	return string(v)
}

// word spells text for any place, even between brackets.
func word(text string) string {
	if strings.ContainsAny(text, ",[]{}:?") {
		return strconv.Quote(text)
	}
	return sentence(text)
}

// keywords are the words that some version of YAML does not read as text.
var keywords = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}

// sentence spells text as the value of a line, without quotes if it needs none.
// strconv.Quote serves for YAML, since each of Go's escapes is one of YAML's too.
func sentence(text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(first) || strings.HasSuffix(text, " ") ||
		strings.Contains(text+" ", ": ") || strings.Contains(text, " #") ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) ||
		slices.Contains(keywords, strings.ToLower(text)) {
		return strconv.Quote(text)
	}
	return text
}
