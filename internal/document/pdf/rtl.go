package pdf

import (
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

func isRightToLeft(r rune) bool {
	isVowelSign := '\u064B' <= r && r <= '\u0652' || r == '\u0640' // several scripts share these, and the stretching stroke
	return isVowelSign || unicode.In(r, unicode.Arabic, unicode.Hebrew) && unicode.In(r, unicode.L, unicode.M)
}

// orderRightToLeft mends the words of Arabic and Hebrew that PDFium gives backwards,
// as it does for files from Chrome. Where their letters stand on the page shows the true order.
func (r *reader) orderRightToLeft(text references.FPDF_TEXTPAGE, chars []char) {
	x := func(c char) float64 {
		return call(r, r.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: text, Index: int(c.index)}).X
	}
	for start := 0; start < len(chars); start++ {
		end := start
		for end < len(chars) && isRightToLeft(chars[end].code) {
			end++
		}
		word := chars[start:end]
		letters := slices.DeleteFunc(slices.Clone(word), func(c char) bool { return unicode.IsMark(c.code) })
		if len(letters) > 1 && x(letters[0]) < x(letters[len(letters)-1]) {
			slices.Reverse(word)
		}
		// An alef and a lam in one place are one shape, in which the lam always comes first.
		for i := 1; i < len(word); i++ {
			if word[i].code == 'ل' && strings.ContainsRune("اأإآ", word[i-1].code) && x(word[i-1]) == x(word[i]) {
				word[i-1], word[i] = word[i], word[i-1]
			}
		}
		start = end
	}
}
