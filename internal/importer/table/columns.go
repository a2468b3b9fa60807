package table

import (
	"regexp"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// column is how the cells under one heading become a property. With no key they become none.
type column struct {
	key   string
	parse parser
}

var versionHeading = regexp.MustCompile(`\b(version|ver)$`)

// mayHoldValues reports whether the cells may become something other than text.
func (c column) mayHoldValues() bool { return c.key != "" && c.key != "name" && c.key != "title" }

// cellsOf returns the cells of a column that are not empty.
func (s *sheet) cellsOf(i int) (cells []string) {
	for _, r := range s.body {
		if r.cell(i) != "" {
			cells = append(cells, r.cell(i))
		}
	}
	return cells
}

// findDecimals looks for columns such as 10,69 that can be read in only one way.
// Where commas separate the cells, the program that wrote them writes points.
func (s *sheet) findDecimals() decimals {
	switch s.separator {
	case "":
		return storedDecimals
	case ",":
		return pointDecimals
	}
	var points, commas bool
	for i := range s.names {
		numbers := lists.Filter(s.cellsOf(i), hasDigit)
		fitsPoint, fitsComma := all(numbers, asPointNumber.reads), all(numbers, asCommaNumber.reads)
		points = points || fitsPoint && !fitsComma
		commas = commas || fitsComma && !fitsPoint
	}
	switch {
	case points == commas:
		return unknownDecimals
	case commas:
		return commaDecimals
	}
	return pointDecimals
}

// guessColumns reads each property by what all the cells of its column look like.
func (s *sheet) guessColumns(ofTable decimals, report *importer.Report) {
	for i, key := range s.keys() {
		c := column{key, rawjson.String}
		if c.mayHoldValues() {
			var doubtful string
			c.parse, doubtful = guess(s.cellsOf(i), s.decimalsOf(i, ofTable))
			if doubtful != "" {
				report.Note("the column %s stays text, since %s could be a fraction or thousands. Write numbers as 1234.5", fault.Quote(key), doubtful)
			}
		}
		s.columns = append(s.columns, c)
	}
}

// settleColumns decides what each column holds, now that all its cells are known.
func (s *sheet) settleColumns(report *importer.Report) {
	directions := s.findDirections()
	s.guessColumns(s.findDecimals(), report)
	if directions >= 0 {
		s.columns[directions] = column{merge.DirectedKey, asDirected}
	}
	s.settleDates(report)
	for i := range s.columns {
		if s.holdsVersions(i) {
			s.columns[i].parse = rawjson.String
		}
	}
	s.useFields()
}

// holdsVersions goes by the heading, since the version 3.10 looks like a number, and 1.2.2024 like a date.
func (h *header) holdsVersions(i int) bool { return versionHeading.MatchString(wordsOf(h.names[i])) }

// properties returns those of a row, and the text of those that are not text.
func (s *sheet) properties(r row) (all, guessed rawjson.Object, ok bool) {
	if text := s.cell(r, propertiesRole); filled(text) && all.UnmarshalJSON([]byte(text)) != nil {
		return "", "", false
	}
	var values, texts []rawjson.Member
	if s.nameParts != nil && s.nameIn(r) != "" {
		values = append(values, rawjson.Member{Key: "name", Value: rawjson.String(s.nameIn(r))})
	}
	for i, cell := range r.cells[:min(len(r.cells), len(s.columns))] {
		if c := s.columns[i]; c.key != "" && cell != "" {
			value := c.parse(cell)
			values = append(values, rawjson.Member{Key: c.key, Value: value})
			if value != "" && value.Kind() != rawjson.KindString {
				texts = append(texts, rawjson.Member{Key: c.key, Value: rawjson.String(cell)})
			}
		}
	}
	values = slices.DeleteFunc(values, func(m rawjson.Member) bool { return m.Value == "" })
	return all.Merge(rawjson.NewObject(values...)), rawjson.NewObject(texts...), true
}
