package vault

import (
	"cmp"
	"fmt"

	"gopkg.in/yaml.v3"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// relation is one of a note's relations that leads to another note.
type relation struct {
	document.Relation
	targetID string
}

// typeOf returns the edge type that a relation stands for, and whether the schema declares it.
func typeOf(s *schema.Schema, r relation) (name string, isDeclared bool) {
	name = cmp.Or(entity.SnakeCase(r.Type), s.Untyped(schema.Edge))
	if declared, ok := s.ResolveImported(schema.Edge, name); ok {
		return declared, true
	}
	return name, false
}

// declareTypes adds to the schema the types that the new edges have brought. If it can't take them, they stay undeclared.
func (v *vault) declareTypes(c *memory.Change) {
	type definition struct{ Description string }
	added := map[string]definition{}
	for _, name := range v.newTypes {
		added[name] = definition{"Added by an import"}
	}
	if len(added) == 0 {
		return
	}
	patch, _ := yaml.Marshal(map[string]map[string]definition{"edges": added}) // maps of strings always encode
	plan, err := c.Schema().Patch(string(patch), nil)
	if err != nil {
		v.report.Note("the new types did not join the schema: %v", err)
		return
	}
	c.Migrate(plan)
	v.noteList("new edge types in the schema", sortedSet(v.newTypes))
}

// newKeys returns the keys of the relations that have never had an edge. The edge of any other, if it is missing,
// was deleted on purpose. Call it before the plain links are set: if that is missing too, both went with the other note.
func (n *note) newKeys(c *memory.Change) map[string]bool {
	linked, keys := map[string]bool{}, map[string]bool{}
	for _, e := range c.Out(n.id) {
		linked[e.TargetID] = linked[e.TargetID] || e.Type == graph.LinksTo
	}
	for _, r := range n.relations {
		_, wasDrawn := n.drawn[r.key()]
		keys[r.key()] = !wasDrawn || !linked[r.targetID]
	}
	return keys
}

func (r relation) key() string { return drawnKey(graph.LinksTo, r.Type, r.Target) }

// saveRelations makes the typed edges of a note follow its relations.
func (v *vault) saveRelations(c *memory.Change, n *note) error {
	if n.drawn == nil {
		n.drawn = drawnFrom(c, n.id)
	}
	isNew := n.newKeys(c)
	type end struct{ kind, targetID string }
	stale, has := map[end]*graph.Edge{}, map[end]bool{} // by the mark of the edge, and by its type
	for _, e := range c.Out(n.id) {
		mark := e.Properties.Get(graph.FromNoteKey).Text()
		if mark == lineIsGone {
			continue
		}
		if mark != "" {
			stale[end{mark, e.TargetID}] = e
		}
		has[end{e.Type, e.TargetID}] = true
	}
	lines, citation, written := storedLines(c, n.id), v.citation(c, n), n.written(c)
	for _, r := range n.relations {
		// The mark outlasts a new name for the type in the schema, and for either note.
		mark := drawnKey(entity.SnakeCase(r.Type))
		name, isDeclared := typeOf(c.Schema(), r)
		e := graph.Edge{Type: name, SourceID: n.id, TargetID: r.targetID, CreatedAt: written}
		old := stale[end{mark, r.targetID}]
		delete(stale, end{mark, r.targetID})
		if old != nil {
			e = *old
		}
		e.Properties = cmp.Or(e.Properties, rawjson.Empty).With(graph.FromNoteKey, rawjson.String(mark)).
			With("source", rawjson.String(fmt.Sprintf("%s:%d", citation, r.First))).With("context", document.Optional(r.Context))
		switch {
		case old != nil && e != *old && n.doc != nil && !n.unchanged:
			c.Unchecked().PutEdge(e) // only its citation and context change
		case old != nil || !isNew[r.key()] || has[end{name, r.targetID}]:
		case c.Schema().Strict && len(c.Schema().Check(schema.Edge, rowOf(e))) > 0:
			v.unfit = append(v.unfit, name)
			continue
		default:
			c.Unchecked().PutEdge(e) // a check would warn of a type that is about to be declared
			has[end{name, r.targetID}] = true
			if !isDeclared {
				v.newTypes = append(v.newTypes, name)
			}
		}
		lines.record(r.Lines, graph.Drawn{Key: r.key(), IsEdge: true})
	}
	for _, e := range stale {
		dropEdge(c, *e)
	}
	return lines.save(c)
}

func rowOf(e graph.Edge) schema.Row {
	return schema.Row{Type: e.Type, Properties: e.Properties, SourceType: graph.Document, TargetType: graph.Document}
}

// dropEdge deletes an edge whose line is gone. One that somebody has added to is ended instead.
func dropEdge(c *memory.Change, e graph.Edge) {
	switch now := c.Now(); {
	case edit.IsDerived(&e):
		c.DeleteEdge(e.ID)
	case e.Covers(now):
		e.Properties, e.ValidTo = e.Properties.With(graph.FromNoteKey, rawjson.String(lineIsGone)), now
		c.Unchecked().PutEdge(e)
	}
}
