package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
)

// XLSX imports the sheets of an Excel workbook.
var XLSX = importer.Importer{Format: "xlsx", Read: read, Recognises: func(job *importer.Job) bool {
	return !job.Folder && recognises(job) && isWorkbook(job, job.Path)
}}

const midnight = " 00:00:00"

var (
	// literals are the parts of a number format that are no codes: quoted text, colours and locales.
	literals   = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	zeroPadded = regexp.MustCompile(`^0[0-]*0$`)
	// noValue matches the error of a formula, and the time of a date that has none.
	noValue = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)` + midnight + `$|^#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)$`)
	// Excel's own formats, by their numbers. Those from 27 on are for East Asia.
	dateFormats = []int{14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58}
	timeFormats = []int{18, 19, 20, 21, 45, 46, 47}
)

// isWorkbook goes by the first bytes, since programs also write CSV under the name .xls.
func isWorkbook(job *importer.Job, path string) bool {
	start, _ := job.ReadStart(path, 4) // a file that can't be read fails as CSV too
	return string(start) == "PK\x03\x04" || string(start) == "\xD0\xCF\x11\xE0"
}

func (r *reader) readWorkbook(ctx context.Context, path string) error {
	data, err := r.job.ReadFile(path)
	if err != nil {
		return err
	}
	book, err := r.openWorkbook(path, data)
	if err != nil {
		return err
	}
	defer book.Close()
	r.batch.Foreign = true
	showRealValues(book)
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err == nil && !visible {
			r.job.Report.Ignore(r.title(path, name), "it is hidden")
			continue
		}
		for first := range sheetRows(ctx, book, name) {
			if !first.isEmpty() {
				err = r.readSheet(ctx, &sheet{header: findHeader(sheetRows(ctx, book, name)), path: path, name: name})
				break
			}
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// openWorkbook counts what a workbook unpacks to, and then opens it.
func (r *reader) openWorkbook(path string, data []byte) (*excelize.File, error) {
	unreadable := fault.Invalid("%s is a workbook that can't be read: .xls, .xlsb or .ods, locked by a password, or damaged. "+
		"Save it as .xlsx with no password, and import that", path)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable
	}
	for _, part := range archive.File {
		if err := r.job.Budget.AddFile(int64(min(part.UncompressedSize64, 1<<40))); err != nil {
			return nil, err
		}
		if !isWhole(part) {
			return nil, unreadable
		}
	}
	// Without the high limit, large sheets would be unpacked into temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipXMLSizeLimit: math.MaxInt64, ShortDatePattern: "yyyy-mm-dd hh:mm:ss"})
	if err != nil || len(book.GetSheetList()) == 0 {
		return nil, unreadable
	}
	return book, nil
}

// isWhole checks a part's checksum. excelize would read a damaged sheet up to the damage, and say nothing.
func isWhole(part *zip.File) bool {
	content, err := part.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return err == nil
}

// showRealValues changes the number formats, so that a date shows in full and a number is not
// rounded. Only times of day and codes with leading zeros keep the form in which Excel shows them.
func showRealValues(book *excelize.File) {
	shortDate, unformatted := 14, -1
	if book.Styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = strings.ReplaceAll(strings.ToLower(literals.ReplaceAllString(format.FormatCode, "")), "general", "")
			if format.NumFmtID == shortDate {
				format.NumFmtID = math.MaxInt // or it would win over ShortDatePattern
			}
		}
	}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		id := *style.NumFmtID
		switch code := codes[id]; {
		case strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm") || code == "" && slices.Contains(dateFormats, id):
			book.Styles.CellXfs.Xf[i].NumFmtID = &shortDate
		case strings.Contains(code, ":") || zeroPadded.MatchString(code) || slices.Contains(timeFormats, id):
		default:
			book.Styles.CellXfs.Xf[i].NumFmtID = &unformatted
		}
	}
}

func sheetRows(ctx context.Context, book *excelize.File, name string) iter.Seq[row] {
	return func(yield func(row) bool) {
		rows, err := book.Rows(name)
		if err != nil {
			yield(row{number: 1, err: err})
			return
		}
		defer rows.Close()
		for number := 1; ctx.Err() == nil && rows.Next(); number++ {
			cells, err := rows.Columns()
			for i, cell := range cells {
				cells[i] = noValue.ReplaceAllString(cell, "$1")
			}
			if !yield(row{cells: cells, number: number, err: err}) {
				return
			}
		}
	}
}

// widen adds columns with no heading. Unlike in CSV, a cell to the right of the headings is no sign of a slip.
func (h *header) widen(columns int) {
	for len(h.cells) < columns {
		h.cells, h.names, h.folded = append(h.cells, ""), append(h.names, ""), append(h.folded, "")
		if h.fields != nil {
			h.fields = append(h.fields, field{})
		}
	}
}
