package merge

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

var factSpace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("loregraph:observation"))

// addFacts stores a node's observations. ownID is the id that the subject had before any merge.
// A fact starts when it was observed. If that is not known, it counts as stored together with the node.
func (w *writer) addFacts(in Node, subject, ownID string) {
	times := Sequencer{}
	for i, properties := range in.Observations {
		observed, err := entity.ObservedAt(properties, w.c.Zone())
		if err != nil {
			w.report.Note("%s, observation %d: %v", in.Where, i+1, err)
		}
		fact := graph.Node{Type: graph.Fact, Labels: in.Context, Properties: properties}
		fact.CreatedAt = times.Next(cmp.Or(observed, in.CreatedAt))
		fact.ValidFrom = observed
		w.skip(in.Origin, w.fact(subject, ownID, fact, in.Origin))
	}
}

// fact stores an observation. Its id follows from subject and text, so one
// that was edited or retracted since an earlier import does not come back.
func (w *writer) fact(subject, ownID string, fact graph.Node, o Origin) error {
	text := fact.Text("text")
	id := uuid.NewSHA1(factSpace, []byte(ownID+"\x00"+text))
	isKnown := w.storedFacts(subject)[text]
	if date := dateOfRepeat(w.c.Node(id.String()), fact); date != "" {
		id = uuid.NewSHA1(id, []byte(date))
		isKnown = w.heir(id.String()) != nil
	}
	fact.ID = id.String()
	isAbout := func(e *graph.Edge) bool { return e.Type == graph.About }
	old := w.c.Node(fact.ID)
	if isKnown || old != nil && slices.ContainsFunc(w.c.Out(fact.ID), isAbout) {
		w.report.Merged++
		return w.redateFact(old, fact)
	}
	if old == nil {
		if fact.Properties.Get("source") == "" {
			fact.Properties = fact.Properties.With("source", rawjson.String(o.source()))
		}
		if _, err := w.c.SaveNode(fact); err != nil {
			return err
		}
	}
	w.report.Facts++
	_, err := w.c.SaveEdge(graph.Edge{Type: graph.About, SourceID: fact.ID, TargetID: subject, CreatedAt: fact.CreatedAt})
	return err
}

// dateOfRepeat returns the date of an observation that says what first does, but was made at another
// time, as when Ana has moved back to Porto. That is a fact of its own, unless first has been reworded,
// or has ended since. The date is read in UTC, so that it is the same in whichever zone it is imported.
func dateOfRepeat(first *graph.Node, next graph.Node) string {
	if first == nil || first.Text("text") != next.Text("text") || first.ValidTo > next.ValidFrom {
		return ""
	}
	firstDate, _ := entity.ObservedAt(first.Properties, time.UTC) // any problem has been noted
	nextDate, _ := entity.ObservedAt(next.Properties, time.UTC)
	if firstDate == 0 { // it was written with no date, and may have gained one from an earlier repeat
		firstDate = first.ValidFrom
	}
	if firstDate == 0 || firstDate == nextDate || first.ValidFrom == next.ValidFrom {
		return ""
	}
	return nextDate.String()
}

// redateFact gives the file's date to a fact that an earlier import has dated to its own day.
// One that was edited since gains no start, or it could win over the fact that has corrected it.
func (w *writer) redateFact(old *graph.Node, written graph.Node) error {
	if old == nil || old.ValidFrom != 0 || !isEarlier(written.CreatedAt, old.CreatedAt) {
		return nil
	}
	next := *old
	next.CreatedAt = written.CreatedAt
	if old.UpdatedAt == old.CreatedAt && old.ValidTo == 0 && !edit.HasRivals(old) {
		next.UpdatedAt, next.ValidFrom = written.CreatedAt, written.ValidFrom
	}
	if _, err := w.c.SaveNode(next); err != nil {
		return err
	}
	w.report.Updated++
	return nil
}

// storedFacts returns the texts that the memory held about a subject, active or not.
func (w *writer) storedFacts(subject string) map[string]bool {
	g := w.c.Base().Graph
	_, in := g.Links(subject)
	if len(in) > 0 && w.facts[subject] == nil {
		w.facts[subject] = map[string]bool{}
		for _, l := range in {
			if fact := g.At(l.Other); l.Edge.Type == graph.About && fact != nil {
				w.facts[subject][fact.Text("text")] = true
			}
		}
	}
	return w.facts[subject]
}
