package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

var (
	yearLast = regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})\b`)
	// shortYear leaves out 24-03-15, whose year may come first.
	shortYear = regexp.MustCompile(`^(\d\d?[/.]\d\d?[/.]|\d\d?[- ]\pL+\.?[- ]|\pL+\.? \d\d?, )(\d\d)($|[ ,])`)
	serial    = regexp.MustCompile(`^[1-9]\d{4}([.,]\d+)?$`)
	// zoneName is what Java writes after an offset, as in +01:00[Europe/Berlin].
	zoneName = regexp.MustCompile(`(Z|[+-]\d\d:\d\d)\[.*\]$`)
	// wholeDay matches a date that names its day, unlike March 2025, and the time after it.
	wholeDay    = regexp.MustCompile(`^([^:]*?\d[^:\d]+\d[^:]*?)(?:,? +(?:at +)?(\d\d?:\d\d.*))?$`)
	offset      = regexp.MustCompile(`(?i)[z+-]|utc|gmt`)
	isoDay      = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	dateHeading = regexp.MustCompile(`\b(date|birthdate|birthday|born|dob)\b`)
)

// order says which ways round some dates are known to be. It is settled if just one is.
type order struct{ dayFirst, monthFirst bool }

func orderOf(cells []string) (o order) {
	for _, cell := range cells {
		if m := yearLast.FindStringSubmatch(cell); m != nil {
			first, _ := strconv.Atoi(m[1]) // the pattern allows only digits
			second, _ := strconv.Atoi(m[2])
			o.dayFirst = o.dayFirst || first > 12 && first <= 31 && second <= 12
			o.monthFirst = o.monthFirst || second > 12 && second <= 31 && first <= 12
		}
	}
	return o
}

// yearFirst rewrites a date such as 02.11.2023, if the order is settled.
func (o order) yearFirst(cell string) string {
	switch o {
	case order{dayFirst: true}:
		return yearLast.ReplaceAllString(cell, "$3-$2-$1")
	case order{monthFirst: true}:
		return yearLast.ReplaceAllString(cell, "$3-$1-$2")
	}
	return cell
}

// spellOut rewrites what is a date only because its column holds times.
func spellOut(cell string) string {
	if isoDay.MatchString(cell) {
		return zoneName.ReplaceAllString(cell, "$1")
	}
	if m := shortYear.FindStringSubmatch(cell); m != nil {
		year, _ := time.Parse("06", m[2]) // any two digits are a year from 1969 to 2068
		return m[1] + year.Format("2006") + cell[len(m[1])+2:]
	}
	return fromSerial(cell)
}

// fromSerial rewrites a count of days, as Excel keeps the dates from 1927 to 2173.
func fromSerial(cell string) string {
	if !serial.MatchString(cell) {
		return cell
	}
	days, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	t, _ := excelize.ExcelDateToTime(days, false) // it fails only below zero
	return strings.TrimSuffix(t.Format(time.DateTime), midnight)
}

// settleDates rewrites the cells of the time columns so that each has one meaning, where its column
// allows. It also chooses the parser for properties that are dates.
func (s *sheet) settleDates(report *importer.Report) {
	var times []int
	for _, of := range []role{createdRole, updatedRole, fromRole, toRole} {
		if s.has(of) {
			times = append(times, s.roles[of])
			s.rewrite(s.roles[of], spellOut)
		}
	}
	// One program wrote the whole table. So where a column does not show its order, the others may.
	orders := make([]order, len(s.columns))
	var ofTable order
	for i, c := range s.columns {
		if c.key != "" && !s.holdsVersions(i) || slices.Contains(times, i) {
			orders[i] = orderOf(s.cellsOf(i))
			ofTable = order{ofTable.dayFirst || orders[i].dayFirst, ofTable.monthFirst || orders[i].monthFirst}
		}
	}
	for i, c := range s.columns {
		if slices.Contains(times, i) {
			s.rewrite(i, cmp.Or(orders[i], ofTable).yearFirst)
		} else if c.mayHoldValues() && !s.holdsVersions(i) {
			s.settleProperty(i, cmp.Or(orders[i], ofTable), report)
		}
	}
}

func (s *sheet) rewrite(i int, change func(string) string) {
	for _, r := range s.body {
		if r.cell(i) != "" {
			r.cells[i] = change(r.cells[i])
		}
	}
}

// settleProperty lets a column be stored as 2024-03-15, if all its cells with digits are clearly days.
func (s *sheet) settleProperty(i int, o order, report *importer.Report) {
	mayBeSerial := dateHeading.MatchString(wordsOf(s.cells[i]))
	days := map[string]string{}
	for _, cell := range s.cellsOf(i) {
		if days[cell] != "" || !hasDigit(cell) || isoDay.MatchString(cell) {
			continue
		}
		if mayBeSerial && serial.MatchString(cell) {
			days[cell] = fromSerial(cell)
		} else {
			days[cell] = asDay(o.yearFirst(cell))
		}
		if days[cell] == "" {
			if o.dayFirst == o.monthFirst && asDay(order{dayFirst: true}.yearFirst(cell)) != "" {
				report.Note("the column %s stays as it is written, since in %s day and month could be either way round. Write dates as YYYY-MM-DD",
					fault.Quote(s.columns[i].key), cell)
			}
			return
		}
	}
	if len(days) > 0 {
		s.columns[i].parse = func(cell string) rawjson.Value { return rawjson.String(cmp.Or(days[cell], cell)) }
	}
}

// asDay rewrites a date as 2024-03-15 or 2024-03-15 21:30. It returns nothing for any other text.
func asDay(cell string) string {
	m := wholeDay.FindStringSubmatch(cell)
	if m == nil || len(word.FindAllString(m[1], 3)) < 3 {
		return ""
	}
	t, err := moment.Parse(cell)
	switch {
	case err != nil:
		return ""
	case m[2] == "":
		return t.Std().UTC().Format(time.DateOnly)
	case offset.MatchString(m[2]):
		return t.String()
	}
	return strings.TrimSuffix(t.Std().UTC().Format(time.DateTime), ":00")
}
