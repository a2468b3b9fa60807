// Package wording spells names, counts and values as a person reads them.
package wording

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// Name spells the name of a type or a property: "works_at" becomes "works at".
func Name(name string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " ")
}

// Label is Name with a capital letter: "Works at".
func Label(name string) string { return Capital(Name(name)) }

// QuotedName is Name in quotation marks.
func QuotedName(name string) string { return Quote(Name(name)) }

// Quote puts the start of a text in quotation marks, on one line. Unlike fault.Quote, it escapes nothing.
func Quote(text string) string {
	return "“" + fault.Shorten(strings.Join(strings.Fields(text), " "), 120) + "”"
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Count returns "1 node" or "2000 nodes".
func Count(n int, noun string) string { return fmt.Sprintf("%d %s", n, plural(n, noun)) }

// GroupedCount returns "1 node" or "2,000 nodes". It is for the page, whose text no program reads.
func GroupedCount(n int, noun string) string {
	return message.NewPrinter(language.English).Sprintf("%d %s", n, plural(n, noun))
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Value spells a property without JSON's signs. A number keeps its digits.
func Value(v rawjson.Value) string {
	var parts []string
	switch {
	case v == "":
		return ""
	case v == "true":
		return "yes"
	case v == "false":
		return "no"
	case v.Kind() == rawjson.KindList:
		for item := range v.Items() {
			parts = append(parts, nestedValue(item))
		}
	case v.Kind() == rawjson.KindObject:
		for key, value := range rawjson.Object(v).All() {
			parts = append(parts, Name(key)+": "+nestedValue(value))
		}
	default:
		parts = append(parts, v.Text())
	}
	return cmp.Or(strings.Join(parts, ", "), "empty")
}

func nestedValue(v rawjson.Value) string {
	if v.Kind() == rawjson.KindList || v.Kind() == rawjson.KindObject {
		return "(" + Value(v) + ")"
	}
	return Value(v)
}
