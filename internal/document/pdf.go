package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"loregraph/internal/document/pdf"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

// pageFlaws has the cause of each flaw, and its remedy.
var pageFlaws = []struct {
	flaw          pdf.Flaw
	cause, remedy string
}{
	{pdf.Garbled, "the fonts do not say which letters they draw", "Export it again from its original, or let a program such as ocrmypdf --force-ocr recognise its text"},
	{pdf.Picture, "it is a scan or a picture", "Let a program such as Acrobat or ocrmypdf recognise its text (OCR), and use the file that it saves"},
	{pdf.Damaged, "the file is damaged", "Download or export it again"},
}

const pdfMark = pdf.Mark

var errUnnamedPDF = fault.Invalid("this is a PDF, which is read only from a file whose name ends in .pdf. Give the path of such a file")

func isPDF(name string) bool { return hasExtension(name, ".pdf") }

// readPDF makes each page a section, with a heading such as "Page 3" that is no part of its text.
func (d *Document) readPDF(ctx context.Context, filter *secrets.Filter, data []byte) error {
	file, err := pdf.Read(ctx, data, MaxSize)
	if errors.Is(err, pdf.ErrTooLong) {
		return errTooLong
	}
	if err != nil {
		return err
	}
	return d.readPages(filter, file)
}

func (d *Document) readPages(filter *secrets.Filter, file *pdf.File) error {
	var whole strings.Builder
	for _, page := range file.Pages {
		whole.WriteString(page.Text + "\n\n")
	}
	if whole.Len() > MaxSize {
		return errTooLong
	}
	// A private key may run over two pages. The filter keeps the lines, so they still tell where each page starts.
	text := withoutWrappedSecrets(filter, whole.String())
	lines := slices.Collect(strings.Lines(text))
	if len(lines) > maxLines {
		return errTooManyLines
	}
	start := 0
	for i, page := range file.Pages {
		end := min(start+strings.Count(page.Text, "\n")+2, len(lines))
		part := strings.Join(lines[start:end], "")
		for _, p := range (outline{text: part, lines: lineStarts(part, start+1)}).passages("") {
			p.Heading = "Page " + strconv.Itoa(i+1)
			d.Passages = append(d.Passages, p)
		}
		start = end
	}
	d.Title = confirmedTitle(file.Title, text)
	d.Hash = Hash(d.Title, text)
	for _, f := range pageFlaws {
		switch pages := pagesWith(f.flaw, file.Pages); {
		case pages == "":
		case len(d.Passages) == 0:
			return fmt.Errorf("%w, since %s. %s", ErrNoText, f.cause, f.remedy)
		default:
			d.Problems = append(d.Problems, fmt.Sprintf("text is missing from %s, where %s. %s", pages, f.cause, f.remedy))
		}
	}
	if len(d.Passages) == 0 {
		return ErrBlank
	}
	return nil
}

// confirmedTitle returns the title of a PDF's properties only if the start of the filtered text has all its words.
// That title is often "Microsoft Word - Document1" or a template's, and it may be a piece of a credential.
func confirmedTitle(title, text string) string {
	const openingSize = 8 << 10
	opening := strings.ToLower(clip(text, openingSize))
	title = headingText(title)
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	isMissing := func(word string) bool { return !strings.Contains(opening, word) }
	isNumber := func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }
	// A title that is mostly numbers is a publisher's code.
	if 2*len(lists.Filter(words, isNumber)) >= len(words) || slices.ContainsFunc(words, isMissing) {
		return ""
	}
	return title
}

// pagesWith names the pages that have a flaw, as in "pages 2, 5", or gives nothing.
func pagesWith(flaw pdf.Flaw, pages []pdf.Page) string {
	const mostNamed = 20
	var numbers []string
	for i, page := range pages {
		if page.Flaw == flaw {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	switch {
	case len(numbers) == 0:
		return ""
	case len(numbers) == 1:
		return "page " + numbers[0]
	case len(numbers) > mostNamed:
		return fmt.Sprintf("pages %s and %d more", strings.Join(numbers[:mostNamed], ", "), len(numbers)-mostNamed)
	}
	return "pages " + strings.Join(numbers, ", ")
}
