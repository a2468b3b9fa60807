// Package facts stores statements with their subjects, sources and times, and
// tells how they followed one another.
package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// Statement is a fact to be stored.
type Statement struct {
	ID, Text, Key, Kind, Source, Session string
	// Labels, if nil, are those of the fact that this one replaces. So is an empty Kind.
	// Other labels keep the pin of that fact, and only empty ones drop it.
	Labels *string

	Confidence *float64
	About      []string
	graph.Validity

	Supersedes, Contradicts []string
	// Retracted are the facts, just ended, from which this one takes over.
	Retracted []*graph.Node
}

// Result is what became of a Statement.
type Result struct {
	Fact       *graph.Node
	Subjects   []string
	Existing   bool     // it repeated Fact, which was not stored again
	Superseded []string // the facts that it has ended
	Rivals     []string // the facts with its key that held at its start, or now
}

// Remember stores a fact, and ends those that it replaces.
func Remember(c *memory.Change, s Statement) (Result, error) {
	c.ResolveRivals()
	named, err := s.resolve(c)
	if err != nil {
		return Result{}, err
	}
	w := writer{c: c, Result: Result{Subjects: s.About}}
	if correctsAnotherTime(c, named) {
		w.cause = succession.Rearrangement
	}
	draft := w.prepare(s, named)
	dates, inPlace := correctionDates(c, s.Validity, named)
	if !w.Existing && dates != s.Validity {
		if s.Validity == (graph.Validity{}) {
			c.Warn("fact %s does not hold now, so this takes its dates. To state what holds now, give valid_from or leave out supersedes", fault.Quote(named.corrected[0].ID))
		}
		s.Validity = dates
		draft = w.prepare(s, named)
	}
	inPlace = inPlace && !w.Existing
	// A correction with no date starts now, whether or not it has a key.
	if len(named.replaced) > 0 && draft.ValidFrom == 0 && draft.Covers(draft.CreatedAt) {
		draft.ValidFrom = draft.CreatedAt
	}
	if !w.Existing {
		w.store(draft)
	} else if heir := s.inherit(*w.Fact, named.corrected); heir != *w.Fact {
		heir.UpdatedAt = c.Now()
		w.save(heir)
	}
	for _, other := range named.opposed {
		if !joined(c, graph.Contradicts, other.ID, w.Fact.ID) {
			w.link(graph.Edge{Type: graph.Contradicts, SourceID: w.Fact.ID, TargetID: other.ID})
		}
	}
	for i, old := range named.corrected {
		if inPlace && i == 0 {
			w.withdraw(old)
		} else {
			w.supersede(old.ID, cmp.Or(draft.ValidFrom, old.ValidFrom, draft.CreatedAt))
		}
	}
	w.settle()
	w.outlast(named.replaced)
	return w.Result, w.err
}

// prepare returns the node for a statement, and notes the stored fact that it repeats, if any.
func (w *writer) prepare(s Statement, named namedFacts) graph.Node {
	given, replaced := w.draft(s, named)
	draft := s.inherit(given, replaced)
	w.Fact = w.c.Node(s.ID)
	if s.ID == "" {
		w.Fact = repeated(w.c, given, draft, s.About, idsOf(named.opposed))
	}
	w.Existing = w.Fact != nil
	return draft
}

// namedFacts are the facts that a statement names.
type namedFacts struct {
	corrected, opposed []*graph.Node
	replaced           []*graph.Node // the corrected and the retracted
}

// resolve checks the statement, finds the facts that it names, and fills in
// the subjects and key of a correction from the fact that it corrects.
func (s *Statement) resolve(c *memory.Change) (named namedFacts, err error) {
	if err := s.check(c); err != nil {
		return named, err
	}
	named.corrected, err = lookUp(c, "supersedes", s.Supersedes)
	if err != nil {
		return named, err
	}
	named.opposed, err = lookUp(c, "contradicts", s.Contradicts)
	if err != nil {
		return named, err
	}
	opposed := slices.Sorted(slices.Values(idsOf(named.opposed)))
	for _, old := range named.corrected {
		if _, both := slices.BinarySearch(opposed, old.ID); both {
			return named, fault.Invalid("fact %s is both superseded and contradicted. Choose one", fault.Quote(old.ID))
		}
	}
	named.replaced = slices.Concat(named.corrected, s.Retracted)
	if all := slices.Concat(named.replaced, named.opposed); s.About == nil && len(all) > 0 {
		s.About = subjectsOf(c, all[0].ID)
	}
	if len(named.replaced) > 0 {
		s.Key = cmp.Or(s.Key, named.replaced[0].Text("key"))
	}
	s.About = resolved(c, s.About)
	return named, nil
}

func (s *Statement) check(c *memory.Change) error {
	if strings.TrimSpace(s.Text) == "" {
		return fault.Invalid("text is missing or blank. State the fact in one sentence")
	}
	if err := edit.CheckValidity(s.Validity); err != nil {
		return err
	}
	// A stored fact may be stated again, id and all, to give it a link.
	own := c.Node(s.ID)
	if own == nil || own.Type != graph.Fact || own.Text("text") != s.Text || len(s.Supersedes)+len(s.Contradicts) == 0 {
		if err := edit.CheckNewID(c, s.ID); err != nil {
			return err
		}
	}
	for _, id := range s.About {
		if c.Node(edit.Resolve(c, id)) == nil {
			return fmt.Errorf("about: %w", edit.NoNode(id))
		}
	}
	return nil
}

// inherit gives a fact the labels and the kind of those that it replaces, unless the statement has its own.
func (s *Statement) inherit(fact graph.Node, replaced []*graph.Node) graph.Node {
	var labels []string
	for _, old := range replaced {
		labels = append(labels, old.Labels)
		if kind := old.Properties.Get("kind"); kind.Text() != "" && fact.Text("kind") == "" {
			fact.Properties = fact.Properties.With("kind", kind)
		}
	}
	if s.Labels == nil {
		fact.Labels = edit.JoinLabels(fact.Labels, labels...)
	} else if *s.Labels != "" && slices.ContainsFunc(replaced, func(old *graph.Node) bool { return old.HasLabel(graph.Pinned) }) {
		fact.Labels = edit.JoinLabels(fact.Labels, graph.Pinned)
	}
	return fact
}

func (s *Statement) properties() rawjson.Object {
	members := []rawjson.Member{{Key: "text", Value: rawjson.String(s.Text)}}
	for _, field := range [][2]string{{"key", s.Key}, {"kind", s.Kind}, {"source", s.Source}, {"session", s.Session}} {
		if field[1] != "" {
			members = append(members, rawjson.Member{Key: field[0], Value: rawjson.String(field[1])})
		}
	}
	if s.Confidence != nil {
		members = append(members, rawjson.Member{Key: "confidence", Value: rawjson.Value(strconv.FormatFloat(*s.Confidence, 'g', -1, 64))})
	}
	return rawjson.NewObject(members...)
}
