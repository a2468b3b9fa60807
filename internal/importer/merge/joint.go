package merge

import (
	"cmp"
	"fmt"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// mostVersions bounds the values kept for one property of one item.
const mostVersions = 20

// joint joins an imported item to the stored one with its id.
type joint struct {
	*writer
	Origin
	id    string
	notes []string // told only if the result is stored
}

// properties adds what ours lacks. A value that differs goes under "key (imported)".
func (j *joint) properties(ours, theirs rawjson.Object) rawjson.Object {
	if ours == theirs || theirs.IsEmpty() {
		return ours
	}
	held := map[string]rawjson.Value{}
	for key, value := range ours.All() {
		held[key] = value
	}
	var added []rawjson.Member
	for key, value := range succession.WithoutStated(theirs).All() {
		place, version := key, 0
		for ; held[place] != "" && !rawjson.Equal(held[place], value) && version <= mostVersions; version++ {
			if place = key + " (imported)"; version > 0 {
				place = fmt.Sprintf("%s (imported %d)", key, version+1)
			}
		}
		switch {
		case version > mostVersions:
			j.report.Skip(j.Where, "%s already has %d other values for %s; this one is %s", fault.Quote(j.id), mostVersions, fault.Quote(key), value)
		case held[place] == "":
			held[place], added = value, append(added, rawjson.Member{Key: place, Value: value})
			if place != key {
				j.note("has another %s, which stays; the imported value is in %s", fault.Quote(key), fault.Quote(place))
			}
		}
	}
	if len(added) == 0 {
		return ours
	}
	return ours.Merge(rawjson.NewObject(added...))
}

// dates joins the stated dates of two versions of an item. What a rival has cut
// from either is left out of this, and is cut again if that rival is here too.
func (j *joint) dates(properties *rawjson.Object, validity *graph.Validity, theirs succession.Stated, hasRivals bool) {
	ours := succession.StatedOf(*properties, *validity)
	joined := j.validity(ours.Validity, theirs.Validity)
	if joined == ours.Validity {
		return
	}
	next := ours.Until(joined.ValidTo)
	next.ValidFrom = joined.ValidFrom
	edit.Restate(properties, validity, next, hasRivals)
}

// validity fills in the open ends of ours, so that a fact which has ended there ends here too.
func (j *joint) validity(ours, theirs graph.Validity) graph.Validity {
	next := graph.Validity{ValidFrom: cmp.Or(ours.ValidFrom, theirs.ValidFrom), ValidTo: cmp.Or(ours.ValidTo, theirs.ValidTo)}
	if edit.CheckValidity(next) != nil {
		next = ours
	}
	if next != ours {
		j.note("takes the imported dates, and is now valid %s", span(next))
	}
	if cmp.Or(theirs.ValidFrom, next.ValidFrom) != next.ValidFrom || cmp.Or(theirs.ValidTo, next.ValidTo) != next.ValidTo {
		j.note("stays valid %s; the import says %s", span(next), span(theirs))
	}
	return next
}

func span(v graph.Validity) string {
	return fmt.Sprintf("from %s to %s", cmp.Or(v.ValidFrom.String(), "any time"), cmp.Or(v.ValidTo.String(), "any time"))
}

func (j *joint) note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

func (j *joint) done() {
	for _, note := range j.notes {
		j.report.Note("%s: %s %s", j.Where, fault.Quote(j.id), note)
	}
	j.report.Merged++
}
