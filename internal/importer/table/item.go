package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer/merge"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// addItem adds a row to the batch, as a node or an edge.
func (s *sheet) addItem(r row, zone *time.Location, into *merge.Batch) error {
	properties, guessed, ok := s.properties(r)
	if !ok {
		return errors.New("its properties are not a JSON object")
	}
	var err error
	timeOf := func(of role, zone *time.Location) moment.Time {
		if !filled(s.cell(r, of)) {
			return 0
		}
		t, failure := moment.ParseStamp(s.cell(r, of), zone)
		if failure != nil && err == nil {
			err = fmt.Errorf("in the column %s, %w", fault.Quote(trim(s.cells[s.roles[of]])), failure)
		}
		return t
	}
	created, updated := timeOf(createdRole, zone), timeOf(updatedRole, zone)
	validity := graph.Validity{ValidFrom: timeOf(fromRole, zone), ValidTo: timeOf(toRole, zone)}
	origin := merge.Origin{
		File: s.path, Sheet: s.name, Where: s.where(r), Verbatim: s.isExported(r), ByHand: true, Cells: guessed,
		InUTC: graph.Validity{ValidFrom: timeOf(fromRole, time.UTC), ValidTo: timeOf(toRole, time.UTC)},
	}
	if err == nil && !origin.Verbatim {
		err = edit.CheckValidity(validity)
	}
	if err != nil {
		return err
	}
	id, itemType, labels := s.idIn(r, idRole), s.cell(r, typeRole), []string(nil)
	if s.fields != nil {
		itemType, labels = s.neo4jType(r)
	}
	origin.Old = s.oldReading(r, merge.OldReading{ID: cmp.Or(id, s.nameIn(r)), Type: itemType, Properties: properties})
	if s.repeats[r.number] && id == "" {
		properties, origin.Old = properties.With("created_at", rawjson.String(s.cell(r, createdRole))), nil
	}
	if s.edges {
		into.Edges = append(into.Edges, merge.Edge{Origin: origin, Edge: graph.Edge{
			ID: id, Type: itemType, SourceID: s.idIn(r, sourceRole), TargetID: s.idIn(r, targetRole),
			Properties: properties, CreatedAt: created, Validity: validity,
		}})
		return nil
	}
	n := merge.Node{Origin: origin, Named: id == "", Key: s.ownKey(r), Node: graph.Node{
		ID: cmp.Or(id, s.nameIn(r)), Type: itemType, Labels: s.cell(r, labelsRole),
		Properties: properties, CreatedAt: created, UpdatedAt: updated, Validity: validity,
	}}
	if !origin.Verbatim {
		n.Labels = splitLabels(append(labels, n.Labels)...)
	}
	for line := range strings.Lines(s.cell(r, factsRole)) {
		if filled(line) {
			n.Observations = append(n.Observations, rawjson.Empty.With("text", rawjson.String(trim(line))))
		}
	}
	into.Nodes = append(into.Nodes, n)
	return nil
}

func splitLabels(cells ...string) string {
	return strings.Join(graph.SplitLabels(strings.ReplaceAll(strings.Join(cells, ","), ";", ",")), ",")
}

// findRepeats marks the edges that differ from an earlier one only in when they were created, as two payments do.
// They get that time as a property. Without it, they would count as the same edge.
func (s *sheet) findRepeats() {
	if !s.edges || !s.has(createdRole) {
		return
	}
	describe := func(r row) (otherCells string, created moment.Time) {
		created, _ = moment.ParseStamp(s.cell(r, createdRole), time.UTC) // addItem reports a bad time
		at := min(s.roles[createdRole], len(r.cells)-1)
		return strings.Join(slices.Concat(r.cells[:at], r.cells[at+1:]), "\x00"), created
	}
	earliest := map[string]moment.Time{}
	for _, r := range s.body {
		if edge, created := describe(r); created != 0 {
			earliest[edge] = min(created, cmp.Or(earliest[edge], created))
		}
	}
	s.repeats = map[int]bool{}
	for _, r := range s.body {
		edge, created := describe(r)
		s.repeats[r.number] = created != 0 && created != earliest[edge]
	}
}
