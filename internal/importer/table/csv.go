package table

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/internal/textfile"
)

const separators = ",;\t|"

// maxRow bounds the memory for splitting one row, which can be 40 times its size.
const maxRow = 4 << 20

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t -~]).*`)

var (
	errQuote   = errors.New(`a quoted cell is not closed, or text follows its closing quote. Write "Big" Tom as """Big"" Tom"`)
	errLongRow = errors.New("the row is over 4 MiB")
)

func (r *reader) readCSV(ctx context.Context, path string) error {
	text, err := r.job.ReadText(path)
	if err != nil {
		return err
	}
	r.batch.Foreign = r.batch.Foreign || !isExport(text)
	h := r.separateHeader(path, text) // first, since a row of data may look like headings
	if h == nil {
		h = findHeader(separations(text)...)
	}
	return r.readSheet(ctx, &sheet{header: h, path: path})
}

// separateHeader reads movies_header.csv as the first row of movies.csv or movies-part2.csv, if it is there.
func (r *reader) separateHeader(path, text string) *header {
	extension := filepath.Ext(path)
	for _, stem := range []string{strings.TrimSuffix(path, extension), partSuffix.ReplaceAllString(path, "")} {
		for _, suffix := range []string{"_header", "-header", ".header"} {
			if !disk.Exists(stem + suffix + extension) {
				continue
			}
			first, _ := r.job.ReadText(stem + suffix + extension) // without it, the table is reported to have no headings
			if h := findHeader(separations(first)...); h != nil {
				h.number, h.rows = 0, csvRows(textfile.LineEnds.Replace(text), rune(h.separator[0]))
				return h
			}
		}
	}
	return nil
}

// separations returns the rows of a text under each separator that it may have.
func separations(text string) []iter.Seq[row] {
	possible := separators
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		possible = m[1]
	}
	first, _, _ := strings.Cut(text, "\n")
	if isExport(first) && !strings.HasSuffix(first, "\r") {
		// We end lines with LF, so a CR LF is part of a cell. encoding/csv drops one CR there.
		text = strings.ReplaceAll(text, "\r\n", "\r\r\n")
	} else {
		text = separatorLine.ReplaceAllString(textfile.LineEnds.Replace(text), "")
	}
	return lists.Map([]rune(possible), func(separator rune) iter.Seq[row] { return csvRows(text, separator) })
}

// csvRows splits a text. Each row is read anew, so that a quote which is never closed costs only its own line.
func csvRows(text string, separator rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		s := splitter{separator, bufio.NewReader(nil)}
		for rest, number := text, 1; rest != ""; {
			cells, size, err := s.firstRow(rest)
			if !yield(row{cells: cells, number: number, separator: string(separator), err: err}) {
				return
			}
			number += strings.Count(rest[:size], "\n")
			rest = rest[size:]
		}
	}
}

// splitter reads single rows with encoding/csv.
type splitter struct {
	separator rune
	buffer    *bufio.Reader
}

// firstRow returns the cells of the first row of a text, and how many bytes that row takes.
func (s splitter) firstRow(text string) (cells []string, size int, err error) {
	line, rest, _ := strings.Cut(text, "\n")
	lineSize := len(text) - len(rest)
	switch {
	case line == "":
		return nil, lineSize, nil
	case lineSize >= maxRow:
		return nil, lineSize, errLongRow
	}
	cells, size, err = s.read(text[:min(len(text), maxRow)], false)
	if err == nil && size < maxRow {
		return cells, size, nil
	}
	// LazyQuotes reads 5" disk as it is typed. But it also lets a quoted cell run on into the next cells.
	runsOn := func(cell string) bool {
		return strings.Contains(cell, "\n") || strings.Contains(cell, `"`) && strings.ContainsRune(cell, s.separator)
	}
	cells, _, err = s.read(line+"\n", true)
	if err != nil || slices.ContainsFunc(cells, runsOn) {
		return nil, lineSize, errQuote
	}
	return cells, lineSize, nil
}

func (s splitter) read(text string, lazyQuotes bool) (cells []string, size int, err error) {
	s.buffer.Reset(strings.NewReader(text))
	from := csv.NewReader(s.buffer)
	from.Comma, from.LazyQuotes, from.TrimLeadingSpace = s.separator, lazyQuotes, s.separator != '\t'
	cells, err = from.Read()
	return cells, int(from.InputOffset()), err
}
