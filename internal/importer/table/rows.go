// Package table reads and writes nodes and edges as CSV.
package table

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// row is the cells that start on a line, or what is wrong with that line.
type row struct {
	cells        []string
	line, offset int
	err          error
}

// maxColumns is that of a spreadsheet.
const maxColumns = 16_384

var (
	errQuote = errors.New("a quoted cell is not closed, or text follows its closing quote")
	errWide  = fmt.Errorf("it is over the limit of %d columns", maxColumns)
)

// rows splits CSV. Unlike encoding/csv it keeps a quoted CR, and an open quote
// costs its own line and not those that follow.
func rows(text string, separator byte) iter.Seq[row] {
	return func(yield func(row) bool) {
		// Within what a failed row has covered, no row may span lines, or each would cover it again.
		failedUntil := 0
		for at, line := 0, 1; at < len(text); {
			r, rest := row{line: line, offset: at}, text[at:]
			within := rest
			if at < failedUntil {
				within = rest[:indexAny(rest, "\r\n")]
			}
			var size int
			r.cells, size, r.err = split(within, separator)
			if r.err != nil {
				failedUntil = max(failedUntil, at+size)
				size = indexAny(rest, "\r\n")
			}
			if strings.HasPrefix(rest[size:], "\r\n") {
				size++
			}
			size = min(size+1, len(rest))
			at, line = at+size, line+strings.Count(rest[:size], "\n")+strings.Count(rest[:size], "\r")-strings.Count(rest[:size], "\r\n")
			if (r.err != nil || slices.ContainsFunc(r.cells, filled)) && !yield(r) {
				return
			}
		}
	}
}

func filled(cell string) bool { return trim(cell) != "" }

// trim also drops what old programs and joined files leave behind.
func trim(cell string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), "\x00\x1a\uFEFF\u200B"))
}

// split reads one row, and returns its length without the line end. If it
// fails, size is where the cell at fault starts.
func split(text string, separator byte) (cells []string, size int, err error) {
	stops := string([]byte{separator, '\r', '\n'})
	for {
		if len(cells) == maxColumns {
			return nil, size, errWide
		}
		rest := text[size:]
		length := indexAny(rest, stops)
		cell := rest[:length]
		if start := strings.TrimLeft(cell, " "); strings.HasPrefix(start, `"`) {
			quoted := rest[length-len(start):]
			end := closingQuote(quoted)
			if end < 0 {
				return nil, size, errQuote
			}
			after := strings.TrimLeft(quoted[end+1:], " ")
			switch {
			case indexAny(after[:min(1, len(after))], stops) == 0:
				cell, length = strings.ReplaceAll(quoted[1:end], `""`, `"`), len(rest)-len(after)
			case len(rest)-len(after) > length:
				return nil, size, errQuote
			} // else it is typed text that starts with a quotation, as in "Big" Tom
		}
		cells, size = append(cells, cell), size+length
		if size == len(text) || text[size] != separator {
			return cells, size, nil
		}
		size++
	}
}

func closingQuote(quoted string) int {
	for at := 1; ; at += 2 {
		next := strings.IndexByte(quoted[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next; !strings.HasPrefix(quoted[at:], `""`) {
			return at
		}
	}
}

// indexAny returns the length of text if it holds none of the characters.
func indexAny(text, characters string) int {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return i
	}
	return len(text)
}
