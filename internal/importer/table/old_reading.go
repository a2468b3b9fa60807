package table

import (
	"cmp"

	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
)

// readAsFirstRelease prepares the table as release 0.1.0 read it:
// by the lists of headings, with no dates, and with 2.300 as a fraction.
func (s *sheet) readAsFirstRelease() {
	if h := listedHeader(s.row); h != nil && h.edges == s.edges && s.name == "" {
		s.old = &sheet{header: h, body: s.body}
		s.old.guessColumns(pointDecimals, importer.NewReport())
	}
}

// oldReading returns what release 0.1.0 made of a row, or nil if that is what we make of it now.
func (s *sheet) oldReading(r row, now merge.OldReading) *merge.OldReading {
	if s.old == nil {
		return nil
	}
	old := merge.OldReading{ID: cmp.Or(s.old.cell(r, idRole), s.old.nameIn(r)), Type: s.old.cell(r, typeRole)}
	old.Properties, _, _ = s.old.properties(r)
	if old == now {
		return nil
	}
	old.Labels = splitLabels(s.old.cell(r, labelsRole))
	return &old
}
