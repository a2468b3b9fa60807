package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// mostVersions bounds the values kept for one property of one item.
const mostVersions = 20

// combiner combines an imported item with the stored one that has its id.
type combiner struct {
	*writer
	Origin
	id    string
	notes []string // reported by done, so only if the result is stored
}

// properties adds what ours lacks. A value that differs goes under "key (imported)".
func (m *combiner) properties(ours, theirs rawjson.Object) rawjson.Object {
	if ours == theirs || theirs.IsEmpty() {
		return ours
	}
	held := maps.Collect(ours.All())
	var added []rawjson.Member
	for key, value := range graph.WithoutHidden(theirs).All() {
		target, version := key, 0
		for held[target] != "" && !m.isSame(held[target], value) && version <= mostVersions {
			version++
			target = edit.ImportedKey(key, version)
		}
		switch {
		case version > mostVersions:
			m.report.Skip(m.Where, "%s already has %d other values for %s; this one is %s", fault.Quote(m.id), mostVersions, fault.Quote(key), value)
		case held[target] == "":
			held[target] = value
			added = append(added, rawjson.Member{Key: target, Value: value})
			if target != key {
				m.note("has another %s, which stays; the imported value is in %s", fault.Quote(key), fault.Quote(target))
			}
		}
	}
	if len(added) == 0 {
		return ours
	}
	return ours.Merge(rawjson.NewObject(added...))
}

// isSame lets 50667 equal "50667" in a table, where one more row can turn a column of numbers into text.
func (m *combiner) isSame(ours, theirs rawjson.Value) bool {
	return rawjson.Equal(ours, theirs) || m.isTableRow() && ours.Text() == theirs.Text()
}

// nodeDates is dates for a node. An event or a task that was withdrawn there is withdrawn
// here too, unless it was finished here, or the import only guesses at a version that we have.
func (m *combiner) nodeDates(ours, theirs *graph.Node) {
	withdrawn := theirs.WithdrawnAt()
	if withdrawn != 0 && ours.WithdrawnAt() == 0 && ours.DoneAt() == 0 && ours.UpdatedAt != theirs.UpdatedAt {
		*ours = ours.Withdrawn(withdrawn)
		m.note("was retracted or superseded there, and now is here too")
	}
	if withdrawn == 0 || ours.Kind() != graph.Event {
		m.dates(&ours.Properties, &ours.Validity, succession.StatedOf(theirs.Properties, theirs.Validity), edit.HasRivals(ours))
	}
}

// dates combines the stated dates of two versions of an item, not their validities.
// A rival that has shortened either version shortens the result again, if it is here too.
func (m *combiner) dates(properties *rawjson.Object, validity *graph.Validity, theirs succession.Stated, hasRivals bool) {
	ours := succession.StatedOf(*properties, *validity)
	if m.InUTC != (graph.Validity{}) && m.InUTC == ours.Validity {
		return
	}
	joined := m.validity(ours.Validity, theirs.Validity)
	if joined == ours.Validity {
		return
	}
	next := ours.Until(joined.ValidTo)
	next.ValidFrom = joined.ValidFrom
	edit.Restate(properties, validity, next, hasRivals)
}

// validity fills in the open ends of ours, so that a fact which has ended there ends here too.
func (m *combiner) validity(ours, theirs graph.Validity) graph.Validity {
	next := graph.Validity{ValidFrom: cmp.Or(ours.ValidFrom, theirs.ValidFrom), ValidTo: cmp.Or(ours.ValidTo, theirs.ValidTo)}
	if edit.CheckValidity(next) != nil {
		next = ours
	}
	if next != ours {
		m.note("takes the imported dates, and is now valid %s", span(next))
	}
	if cmp.Or(theirs.ValidFrom, next.ValidFrom) != next.ValidFrom || cmp.Or(theirs.ValidTo, next.ValidTo) != next.ValidTo {
		m.note("stays valid %s; the import says %s", span(next), span(theirs))
	}
	return next
}

func span(v graph.Validity) string {
	return fmt.Sprintf("from %s to %s", cmp.Or(v.ValidFrom.String(), "any time"), cmp.Or(v.ValidTo.String(), "any time"))
}

func (m *combiner) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *combiner) done() {
	for _, note := range m.notes {
		m.report.Note("%s: %s %s", m.Where, fault.Quote(m.id), note)
	}
	m.report.Merged++
}

// heir returns the node that an id was merged into before the import, or nil.
func (w *writer) heir(id string) *graph.Node {
	if n := edit.Heir(w.c.Base(), id); n != nil && w.c.Node(id) == nil {
		return w.c.Node(n.ID)
	}
	return nil
}

// wasSetAside reports whether a value is among those that a merge has set aside.
func wasSetAside(setAside, value rawjson.Value) bool {
	canonical := rawjson.Canonical(value)
	return slices.ContainsFunc(slices.Collect(setAside.Items()), func(v rawjson.Value) bool { return rawjson.Canonical(v) == canonical })
}

// asMerged returns a node without the differences that its merge into heir has already decided.
func asMerged(n graph.Node, heir *graph.Node) graph.Node {
	held := maps.Collect(heir.Properties.All())
	setAside := maps.Collect(rawjson.Object(held[edit.MergedValues]).All())
	if wasSetAside(setAside["_type"], rawjson.String(n.Type)) {
		n.Type = heir.Type
	}
	members := edit.WithoutBookkeeping(n.Properties).Members()
	for i, m := range members {
		if wasSetAside(setAside[m.Key], m.Value) || includes(held[m.Key], m.Value) {
			members[i].Value = held[m.Key]
		}
	}
	n.ID = heir.ID
	n.Properties = rawjson.NewObject(members...)
	n.Validity = succession.StatedOf(heir.Properties, heir.Validity).Validity
	return n
}

// includes reports whether one list has all the items of another.
func includes(list, part rawjson.Value) bool {
	if list.Kind() != rawjson.KindList || part.Kind() != rawjson.KindList {
		return false
	}
	has := map[rawjson.Value]bool{}
	for item := range list.Items() {
		has[item] = true
	}
	return !slices.ContainsFunc(slices.Collect(part.Items()), func(v rawjson.Value) bool { return !has[v] })
}

// droppedByMerge reports whether an edge of a merged node has become a loop or a repeat.
func (w *writer) droppedByMerge(e *graph.Edge, in Edge) bool {
	if w.heir(fitID(in.SourceID)) == nil && w.heir(fitID(in.TargetID)) == nil {
		return false
	}
	return e.SourceID == e.TargetID && in.SourceID != in.TargetID ||
		slices.ContainsFunc(w.c.Between(e.SourceID, e.TargetID), func(old *graph.Edge) bool { return keyOf(old) == keyOf(e) })
}
