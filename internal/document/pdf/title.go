package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// title returns the title in the file's properties, if the first pages bear it out. It is
// often "Microsoft Word - Document1", or that of a template. Next best is the largest type.
func (r *reader) title(pages []Page) string {
	const openingPages, shortestHeadline = 3, 10
	first := slices.IndexFunc(pages, func(p Page) bool { return p.Text != "" })
	if first < 0 {
		return ""
	}
	var opening []string
	for _, page := range pages[first:min(first+openingPages, len(pages))] {
		opening = append(opening, page.Text)
	}
	text := strings.ToLower(strings.Join(opening, "\n"))
	// This fails for a file that has no properties.
	stated, err := r.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.doc, Tag: "Title"})
	if err == nil && isBorneOut(stated.Value, text) {
		return stated.Value
	}
	// One short word, such as "Invoice", says less than the file's name.
	if largest := r.largestLines(first); len(largest) >= shortestHeadline && isBorneOut(largest, text) {
		return largest
	}
	return ""
}

// isBorneOut reports whether a title is mostly letters, and the text holds two thirds of its words.
func isBorneOut(title, text string) bool {
	const shortest, longest = 4, 300 // bytes
	if len(title) < shortest || len(title) > longest || 2*count(title, unicode.IsLetter) <= utf8.RuneCountInString(title) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(title), isBetweenWords)
	missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) })
	return len(words) > 0 && 3*len(missing) <= len(words)
}

// largestLines returns the first lines in a page's largest type, if that stands out from its usual type.
func (r *reader) largestLines(index int) string {
	const mostChars, shortestLine, sameSize, standsOut = 10_000, 4, 0.95, 1.15
	var lines [][]char
	var heights []float32
	r.withText(r.page(index), func(text references.FPDF_TEXTPAGE, count int) {
		var line []char
		for i, c := range r.eachChar(text, min(count, mostChars)) {
			line = append(line, c)
			if endsLine := !c.unmapped && c.code == '\n' || i == count-1; !endsLine {
				continue
			}
			if len(line) > shortestLine {
				// The second letter, since a chapter's first may be larger than its title.
				box := ask(r, r.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i - len(line) + 2}).Rect
				lines, heights = append(lines, line), append(heights, box.Top-box.Bottom)
			}
			line = nil
		}
	})
	if len(lines) == 0 {
		return ""
	}
	largest := slices.Max(heights)
	if usual := slices.Sorted(slices.Values(heights))[(len(heights)-1)/2]; largest < usual*standsOut {
		return ""
	}
	var title rawPage
	start := slices.IndexFunc(heights, func(height float32) bool { return height >= largest*sameSize })
	for i := max(start, 0); i < len(lines) && heights[i] >= largest*sameSize; i++ {
		title.chars = append(title.chars, lines[i]...)
	}
	if read := toText([]rawPage{title})[0]; read.Flaw == None {
		return read.Text
	}
	return ""
}
