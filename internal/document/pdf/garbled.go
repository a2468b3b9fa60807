package pdf

import (
	"strings"
	"unicode"
)

// texLigatures are the places of joined letters in TeX's two common encodings.
var texLigatures = map[rune]rune{
	0x0B: 'ﬀ', 0x0C: 'ﬁ', 0x0D: 'ﬂ', 0x0E: 'ﬃ', 0x0F: 'ﬄ',
	0x1B: 'ﬀ', 0x1C: 'ﬁ', 0x1D: 'ﬂ', 0x1E: 'ﬃ', 0x1F: 'ﬄ',
}

// toText keeps what can be read of each page.
func toText(raw []rawPage) []Page {
	trusted := unmappedIsASCII(raw)
	pages := make([]Page, len(raw))
	for i, page := range raw {
		text, lost := page.readable(trusted)
		kept := count(text, isLetterOrDigit)
		pages[i].Flaw = page.flaw
		switch {
		case lost > kept || isMojibake(text):
			// What is left between the gaps is no words either.
			pages[i].Flaw, text = Garbled, ""
		case lost > kept/4: // less is the usual loss of bullets and signs in formulas
			pages[i].Flaw = Garbled
		}
		pages[i].Text = text + "\n" + page.fields
	}
	mend(pages)
	return pages
}

// unmappedIsASCII reports whether the fonts that do not tell their letters number them as
// ASCII does, like those of older papers from TeX. Then most codes are small letters, with the
// usual share of vowels. In any other order, they are mostly capitals, signs and control codes.
func unmappedIsASCII(pages []rawPage) bool {
	all, small, vowels := 0, 0, 0
	for _, page := range pages {
		for _, c := range page.chars {
			if !c.unmapped || c.code == ' ' || c.code == '.' || unicode.IsDigit(c.code) {
				continue
			}
			all++
			if 'a' <= c.code && c.code <= 'z' {
				small++
			}
			if strings.ContainsRune("aeiou", c.code) {
				vowels++
			}
		}
	}
	return 10*small > 6*all && 10*vowels > 3*small
}

// readable returns the page's text, and how many characters it left out because they mean nothing.
func (p rawPage) readable(trustUnmapped bool) (text string, lost int) {
	var codes []rune
	for _, c := range p.chars {
		switch {
		case c.unmapped && trustUnmapped && texLigatures[c.code] != 0:
			codes = append(codes, texLigatures[c.code])
		case c.unmapped && !trustUnmapped && c.code != ' ', isMeaningless(c.code):
			lost++
		default:
			codes = append(codes, c.code)
		}
	}
	return decode(codes), lost
}

func isMeaningless(r rune) bool {
	isControl := unicode.IsControl(r) && !strings.ContainsRune("\t\r\n"+lineEndHyphen, r)
	return isControl || unicode.Is(unicode.Co, r) || r == unicode.ReplacementChar
}

// isMojibake finds the text of a font that tells the wrong letters. Russian then reads
// "Èâàí", with more accents than any language has, and other text reads "!#$%&".
func isMojibake(text string) bool {
	const fewest = 20
	letters := count(text, isLetterOrDigit)
	accented := count(text, func(r rune) bool { return 'À' <= r && r <= 'ÿ' && unicode.IsLetter(r) })
	signs, commonest := 0, 0
	for _, sign := range `!"#$%&'*+` {
		n := strings.Count(text, string(sign))
		signs, commonest = signs+n, max(commonest, n)
	}
	// One sign may well be common, as "$" is in a table of prices.
	return accented > max(fewest, letters/2) || 2*(signs-commonest) > letters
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
