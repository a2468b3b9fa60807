package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// accents are drawn by pdfTeX before their letter, as in "M¨uller".
var accents = map[rune]rune{'¨': '\u0308', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', '¸': '\u0327', 'ˇ': '\u030C'}

// mend puts together the words that the layout has taken apart, so that search finds them.
func mend(pages []Page) {
	plain := strings.NewReplacer(
		"\u2010\r\n", lineEndHyphen, "\u00AD\r\n", "", "\u00AD", "", "\r\n", "\n", "\r", "\n", "\x00", "",
		"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")
	for i := range pages {
		pages[i].Text = strings.TrimSpace(joinLines(placeAccents(plain.Replace(pages[i].Text))))
	}
	settleHyphens(pages)
}

func placeAccents(text string) string {
	var out []rune
	for _, r := range text {
		last := len(out) - 1
		// People also type "it´s" for want of an apostrophe.
		if last >= 0 && accents[out[last]] != 0 && (out[last] != '´' || strings.ContainsRune("aeiıouyAEIOU", r)) {
			letter := strings.ReplaceAll(string(r), "ı", "i") // TeX takes the dot off first
			if joined := []rune(norm.NFC.String(letter + string(accents[out[last]]))); len(joined) == 1 && unicode.IsLetter(r) {
				out[last] = joined[0]
				continue
			}
		}
		out = append(out, r)
	}
	return string(out)
}

// joinLines trims the lines, and joins those of Chinese and Japanese that may end within
// a word: a full line, and a single letter, which is how PDFium gives vertical writing.
func joinLines(text string) string {
	const fullLine = 20 // letters
	isUnspaced := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("ー、。「」（）", r)
	}
	var out strings.Builder
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		last, _ := utf8.DecodeLastRuneInString(previous)
		first, _ := utf8.DecodeRuneInString(line)
		letters := count(previous, isLetterOrDigit)
		runsOn := isUnspaced(last) && isUnspaced(first) && (letters >= fullLine || letters <= 1)
		if previous != "" && !runsOn {
			out.WriteByte('\n')
		}
		out.WriteString(line)
		previous = line
	}
	return out.String()
}
