package merge

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph"
	"loregraph/internal/entity"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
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

// spelling is a type as some input gives it.
type spelling struct {
	kind     schema.Kind
	name     string
	verbatim bool
}

// spellingOf returns an item's type as written. An item with none takes it from its
// sheet's or file's name, so that the rows of people.csv are persons.
func (w *writer) spellingOf(kind schema.Kind, name string, o Origin) spelling {
	if name != "" {
		return spelling{kind, name, o.Verbatim}
	}
	if declared, ok := w.c.Base().Schema.ResolveImported(kind, cmp.Or(o.Sheet, strings.TrimSuffix(o.source(), filepath.Ext(o.File)))); ok {
		return spelling{kind, declared, false}
	}
	return spelling{kind, w.c.Schema().Untyped(kind), false}
}

// declareTypes decides which type each spelling stands for, and adds the new ones to the schema.
func (w *writer) declareTypes() {
	added := map[schema.Kind][]string{}
	folded := map[spelling]string{} // makes one type of "web_site" and "website"
	choose := func(s spelling) {
		if _, done := w.types[s]; done {
			return
		}
		name, isNew := w.resolve(s)
		if key := (spelling{s.kind, strings.ReplaceAll(name, "_", ""), s.verbatim}); isNew && !s.verbatim {
			folded[key] = cmp.Or(folded[key], name)
			name = folded[key]
		}
		w.types[s] = name
		if isNew {
			added[s.kind] = append(added[s.kind], name)
		}
	}
	for _, n := range w.Nodes {
		if old := w.nodeOrHeir(n.ID); n.Type != "" || old == nil || n.ByHand && w.isPlaceholder(old.Type) {
			choose(w.spellingOf(schema.Node, n.Type, n.Origin))
		}
	}
	for _, e := range w.Edges {
		s := w.spellingOf(schema.Edge, e.Type, e.Origin)
		choose(s)
		soFar, seen := w.bothWays[w.types[s]]
		w.bothWays[w.types[s]] = (soFar || !seen) && e.isTableRow() && e.Properties.Get(DirectedKey) == "false"
	}
	w.declare(added, "Added by an import")
}

func (w *writer) resolve(s spelling) (name string, isNew bool) {
	ours := w.c.Schema()
	undeclaredThere := w.Schema != nil && w.Schema.Type(s.kind, s.name) == nil
	if s.verbatim && (graph.IsSystem(s.name) || ours.Type(s.kind, s.name) != nil || undeclaredThere) {
		return s.name, false
	}
	if declared, ok := ours.ResolveImported(s.kind, s.name); ok {
		return declared, false
	}
	if s.verbatim {
		return s.name, true
	}
	name = cmp.Or(entity.SnakeCase(s.name), ours.Untyped(s.kind))
	if declared, ok := ours.ResolveImported(s.kind, name); ok {
		return declared, false
	}
	return name, true
}

// declare adds types to the schema. If it can't take them, they are used undeclared.
func (w *writer) declare(names map[schema.Kind][]string, description string) {
	if len(names) == 0 {
		return
	}
	type definition struct {
		Description string
		Symmetric   bool `yaml:",omitempty"`
	}
	patch := map[string]map[string]definition{}
	for kind, list := range names {
		section := map[string]definition{}
		for _, name := range list {
			section[name] = definition{description, kind == schema.Edge && w.bothWays[name]}
		}
		patch[fmt.Sprintf("%ss", kind)] = section
	}
	text, _ := yaml.Marshal(patch) // such maps always encode
	plan, err := w.c.Schema().Patch(string(text), nil)
	if err != nil {
		w.report.Note("the new types did not join the schema: %v", err)
		return
	}
	w.migrate(plan)
	for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
		if list := slices.Compact(slices.Sorted(slices.Values(names[kind]))); len(list) > 0 {
			w.report.Note("new %s types in the schema: %s", kind, strings.Join(list, ", "))
		}
	}
}

// applyType returns the type to store, and the properties as that type wants them.
func (w *writer) applyType(kind schema.Kind, written string, o Origin, properties rawjson.Object) (string, rawjson.Object) {
	name := w.types[w.spellingOf(kind, written, o)]
	if t := w.c.Schema().Type(kind, name); t != nil && !o.Cells.IsEmpty() {
		cells := maps.Collect(o.Cells.All())
		var texts []rawjson.Member
		for _, p := range t.Properties {
			if slices.Contains([]string{"string", "date", "datetime"}, p.Type) {
				texts = append(texts, rawjson.Member{Key: p.Name, Value: cells[p.Name]})
			}
		}
		properties = properties.Merge(rawjson.NewObject(texts...))
	}
	if !o.Verbatim && written != "" && written != name {
		properties = properties.With(entity.SpellingKey(kind), rawjson.String(written))
	}
	return name, properties
}
