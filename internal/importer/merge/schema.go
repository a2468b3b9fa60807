package merge

import (
	"fmt"
	"slices"
	"strings"

	"loregraph"
	"loregraph/internal/fault"
	"loregraph/schema"
)

// takeSchema brings in the batch's schema: whole if the memory is new, else
// what the memory lacks. Call finish once the rows are written.
func (w *writer) takeSchema() (finish func(), err error) {
	ours, theirs := w.c.Schema(), w.Schema
	if theirs == nil || theirs.YAML() == ours.YAML() {
		return func() {}, nil
	}
	if !w.isNew() {
		plan, err := ours.Merge(theirs, w.c)
		if err != nil {
			return nil, fmt.Errorf("nothing was imported, because the two schemas can't be joined: %w", err)
		}
		w.noteDifferences(ours)
		w.migrate(plan)
		return func() {}, nil
	}
	revision := theirs.Revision
	if ours.Revision > 0 {
		revision = max(revision, ours.Revision+1)
	}
	// A copy holds every row of its original, even one that has drifted from a strict schema.
	lenient := theirs.WithRevision(revision)
	lenient.Strict = false
	w.c.Migrate(&schema.Plan{Next: lenient, Changed: true})
	return func() {
		final := w.c.Schema().WithRevision(revision)
		final.Strict = theirs.Strict
		w.c.Migrate(&schema.Plan{Next: final, Changed: true})
	}, nil
}

// isNew reports whether the memory holds nothing of the user's, in rows or schema.
func (w *writer) isNew() bool {
	base := w.c.Base()
	initial, err := schema.Parse(loregraph.DefaultSchema)
	return err == nil && base.Graph.NodeCount()+base.Graph.EdgeCount() == 0 && base.Schema.WithRevision(0).YAML() == initial.YAML()
}

// migrate keeps an import to one revision, however many steps it takes.
func (w *writer) migrate(plan *schema.Plan) {
	if current := w.c.Schema(); plan.Changed && current != w.c.Base().Schema {
		plan.Next = plan.Next.WithRevision(current.Revision)
	}
	w.c.Migrate(plan)
}

func (w *writer) noteDifferences(ours *schema.Schema) {
	var names []string
	for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
		for _, theirs := range w.Schema.Types(kind) {
			if own := ours.Type(kind, theirs.Name); own != nil && !sameRules(own, theirs) {
				names = append(names, fault.Quote(own.Name))
			}
		}
	}
	if len(names) > 0 {
		w.report.Note("this memory's definition stays for the types that the import defines differently: %s", strings.Join(names, ", "))
	}
	if w.Schema.Strict && !ours.Strict {
		w.report.Note("the imported schema is strict; this memory's stays as it is")
	}
}

func sameRules(a, b *schema.Type) bool {
	for _, p := range a.Properties {
		if slices.ContainsFunc(b.Properties, func(q schema.Property) bool {
			return p.Name == q.Name && (p.Type != q.Type || p.Required != q.Required || !slices.Equal(p.Enum, q.Enum))
		}) {
			return false
		}
	}
	return a.Description == b.Description && a.Single == b.Single && a.Symmetric == b.Symmetric &&
		slices.Equal(a.From, b.From) && slices.Equal(a.To, b.To)
}
