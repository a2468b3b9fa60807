package secrets

import (
	"math"
	"slices"
	"strings"
)

// looksRandom tells "q7Zk20xVb9…" from words and names. In random text the
// kind of character (digit, small letter, capital) changes every few places.
func looksRandom(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := kindOf(text[i-1]), kindOf(text[i])
		if a != b && a != punctuation && b != punctuation {
			changes++
		}
	}
	enough := 5*changes >= len(text)
	if !hasDigit(text) { // with letters alone, names come closer
		enough = 3*changes >= len(text) && len(text) >= 2*shortestPassword && !strings.ContainsAny(text, "._-/")
	}
	return enough && !isCamelCase(text)
}

var capitalisedWord = lazyPattern(`(?:^|[A-Z])[a-z]{2,}`)

// isCamelCase reports whether a text is mostly words, as "OAuth2AuthorizationCode" is.
func isCamelCase(text string) bool {
	return strings.ToLower(text) != text && 4*len(capitalisedWord().ReplaceAllString(text, "")) < len(text)
}

// hasRandomPart reports whether a long stretch with no punctuation looks
// random. A name that merely ends in a UUID or a short hash has none.
func hasRandomPart(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return !isLetterOrDigit(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) >= shortestToken && looksRandom(part) })
}

// entropy returns the bits of information per character, as the rule set counts them.
func entropy(text string) float64 {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
