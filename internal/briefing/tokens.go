package briefing

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates what a text costs a model to read. It errs on the high side, and is never below a
// quarter of the text's bytes. Whole lines cost no more together than they do apart, each with its line break.
func Tokens(text string) int {
	var m meter
	for _, r := range text {
		m.add(r)
	}
	return m.tokens()
}

// token is a whole token, in the unit in which a meter counts.
const token = 12

// meter adds up what characters cost. A tokenizer starts a new token wherever the class of character
// changes, so a UUID costs three times as much as words of its length.
type meter struct {
	cost, bytes int
	last        class
	run         int // how many characters of the last class there are in a row
}

type class int

const (
	other class = iota
	space
	lower
	upper
	digit
)

func classOf(r rune) class {
	switch {
	case r == ' ':
		return space
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	}
	return other
}

func (m *meter) add(r rune) {
	const shortWord = 4
	now, before := classOf(r), m.last
	capitalized := now == lower && before == upper && m.run == 1
	if now != before && !capitalized {
		m.run = 0
	}
	m.run++
	m.last = now
	m.bytes += utf8.RuneLen(r)
	switch {
	case now == other:
		m.cost += costOf(r)
	case now == space: // one space is a part of the next word
		m.cost += min(m.run-1, 1) * token / 2
	case now == digit && m.run == 1 && before == space: // but not of a number
		m.cost += 2 * token
	case m.run == 1:
		m.cost += token
	case now == digit:
		m.cost += token / 2
	case now == upper:
		m.cost += token * 3 / 4
	case m.run > shortWord:
		m.cost += token / 3
	}
}

// costOf returns the cost of a character that is no ASCII letter, digit or space.
func costOf(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return token
	case unicode.Is(unicode.Cyrillic, r):
		return token * 2 / 3
	case utf8.RuneLen(r) == 2:
		return token * 5 / 4
	case utf8.RuneLen(r) == 3:
		return token * 3 / 2
	}
	return 3 * token
}

func (m *meter) tokens() int { return max((m.cost+token-1)/token, (m.bytes+3)/4) }

const ellipsis = "…"

// cut returns the text if it costs at most so many tokens, and else its start with an ellipsis.
func cut(text string, tokens int) string {
	var m meter
	end, room := 0, tokens-Tokens(ellipsis)
	for at, r := range text {
		m.add(r)
		if m.tokens() <= room {
			end = at + utf8.RuneLen(r)
		}
		if m.tokens() > tokens {
			return withoutHalfWord(text[:end]) + ellipsis
		}
	}
	return text
}

// withoutHalfWord drops the last word, since half of a number or a name would be another one.
// A script that has no spaces keeps its end.
func withoutHalfWord(text string) string {
	const longestWord = 40
	if at := strings.LastIndexByte(text, ' '); at > 0 && len(text)-at < longestWord {
		return strings.TrimRight(text[:at], ",;:")
	}
	return text
}
