package llm

import (
	"unicode"
	"unicode/utf8"
)

// Tokens estimates how many tokens a text takes. For English prose it is a third
// too high on purpose, because a server may silently cut a prompt that is too long.
// Digits, ids and other scripts cost far more. Where a model counts more than
// this, the room that is kept for its reply takes the difference.
func Tokens(text string) int {
	thirds, before := 0, ' '
	for _, r := range text {
		thirds += cost(before, r)
		before = r
	}
	return (thirds + 2) / 3
}

// cost is what a character adds after another, in thirds of a token.
func cost(before, r rune) int {
	switch {
	case r >= utf8.RuneSelf:
		return [...]int{2: 2, 3: 4, 4: 9}[utf8.RuneLen(r)]
	case r == ' ':
		return 1
	case unicode.IsLetter(r) && unicode.IsDigit(before), unicode.IsDigit(r):
		return 3
	case unicode.IsLower(r) && !unicode.IsUpper(before):
		return 1
	}
	return 2
}

// Clip returns a text if it fits in the tokens, and else its start with "…".
func Clip(text string, tokens int) string {
	if Tokens(text) <= tokens {
		return text
	}
	const ellipsis = "…"
	left, before := 3*(tokens-Tokens(ellipsis)), ' '
	for i, r := range text {
		left -= cost(before, r)
		if left < 0 {
			return text[:i] + ellipsis
		}
		before = r
	}
	return text
}
