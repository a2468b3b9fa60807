package table

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"iter"
	"regexp"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/textfile"
)

const separators = ",;\t|"

// maxRow bounds the memory for splitting one row, which can be 40 times its size.
const maxRow = 4 << 20

var (
	separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t -~]).*`)
	// quotation matches the start of a cell such as `"Big" Tom`.
	quotation = regexp.MustCompile(`(^|[,;\t|]) *("[^",;\t|]*" *[^ ",;\t|])`)
	padding   = regexp.MustCompile(`" +([,;\t|]|$)`)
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

// separations returns the rows of a text under each separator that it may have.
func separations(text string) []iter.Seq[row] {
	possible := separators
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		possible = m[1]
	}
	if first, _, _ := strings.Cut(text, "\r"); isExport(first) && strings.Contains(first, "\n") {
		// An export's lines end in LF, so a CR LF is part of a cell. encoding/csv drops one CR there.
		text = strings.ReplaceAll(text, "\r\n", "\r\r\n")
	} else {
		text = separatorLine.ReplaceAllString(textfile.LineEnds.Replace(text), "")
	}
	return lists.Map([]rune(possible), func(separator rune) iter.Seq[row] { return csvRows(text, separator) })
}

// csvRows splits a text. Each row is read anew, so that after a quote that is never closed the next can start on the next line.
func csvRows(text string, separator rune) iter.Seq[row] {
	buffer := bufio.NewReader(nil)
	split := func(text string, lazy bool) (cells []string, size int, err error) {
		buffer.Reset(strings.NewReader(text[:min(len(text), maxRow)]))
		from := csv.NewReader(buffer)
		from.Comma, from.LazyQuotes, from.TrimLeadingSpace = separator, lazy, separator != '\t'
		cells, err = from.Read()
		size = int(from.InputOffset())
		if size >= maxRow || lazy && !areWhole(cells, text[:size], separator) {
			err = csv.ErrQuote
		}
		return cells, size, err
	}
	return func(yield func(row) bool) {
		searched := 0 // how far a closing quote was looked for in vain; doing so again for each row would be slow
		for at, number := 0, 1; at < len(text); {
			line, _, _ := strings.Cut(text[at:], "\n")
			cells, size, err := []string(nil), 1, error(nil)
			if line != "" {
				cells, size, err = split(text[at:], false)
			}
			if errors.Is(err, csv.ErrBareQuote) && at >= searched { // as in `5" disk`
				cells, size, err = split(text[at:], true)
				searched = at + size
			}
			if err != nil { // behind a mark, which trim drops, a quote opens no cell
				cells, _, err = split(padding.ReplaceAllString(quotation.ReplaceAllString(line, "${1}"+textfile.Mark+"$2"), `"$1`)+"\n", true)
				size = min(len(line)+1, len(text)-at)
			}
			if err != nil {
				cells, err = nil, errors.New("a quoted cell is not closed, text follows its closing quote, or the row is over 4 MiB")
			}
			if !yield(row{cells: cells, number: number, separator: string(separator), err: err}) {
				return
			}
			number += strings.Count(text[at:at+size], "\n")
			at += size
		}
	}
}

// areWhole checks what LazyQuotes gave. A cell that holds a separator or a line
// end must be rightly quoted in the text, or it has swallowed its neighbours.
func areWhole(cells []string, text string, separator rune) bool {
	return all(cells, func(cell string) (ok bool) {
		if !strings.ContainsAny(cell, "\n"+string(separator)) {
			return true
		}
		_, text, ok = strings.Cut(text, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
		return ok
	})
}
