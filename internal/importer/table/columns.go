package table

import (
	"maps"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/rawjson"
)

// column is how the cells under one heading become a property. With no key they become none.
type column struct {
	key   string
	parse parser
}

// cellsOf returns the cells of a column that are not empty.
func (s *sheet) cellsOf(i int) (cells []string) {
	for _, r := range s.body {
		if r.cell(i) != "" {
			cells = append(cells, r.cell(i))
		}
	}
	return cells
}

// guessColumns reads each property by what all the cells of its column look like.
func (s *sheet) guessColumns(report *importer.Report) {
	for i, key := range s.keys() {
		c := column{key, rawjson.String}
		if key != "" && key != "name" && key != "title" {
			var doubtful string
			c.parse, doubtful = guess(s.cellsOf(i))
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
	s.guessColumns(report)
	if directions >= 0 {
		s.columns[directions] = column{merge.DirectedKey, asDirected}
	}
	hasDates := s.settleDates(report)
	s.useFields()
	plain := plainHeader(s.row)
	if plain != nil && plain.edges == s.edges && (hasDates || directions >= 0 || s.fields != nil || !maps.Equal(plain.roles, s.roles)) {
		s.former = &sheet{header: plain, body: s.body}
		s.former.guessColumns(importer.NewReport())
	}
}

// properties returns those of a row, and the text of those that are not text.
func (s *sheet) properties(r row) (all, guessed rawjson.Object, ok bool) {
	if text := s.cell(r, propertiesRole); filled(text) && all.UnmarshalJSON([]byte(text)) != nil {
		return "", "", false
	}
	var values, texts []rawjson.Member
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
