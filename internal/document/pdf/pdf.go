// Package pdf reads the text of a PDF file, page by page. The work is done by
// PDFium, which runs as WebAssembly and can reach nothing but the file's bytes.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"loregraph/internal/fault"
)

// Mark is how a PDF starts.
const Mark = "%PDF-"

const (
	maxPages = 10_000
	fileTime = 10 * time.Minute
)

// File is what a PDF says.
type File struct {
	Title string // as its properties state it
	Pages []Page
}

// Page is the text of a page. A blank page has neither text nor flaw.
type Page struct {
	Text string
	Flaw Flaw
}

// Flaw says why some or all of a page's text is missing.
type Flaw int

// The flaws of a page.
const (
	None    Flaw = iota
	Picture      // its words, if any, are in a picture, as in a scan
	Garbled      // its fonts do not say which letters they draw
	Damaged
)

var (
	// ErrTooLong is for a file with more text than was allowed.
	ErrTooLong = errors.New("the PDF has too much text")

	errLocked  = fault.Invalid("this PDF needs a password or a certificate. Open it, and save or print a copy without one")
	errDamaged = fault.Invalid("this PDF is damaged, or is no PDF. Download or export it again")
	errXFA     = fault.Invalid("this PDF is an XFA form, which only Adobe's reader can show. Open it there, and print it to a new PDF")
	errHeavy   = fault.New(fault.TooLarge, "this PDF is damaged, or needs more time or memory than is allowed. Split it, or print it to a new PDF")
)

// Read returns the text of a PDF, which may have maxText characters. It reads one file at a time.
func Read(ctx context.Context, data []byte, maxText int) (*File, error) {
	return shared.read(ctx, data, maxText)
}

func (s *sandbox) read(ctx context.Context, data []byte, maxText int) (*File, error) {
	// The header may follow other bytes. Without one, PDFium need not be started.
	const headerWithin = 1024 + len(Mark)
	if !bytes.Contains(data[:min(len(data), headerWithin)], []byte(Mark)) {
		return nil, errDamaged
	}
	r := &reader{charsLeft: maxText}
	err := s.run(ctx, func(instance pdfium.Pdfium, progress func()) error {
		r.Pdfium = instance
		r.readFile(data, progress)
		return r.err
	})
	if err != nil {
		return nil, err
	}
	return &File{Title: r.title, Pages: toText(r.pages)}, nil
}

// reader is one open file.
type reader struct {
	pdfium.Pdfium
	doc       references.FPDF_DOCUMENT
	charsLeft int // that the file may still have
	title     string
	pages     []rawPage
	err       error // the first failure
}

// call runs a function of PDFium. After a failure it does nothing, and gives empty replies.
func call[Request, Reply any](r *reader, function func(*Request) (*Reply, error), request Request) (empty Reply) {
	if r.err != nil {
		return empty
	}
	reply, err := function(&request)
	switch {
	case err == nil:
		return *reply
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		r.err = errLocked
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile):
		r.err = errDamaged
	default: // PDFium stops in the same way at a fault of its own, and when its memory is full
		r.err = errHeavy
	}
	return empty
}

func (r *reader) readFile(data []byte, progress func()) {
	source := bytes.NewReader(data)
	defer source.Reset(nil) // the library keeps the source of a file that it failed to close
	r.doc = call(r, r.OpenDocument, requests.OpenDocument{FileReader: source, FileReaderSize: source.Size()}).Document
	count := call(r, r.FPDF_GetPageCount, requests.FPDF_GetPageCount{Document: r.doc}).PageCount
	form := call(r, r.FPDF_GetFormType, requests.FPDF_GetFormType{Document: r.doc}).FormType
	switch {
	case count > maxPages:
		r.err = fault.New(fault.TooLarge, "a PDF may have %d pages at most. Split it into several", maxPages)
	case form == enums.FPDF_FORMTYPE_XFA_FULL:
		r.err = errXFA // its one page only asks for Adobe's reader
	}
	for i := 0; i < count && r.err == nil; i++ {
		progress()
		r.pages = append(r.pages, r.readPage(i, form != enums.FPDF_FORMTYPE_NONE))
	}
	// This fails for a file that has no properties.
	if title, err := r.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.doc, Tag: "Title"}); err == nil {
		r.title = title.Value
	}
}
