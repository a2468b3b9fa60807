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

var footer = regexp.MustCompile("(?i)^(```|(grand |sub)?totals?|sum|summe|gesamt):?$")

// row is the cells that start on a line, or what is wrong with that line.
type row struct {
	cells      []string
	number     int
	separator  string // empty in a workbook
	err        error
	followsGap bool
}

func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func (r row) filled() []string { return lists.Filter(r.cells, filled) }

// width counts the cells up to the last that is filled.
func (r row) width() int {
	width := len(r.cells)
	for width > 0 && !filled(r.cells[width-1]) {
		width--
	}
	return width
}

func (r row) isEmpty() bool { return r.err == nil && r.width() == 0 }

// sheet is one table that is being read. Only a workbook's has a name.
type sheet struct {
	*header
	path, name string
	place      string // how a report names a row, up to its number
	body       []row
	columns    []column
	repeats    map[int]bool // by the numbers of rows; see findRepeats
	old        *sheet       // see readAsFirstRelease
}

func (s *sheet) where(r row) string { return fmt.Sprintf("%s %d", s.place, r.number) }

func (r *reader) readSheet(ctx context.Context, s *sheet) error {
	title := r.title(s.path, s.name)
	if s.header == nil {
		r.job.Report.Skip(cmp.Or(title, filepath.Base(s.path)), noHeadings)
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
	afterEmpty := false
	for next := range s.rows {
		next.followsGap, afterEmpty = afterEmpty, next.isEmpty()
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
	s.noteDoubts(r.job.Report)
	for _, part := range s.splitNodesFromEdges() {
		if err := r.addRows(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addRows(ctx context.Context, s *sheet) error {
	s.settleColumns(r.job.Report)
	s.findRepeats()
	s.readAsFirstRelease()
	for i, next := range s.body {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r.job.Progress("Reading", i, len(s.body))
		if err := s.addItem(next, r.job.Zone, &r.batch); err != nil {
			r.job.Report.Skip(s.where(next), "%v", err)
		}
	}
	return nil
}

// noteDoubts tells of what is read as data, but may have been meant otherwise.
func (s *sheet) noteDoubts(report *importer.Report) {
	if s.edges && s.fields == nil && !s.has(typeRole) && s.find("name") >= 0 {
		report.Note("%s: the rows are read as edges. If each is a thing with a name, rename the column %s",
			s.where(s.row), fault.Quote(s.cells[s.roles[sourceRole]]))
	}
	for i, r := range s.body {
		if i > 0 && r.followsGap && (len(r.filled()) == 1 && len(s.cells) > 1 || readHeader(r) != nil) {
			report.Note("%s is read as a row of the table above it. If it is a footnote or starts another table, move it away", s.where(r))
			return
		}
	}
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
	bytes := merge.FactsSize(facts, cmp.Or(s.cell(r, idRole), s.nameIn(r)))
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
		report.Ignore(s.where(r), "it looks like a total or a code fence. If it is a thing, give the table a column \"id\" or \"type\"")
	case slices.EqualFunc(r.cells, s.cells, func(a, b string) bool { return trim(a) == trim(b) }):
		report.Ignore(s.where(r), "it repeats the headings")
	case len(r.cells) > maxColumns || r.width() > len(s.cells):
		report.Skip(s.where(r), "it has %d cells under %d headings. Put quotes round a cell that holds %q", len(r.cells), len(s.cells), r.separator)
	case s.isExported(r):
		r.cells = lists.Map(r.cells, unprotect)
		s.body = append(s.body, r)
	default:
		if lines := s.joinedLines(r); lines > 1 {
			report.Note("%s: quotes join %d lines into one row. If they are rows of their own, remove the quotes", s.where(r), lines)
		}
		r.cells = lists.Map(r.cells, cleanTyped)
		s.body = append(s.body, r)
	}
}

// joinedLines counts the lines of a row, if each has the separators of a whole row. Two stray quotes make such a row.
func (s *sheet) joinedLines(r row) int {
	text := strings.Join(r.cells, r.separator)
	lines := 1 + strings.Count(text, "\n")
	if r.separator == "" || len(s.cells) == 1 || strings.Count(text, r.separator) != lines*(len(s.cells)-1) {
		return 0
	}
	return lines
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
