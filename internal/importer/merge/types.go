package merge

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// spelling is a type as some input gives it.
type spelling struct {
	kind     schema.Kind
	name     string
	verbatim bool
}

// spellingOf returns an item's type as written. An item with none takes it from its
// file's name, so that the rows of people.csv are persons.
func (w *writer) spellingOf(kind schema.Kind, name string, o Origin) spelling {
	if name != "" {
		return spelling{kind, name, o.Verbatim}
	}
	if declared, ok := w.c.Base().Schema.ResolveImported(kind, strings.TrimSuffix(o.source(), filepath.Ext(o.File))); ok {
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
		if n.Type != "" || cmp.Or(w.c.Node(n.ID), w.heir(n.ID)) == nil {
			choose(w.spellingOf(schema.Node, n.Type, n.Origin))
		}
	}
	for _, e := range w.Edges {
		choose(w.spellingOf(schema.Edge, e.Type, e.Origin))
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
	type definition struct{ Description string }
	patch := map[string]map[string]definition{}
	for kind, list := range names {
		section := map[string]definition{}
		for _, name := range list {
			section[name] = definition{description}
		}
		patch[fmt.Sprintf("%ss", kind)] = section
	}
	text, _ := yaml.Marshal(patch) // maps of strings always encode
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
