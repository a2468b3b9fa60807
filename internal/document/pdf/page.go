package pdf

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf16"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// rawPage is a page as PDFium gives it.
type rawPage struct {
	chars  []char
	fields string // what was entered in its form
	flaw   Flaw
}

type char struct {
	code  rune
	index int32 // among the characters of its page; set only by eachChar
	// unmapped says that the font does not tell the letter, so code is only the number of a shape.
	unmapped bool
}

func (r *reader) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: r.doc, Index: index}}
}

func (r *reader) readPage(index int, hasForm bool) (raw rawPage) {
	// A scanner's stamp, or the number of a page, is shorter than this.
	const longestStamp = 80
	page := r.page(index)
	objects, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if errors.Is(err, pdfiumerrors.ErrPage) {
		return rawPage{flaw: Damaged}
	}
	if err != nil {
		r.err = errHeavy
		return raw
	}
	r.revealText(page, objects.Count)
	r.withText(page, func(text references.FPDF_TEXTPAGE, count int) {
		r.spend(count)
		raw.chars = r.chars(text, count)
	})
	if hasForm {
		raw.fields = r.fields(page)
		r.spend(len(raw.fields))
	}
	if len(raw.chars) == 0 && objects.Count > 0 || len(raw.chars) < longestStamp && r.isScan(page, objects.Count) {
		raw.flaw = Picture
	}
	return raw
}

func (r *reader) spend(characters int) {
	r.room -= characters
	if r.room < 0 {
		r.err = ErrTooLong
	}
}

func (r *reader) withText(page requests.Page, use func(text references.FPDF_TEXTPAGE, count int)) {
	text := ask(r, r.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: page}).TextPage
	use(text, ask(r, r.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: text}).Count)
	ask(r, r.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: text})
}

// chars asks for each character by itself only if the page needs that, since it doubles the time.
func (r *reader) chars(text references.FPDF_TEXTPAGE, count int) (chars []char) {
	const sampleEvery = 7
	whole := ask(r, r.FPDFText_GetText, requests.FPDFText_GetText{TextPage: text, Count: count}).Text
	isSimple := !strings.ContainsFunc(whole, isRightToLeft)
	for i := 0; i < count && isSimple && r.err == nil; i += sampleEvery {
		isSimple = !r.isUnmapped(text, i)
	}
	if isSimple {
		// In a whole text, PDFium has another sign for that hyphen.
		for _, code := range strings.ReplaceAll(whole, "\uFFFE", lineEndHyphen) {
			chars = append(chars, char{code: code})
		}
		return chars
	}
	return r.eachChar(text, count)
}

func (r *reader) eachChar(text references.FPDF_TEXTPAGE, count int) (chars []char) {
	for i := 0; i < count && r.err == nil; i++ {
		code := ask(r, r.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: text, Index: i}).Unicode
		chars = append(chars, char{code: rune(code), index: int32(i), unmapped: r.isUnmapped(text, i)})
	}
	r.orderRightToLeft(text, chars)
	return chars
}

func (r *reader) isUnmapped(text references.FPDF_TEXTPAGE, i int) bool {
	return ask(r, r.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: text, Index: i}).HasUnicodeMapError
}

// fields returns a line for each field of the page's form that is filled in. They are no part of the page's own text.
func (r *reader) fields(page requests.Page) string {
	var lines strings.Builder
	for _, field := range ask(r, r.GetForm, requests.GetForm{Page: page}).Fields {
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

// decode joins the two halves in which PDFium gives a rare character, such as an emoji.
func decode(codes []rune) string {
	var text strings.Builder
	for i := 0; i < len(codes); i++ {
		code := codes[i]
		if i+1 < len(codes) && utf16.DecodeRune(code, codes[i+1]) != unicode.ReplacementChar {
			i++
			code = utf16.DecodeRune(code, codes[i])
		}
		text.WriteRune(code)
	}
	return text.String()
}
