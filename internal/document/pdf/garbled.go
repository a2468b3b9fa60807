package pdf

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// toText keeps what can be read of each page.
func toText(raw []rawPage) []Page {
	pages := make([]Page, len(raw))
	for i, page := range raw {
		text, lost := page.readable()
		kept := count(text, isLetterOrDigit)
		pages[i].Flaw = page.flaw
		switch {
		case lost > kept:
			// What is left between the gaps is no words either.
			pages[i].Flaw, text = Garbled, ""
		case lost > kept/4, hasWrongLetters(text): // a smaller loss is usual, of bullets and signs in formulas
			pages[i].Flaw = Garbled
		}
		pages[i].Text = text + "\n" + page.fields
	}
	mend(pages)
	return pages
}

// readable returns the page's text, and how many characters it left out because they mean nothing.
func (p rawPage) readable() (text string, lost int) {
	var units []uint16
	for _, c := range p.chars {
		switch {
		case c.unmapped && c.code != ' ', isMeaningless(c.code):
			lost++
		case utf16.IsSurrogate(c.code): // PDFium gives a rare character, such as an emoji, in two halves
			units = append(units, uint16(c.code))
		default:
			units = utf16.AppendRune(units, c.code)
		}
	}
	return string(utf16.Decode(units)), lost
}

func isMeaningless(r rune) bool {
	isControl := unicode.IsControl(r) && !strings.ContainsRune("\t\r\n"+lineEndHyphen, r)
	return isControl || unicode.Is(unicode.Co, r) || r == unicode.ReplacementChar
}

// hasWrongLetters guesses that a font tells other letters than it draws. Its text then reads "Èâàí" or "!#$%&".
func hasWrongLetters(text string) bool {
	isOdd := func(r rune) bool { return 'À' <= r && r <= 'ÿ' || strings.ContainsRune("!#%&*+", r) }
	isUsual := func(r rune) bool { return isLetterOrDigit(r) && !isOdd(r) }
	return count(text, isOdd) > count(text, isUsual)
}

func isLetterOrDigit(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N) }

func count(text string, counts func(rune) bool) (n int) {
	for _, r := range text {
		if counts(r) {
			n++
		}
	}
	return n
}
