package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/search"
)

// Words returns the words and numbers of a text, without letter case or accents.
func Words(text string) (words []string) {
	text = search.Fold(text)
	start, inNumber := -1, false
	for i, r := range text {
		digit := unicode.IsDigit(r)
		part := digit || unicode.IsLetter(r) || unicode.IsMark(r) || (start >= 0 && !inNumber && (r == '+' || r == '#'))
		if start >= 0 && (!part || digit != inNumber) {
			words = append(words, text[start:i])
			start = -1
		}
		if part && start < 0 {
			start, inNumber = i, digit
		}
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

// IsNumber reports whether one of Words is a number.
func IsNumber(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsDigit(first)
}

// titles are words that a name may have or lack, and still be the same name.
var titles = strings.Fields("the and dr prof mr mrs ms inc ltd llc gmbh corp plc")

// qualifiers are words that exist to tell two like things apart, each with its plain form.
var qualifiers = func() map[string]string {
	table := map[string]string{"production": "prod", "development": "dev", "stage": "staging", "testing": "test", "junior": "jr", "senior": "sr"}
	for word := range strings.FieldsSeq(`prod staging dev test qa sandbox alpha beta old new legacy jr sr ii iii iv
		north south east west primary secondary replica backup frontend backend client server`) {
		table[word] = word
	}
	return table
}()

// Edits counts the letters added, dropped, changed or swapped with a neighbour
// between two texts. It stops at 3, which is what makes it quick.
func Edits(a, b string) int {
	const far = 3
	return edits([]rune(a), []rune(b), far)
}

func edits(a, b []rune, most int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if gap := max(len(a)-len(b), len(b)-len(a)); len(a) == 0 || len(b) == 0 || gap >= most {
		return min(gap, most)
	}
	if most == 1 {
		return 1
	}
	rest := min(edits(a[1:], b[1:], most-1), edits(a[1:], b, most-1), edits(a, b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && slices.Equal(a[:2], []rune{b[1], b[0]}) {
		rest = min(rest, edits(a[2:], b[2:], most-1))
	}
	return 1 + rest
}
