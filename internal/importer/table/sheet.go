package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/rawjson"
)

// sheet is one table that is being read.
type sheet struct {
	*header
	job     *importer.Job
	path    string
	keys    []string
	parsers []cellParser
}

func readTable(ctx context.Context, path, text string, job *importer.Job, into *merge.Batch) error {
	h := findHeader(text)
	if h == nil {
		return noHeadings(path, text)
	}
	into.Foreign = into.Foreign || !isExport(text)
	s := &sheet{header: h, job: job, path: path, keys: h.keys()}
	if err := s.charge(ctx, text); err != nil {
		return err
	}
	body, err := s.body(ctx, text)
	if err != nil {
		return err
	}
	if err := s.chooseParsers(ctx, body); err != nil {
		return err
	}
	for _, r := range body {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.addRow(r, into); err != nil {
			job.Report.Skip(s.where(r), "%v", err)
		}
	}
	return nil
}

func noHeadings(path, text string) error {
	for _, separator := range []byte(usualSeparators) {
		if _, _, err := split(text, separator); errors.Is(err, errWide) {
			return fault.New(fault.TooLarge, "%s is over the limit of %d columns, so nothing was changed. Leave out those that you don't need", path, maxColumns)
		}
	}
	return fault.Invalid(`%s has no row of headings, so nothing was changed. Give nodes a column "id" or "name", and edges the columns "source" and "target"`, path)
}

// charge adds to the budget what the rows will become, before any row is kept in memory.
func (s *sheet) charge(ctx context.Context, text string) error {
	const bytesPerCell = 4 // even an empty one takes memory
	for r := range rows(text, s.separator) {
		if r.line == s.line {
			continue
		}
		facts := 0
		if cell := s.cell(r, factsRole); cell != "" {
			facts = 1 + countLineEnds(cell)
		}
		subject := cmp.Or(s.cell(r, idRole), s.cell(r, nameRole))
		bytes := merge.FactsSize(facts, subject)
		for i, cell := range r.cells {
			bytes += bytesPerCell + importer.StoredSize(cell)
			if cell != "" && i < len(s.keys) {
				bytes += importer.StoredSize(s.keys[i])
			}
		}
		if err := cmp.Or(ctx.Err(), s.job.Budget.AddItems(1+2*facts, bytes)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheet) where(r row) string {
	if s.job.Folder {
		return fmt.Sprintf("%s, line %d", filepath.Base(s.path), r.line)
	}
	return fmt.Sprintf("line %d", r.line)
}

// body returns the rows of data, with their cells cleaned.
func (s *sheet) body(ctx context.Context, text string) (body []row, err error) {
	for r := range rows(text, s.separator) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.job.Progress("Reading", r.offset, len(text))
		switch {
		case r.line == s.line || r.offset == 0 && separatorLine.MatchString(text):
		case r.line < s.line:
			s.job.Report.Ignore(s.where(r), "it lies above the headings")
		case s.isFooter(r):
			s.job.Report.Ignore(s.where(r), "it is a total or a code fence")
		case r.err != nil:
			s.job.Report.Skip(s.where(r), "%v", r.err)
		case slices.EqualFunc(r.cells, s.cells, func(a, b string) bool { return trim(a) == trim(b) }):
			s.job.Report.Ignore(s.where(r), "it repeats the headings")
		case len(r.cells) > len(s.cells) && slices.ContainsFunc(r.cells[len(s.cells):], filled):
			s.job.Report.Skip(s.where(r), "it has %d cells under %d headings. Put quotes round a cell that holds %q", len(r.cells), len(s.cells), s.separator)
		default:
			clean := cleanTyped
			if s.isExported(r) {
				clean = unprotect
			}
			for i, cell := range r.cells {
				r.cells[i] = clean(cell)
			}
			body = append(body, r)
		}
	}
	return body, nil
}

var footer = regexp.MustCompile("(?i)^(```|(grand |sub)?totals?:?|sum)$")

// isFooter recognises a row of totals or a code fence. A real node called "Total"
// would have an id, a name or a type in another column.
func (s *sheet) isFooter(r row) bool {
	if r.err != nil || !footer.MatchString(trim(r.cells[0])) {
		return false
	}
	for _, of := range []role{idRole, nameRole, typeRole, sourceRole, targetRole} {
		if s.columns[of] > 0 && filled(s.cell(r, of)) {
			return false
		}
	}
	return true
}

// isExported reports whether the row looks written by an export, rather than typed.
func (s *sheet) isExported(r row) bool {
	return filled(s.cell(r, idRole)) && filled(s.cell(r, typeRole)) && filled(s.cell(r, propertiesRole)) && filled(s.cell(r, createdRole))
}

func (s *sheet) chooseParsers(ctx context.Context, body []row) error {
	columns := make([][]string, len(s.keys))
	for _, r := range body {
		for i, cell := range r.cells[:min(len(r.cells), len(columns))] {
			if cell != "" && s.keys[i] != "" {
				columns[i] = append(columns[i], cell)
			}
		}
	}
	for i, cells := range columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		read, ambiguous := chooseParser(cells)
		if s.keys[i] == "name" || s.keys[i] == "title" {
			read = rawjson.String
		} else if ambiguous != "" {
			s.job.Report.Note("the column %s stays text, since %s could be a fraction or thousands. Write numbers as 1234.5", fault.Quote(s.keys[i]), ambiguous)
		}
		s.parsers = append(s.parsers, read)
	}
	return nil
}
