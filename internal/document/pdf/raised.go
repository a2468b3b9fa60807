package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

var superscripts = map[rune]rune{
	'0': '⁰', '1': '¹', '2': '²', '3': '³', '4': '⁴', '5': '⁵', '6': '⁶', '7': '⁷', '8': '⁸', '9': '⁹', '-': '⁻', '−': '⁻', '–': '⁻',
}

// markSuperscripts finds the digits that are smaller and higher than the character before them. Else 10³ would read as 103.
func (r *reader) markSuperscripts(text references.FPDF_TEXTPAGE, chars []char) {
	const leastRise, mostRise = 0.15, 0.8
	height := func(i int) float64 {
		box := call(r, r.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i}).Rect
		return float64(box.Top - box.Bottom)
	}
	baseline := func(i int) float64 {
		return call(r, r.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: text, Index: i}).Y
	}
	// rise is how far one character stands above another, in heights of that other.
	rise := func(i, base int) float64 { return (baseline(i) - baseline(base)) / height(base) }
	isRaised := func(i, base int) bool {
		if i >= len(chars) || superscripts[chars[i].code] == 0 || chars[base].code <= ' ' {
			return false
		}
		up := rise(i, base)
		return leastRise < up && up < mostRise && height(i) < height(base)
	}
	for base := 0; base < len(chars); base++ {
		next := base + 1
		for ; isRaised(next, base); next++ {
			chars[next].code = superscripts[chars[next].code]
		}
		// PDFium takes the step back down for the end of a line.
		endsLine := next > base+1 && next+2 < len(chars) && chars[next].code == '\r'
		if endsLine && math.Abs(rise(next+2, base)) < leastRise {
			chars[next].code, chars[next+1].code = ' ', ' '
		}
		base = next - 1
	}
}
