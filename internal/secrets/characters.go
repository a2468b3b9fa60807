package secrets

import "strings"

type characterKind int

const (
	punctuation characterKind = iota // and anything else that is not ASCII's letters or digits
	digit
	smallLetter
	capitalLetter
)

func kindOf(b byte) characterKind {
	switch {
	case 'a' <= b && b <= 'z':
		return smallLetter
	case 'A' <= b && b <= 'Z':
		return capitalLetter
	case '0' <= b && b <= '9':
		return digit
	}
	return punctuation
}

func isLetterOrDigit(r rune) bool { return r < 0x80 && kindOf(byte(r)) != punctuation }

func isBase64Byte(b byte) bool { return kindOf(b) != punctuation || b == '+' || b == '/' }

// isTokenByte reports whether some provider's tokens hold the character.
func isTokenByte(b byte) bool {
	switch b {
	case '_', '-', '=', '.', '~', ':', '|', '%', '@':
		return true
	}
	return isBase64Byte(b)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func hasDigitOrCapital(text string) bool { return hasDigit(text) || strings.ToLower(text) != text }
