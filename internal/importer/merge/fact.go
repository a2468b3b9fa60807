package merge

import (
	"slices"

	"github.com/google/uuid"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

var factSpace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("loregraph:observation"))

// fact stores an observation. Its id follows from subject and text, so one
// that was edited or retracted since an earlier import does not come back.
// ownID is the id that the subject had before any merge.
func (w *writer) fact(subject, ownID string, properties rawjson.Object, o Origin) error {
	text := properties.Get("text").Text()
	id := uuid.NewSHA1(factSpace, []byte(ownID+"\x00"+text)).String()
	isAbout := func(e *graph.Edge) bool { return e.Type == graph.About }
	known := w.c.Node(id) != nil
	if w.storedFacts(subject)[text] || known && slices.ContainsFunc(w.c.Out(id), isAbout) {
		w.report.Merged++
		return nil
	}
	if !known {
		if properties.Get("source") == "" {
			properties = properties.With("source", rawjson.String(o.source()))
		}
		if _, err := w.c.SaveNode(graph.Node{ID: id, Type: graph.Fact, Properties: properties, Labels: o.Context}); err != nil {
			return err
		}
	}
	w.report.Facts++
	_, err := w.c.SaveEdge(graph.Edge{Type: graph.About, SourceID: id, TargetID: subject})
	return err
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
