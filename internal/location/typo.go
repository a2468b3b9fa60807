package location

import (
	"slices"
	"strings"
	"unicode"
)

// IsTypo reports whether typed is probably the name known with one mistake: a
// letter added, dropped or changed, two letters swapped, or another letter
// case. Names that people use side by side are no slips: work and work2, or
// team-a and team-b.
func IsTypo(typed, known string) bool {
	if strings.EqualFold(withoutSeparators(typed), withoutSeparators(known)) {
		return true
	}
	long, short := []rune(strings.ToLower(typed)), []rune(strings.ToLower(known))
	if len(long) < len(short) {
		long, short = short, long
	}
	at := 0 // where they first differ
	for at < len(short) && long[at] == short[at] {
		at++
	}
	// In a very short word, one letter is all that tells two names apart.
	const shortestWord = 3
	word := wordLength(long, at)
	switch {
	case len(long) == len(short)+1 && slices.Equal(long[at+1:], short[at:]):
		return !unicode.IsDigit(long[at]) && word >= shortestWord
	case len(long) != len(short) || at == len(long):
		return false
	case unicode.IsDigit(long[at]) && unicode.IsDigit(short[at]):
		return false
	case slices.Equal(long[at+1:], short[at+1:]):
		return word > shortestWord
	}
	swapped := long[at] == short[at+1] && long[at+1] == short[at]
	return swapped && slices.Equal(long[at+2:], short[at+2:]) && word >= shortestWord
}

func isSeparator(r rune) bool { return r == ' ' || r == '-' || r == '_' }

func withoutSeparators(name string) string {
	return strings.Join(strings.FieldsFunc(name, isSeparator), "")
}

// wordLength returns the length of the word around a place in a name. A separator there joins two words.
func wordLength(name []rune, at int) int {
	start, end := at, min(at+1, len(name))
	for start > 0 && !isSeparator(name[start-1]) {
		start--
	}
	for end < len(name) && !isSeparator(name[end]) {
		end++
	}
	return end - start
}
