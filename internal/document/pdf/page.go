package pdf

import (
	"cmp"
	"errors"
	"strings"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// rawPage is a page as PDFium gives it.
type rawPage struct {
	chars  []char
	fields string // what was entered in its form
	flaw   Flaw
}

type char struct {
	code  rune
	index int32 // among the characters of its page
	// unmapped says that the font does not tell the letter, so code is only the number of a shape.
	unmapped bool
}

func (r *reader) readPage(index int, hasForm bool) (raw rawPage) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: r.doc, Index: index}}
	objects, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if errors.Is(err, pdfiumerrors.ErrPage) {
		return rawPage{flaw: Damaged}
	}
	if err != nil {
		r.err = errHeavy
		return raw
	}
	r.revealText(page, objects.Count)
	raw.chars = r.chars(page)
	if r.isPicture(page, objects.Count, len(raw.chars)) {
		raw.flaw = Picture
	}
	if !hasForm {
		return raw
	}
	form, err := r.GetForm(&requests.GetForm{Page: page})
	if err != nil {
		raw.flaw = Damaged
		return raw
	}
	raw.fields = filledIn(form)
	r.countChars(len(raw.fields))
	return raw
}

func (r *reader) countChars(n int) {
	r.charsLeft -= n
	if r.charsLeft < 0 {
		r.err = ErrTooLong
	}
}

func (r *reader) chars(page requests.Page) []char {
	const sampleEvery = 7
	text := call(r, r.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: page}).TextPage
	defer call(r, r.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: text})
	count := call(r, r.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: text}).Count
	r.countChars(count)
	whole := call(r, r.FPDFText_GetText, requests.FPDFText_GetText{TextPage: text, Count: count}).Text
	codes := []rune(strings.ReplaceAll(whole, "\uFFFE", lineEndHyphen)) // a whole text has another sign for that hyphen
	// To ask for each character by itself doubles the time, so it is done only if the page needs it.
	needsEach := len(codes) != count || strings.ContainsFunc(whole, isRightToLeft)
	for i := 0; i < count && !needsEach; i += sampleEvery {
		needsEach = r.isUnmapped(text, i)
	}
	var chars []char
	for i := 0; i < count && r.err == nil; i++ {
		if needsEach {
			code := call(r, r.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: text, Index: i}).Unicode
			chars = append(chars, char{code: rune(code), index: int32(i), unmapped: r.isUnmapped(text, i)})
		} else {
			chars = append(chars, char{code: codes[i], index: int32(i)})
		}
	}
	r.markSuperscripts(text, chars)
	r.orderRightToLeft(text, chars)
	return chars
}

func (r *reader) isUnmapped(text references.FPDF_TEXTPAGE, i int) bool {
	return call(r, r.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: text, Index: i}).HasUnicodeMapError
}

// filledIn returns a line for each field that has a value. They are no part of the page's own text.
func filledIn(form *responses.GetForm) string {
	var lines strings.Builder
	for _, field := range form.Fields {
		value := strings.Join(field.Values, ", ")
		switch {
		case field.Value != nil:
			value = *field.Value
		case field.IsChecked != nil && *field.IsChecked:
			value = "☑"
		}
		if strings.TrimSpace(value) != "" {
			lines.WriteString("\n" + strings.TrimRight(cmp.Or(field.ToolTip, field.Name), ": ") + ": " + value)
		}
	}
	return lines.String()
}
