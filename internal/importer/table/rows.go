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

// rows splits CSV, and leaves out empty rows. Unlike encoding/csv it keeps a quoted
// CR, and a quote that is never closed spoils only its own line.
func rows(text string, separator byte) iter.Seq[row] {
	return func(yield func(row) bool) {
		// After a row fails, reading goes on at its second line. Up to the place of the
		// failure no row may span lines, or that text would be scanned again for each row.
		failedUntil := 0
		for at, line := 0, 1; at < len(text); {
			rest := text[at:]
			within := rest
			if at < failedUntil {
				within = rest[:indexAny(rest, "\r\n")]
			}
			cells, size, err := split(within, separator)
			r := row{cells: cells, line: line, offset: at, err: err}
			if err != nil {
				failedUntil = max(failedUntil, at+size)
				size = indexAny(rest, "\r\n")
			}
			if strings.HasPrefix(rest[size:], "\r\n") {
				size++
			}
			size = min(size+1, len(rest))
			at += size
			line += countLineEnds(rest[:size])
			if (r.err != nil || slices.ContainsFunc(r.cells, filled)) && !yield(r) {
				return
			}
		}
	}
}

func countLineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

func filled(cell string) bool { return trim(cell) != "" }

// trim drops white space, and the invisible characters that DOS programs and joined files leave behind.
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
			case after == "" || strings.Contains(stops, after[:1]):
				cell = strings.ReplaceAll(quoted[1:end], `""`, `"`)
				length = len(rest) - len(after)
			case len(rest)-len(after) > length:
				return nil, size, errQuote
			} // else it is typed text that starts with a quotation, as in "Big" Tom
		}
		cells = append(cells, cell)
		size += length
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
		at += next
		if !strings.HasPrefix(quoted[at:], `""`) {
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
