package table

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/lists"
)

// maxColumns is that of a spreadsheet.
const maxColumns = 16_384

var footer = regexp.MustCompile("(?i)^(```|(grand |sub)?totals?:?|sum)$")

// row is the cells that start on a line, or what is wrong with that line.
type row struct {
	cells     []string
	number    int
	separator string // empty in a workbook
	err       error
}

func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func (r row) filled() []string { return lists.Filter(r.cells, filled) }

func (r row) isEmpty() bool { return r.err == nil && !slices.ContainsFunc(r.cells, filled) }

// sheet is one table that is being read. Only a workbook's has a name.
type sheet struct {
	*header
	path, name string
	place      string // how a report names a row, up to its number
	body       []row
	columns    []column
	// former is the table as the lists of headings alone read it, if that differs.
	former *sheet
}

func (s *sheet) where(r row) string { return fmt.Sprintf("%s %d", s.place, r.number) }

func (r *reader) readSheet(ctx context.Context, s *sheet) error {
	title := r.title(s.path, s.name)
	if s.header == nil {
		r.job.Report.Skip(title, noHeadings)
		return nil
	}
	if len(s.cells) > maxColumns {
		return fault.New(fault.TooLarge, "%s is over the limit of %d columns, so nothing was changed. Leave out those that you don't need", s.path, maxColumns)
	}
	r.tables++
	s.place = strings.TrimPrefix(title+", line", ", ")
	if s.name != "" {
		s.place = title + ", row"
	}
	for next := range s.rows {
		if next.number == s.number || next.isEmpty() {
			continue
		}
		if err := cmp.Or(ctx.Err(), s.charge(next, &r.job.Budget)); err != nil {
			return err
		}
		if s.name != "" {
			s.widen(len(next.cells))
		}
		s.keep(next, r.job.Report)
	}
	for _, half := range s.halves() {
		half.settleColumns(r.job.Report)
		for i, next := range half.body {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			r.job.Progress("Reading", i, len(half.body))
			if err := half.addItem(next, r.job.Zone, &r.batch); err != nil {
				r.job.Report.Skip(s.where(next), "%v", err)
			}
		}
	}
	return nil
}

// title names a table in a report, as far as the path of the import does not.
func (r *reader) title(path, sheet string) string {
	var parts []string
	if r.job.Folder {
		parts = append(parts, filepath.Base(path))
	}
	if sheet != "" {
		parts = append(parts, "sheet "+fault.Quote(sheet))
	}
	return strings.Join(parts, ", ")
}

// charge adds to the budget what a row will become.
func (s *sheet) charge(r row, budget *importer.Budget) error {
	const bytesPerCell = 4 // even an empty one takes memory
	facts := 0
	if cell := s.cell(r, factsRole); cell != "" {
		facts = 1 + strings.Count(cell, "\n")
	}
	bytes := merge.FactsSize(facts, cmp.Or(s.cell(r, idRole), s.cell(r, nameRole)))
	for i, cell := range r.cells {
		bytes += bytesPerCell + importer.StoredSize(cell)
		if cell != "" {
			bytes += importer.StoredSize(s.row.cell(i))
		}
	}
	return budget.AddItems(1+2*facts, bytes)
}

// keep adds a row of data to the body, with its cells cleaned. It reports any other row.
func (s *sheet) keep(r row, report *importer.Report) {
	switch {
	case r.number < s.number:
		report.Ignore(s.where(r), "it lies above the headings")
	case r.err != nil:
		report.Skip(s.where(r), "%v", r.err)
	case s.isFooter(r):
		report.Ignore(s.where(r), "it is a total or a code fence")
	case slices.EqualFunc(r.cells, s.cells, func(a, b string) bool { return trim(a) == trim(b) }):
		report.Ignore(s.where(r), "it repeats the headings")
	case len(r.cells) > maxColumns || len(r.cells) > len(s.cells) && slices.ContainsFunc(r.cells[len(s.cells):], filled):
		report.Skip(s.where(r), "it has %d cells under %d headings. Put quotes round a cell that holds %q", len(r.cells), len(s.cells), r.separator)
	case s.isExported(r):
		r.cells = lists.Map(r.cells, unprotect)
		s.body = append(s.body, r)
	default:
		// Two stray quotes make one cell of the lines between them. Each of those has a full row's separators.
		text := strings.Join(r.cells, r.separator)
		if lines := 1 + strings.Count(text, "\n"); lines > 1 && r.separator != "" && len(s.cells) > 1 && strings.Count(text, r.separator) == lines*(len(s.cells)-1) {
			report.Note("%s: quotes join %d lines into one row. If they are rows of their own, remove the quotes", s.where(r), lines)
		}
		r.cells = lists.Map(r.cells, cleanTyped)
		s.body = append(s.body, r)
	}
}

// isFooter recognises a row of totals or a code fence. A real node called "Total"
// would have an id, a name or a type in another column.
func (s *sheet) isFooter(r row) bool {
	isNamed := func(of role) bool { return s.roles[of] > 0 && filled(s.cell(r, of)) }
	return footer.MatchString(trim(r.cells[0])) && !slices.ContainsFunc([]role{idRole, nameRole, typeRole, sourceRole, targetRole}, isNamed)
}

// isExported reports whether the row looks written by an export, rather than typed.
func (s *sheet) isExported(r row) bool {
	return filled(s.cell(r, idRole)) && filled(s.cell(r, typeRole)) && filled(s.cell(r, propertiesRole)) && filled(s.cell(r, createdRole))
}
