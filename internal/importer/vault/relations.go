package vault

import (
	"cmp"
	"fmt"

	"gopkg.in/yaml.v3"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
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
	v.noteList("new edge types in the schema", lists.SortedSet(v.newTypes))
}

func (r relation) key() string { return drawnKey(graph.LinksTo, r.Type, r.Target) }

// typeHash is what graph.FromNoteKey holds on the relation's edge.
func (r relation) typeHash() string { return drawnKey(entity.SnakeCase(r.Type)) }

// edgeEnd is the target of an edge, with its type or the typeHash.
type edgeEnd struct{ kind, targetID string }

// edgesOf returns the edges that imports drew from a note, by their typeHash, and which types of edge it has to each target.
func edgesOf(c *memory.Change, id string) (drawn map[edgeEnd]*graph.Edge, has map[edgeEnd]bool) {
	drawn, has = map[edgeEnd]*graph.Edge{}, map[edgeEnd]bool{}
	for _, e := range c.Out(id) {
		hash := e.Properties.Get(graph.FromNoteKey).Text()
		if hash == lineIsGone {
			continue
		}
		if hash != "" {
			drawn[edgeEnd{hash, e.TargetID}] = e
		}
		has[edgeEnd{e.Type, e.TargetID}] = true
	}
	return drawn, has
}

// saveRelations makes the typed edges of a note follow its relations. It must run before the plain links are saved.
func (v *vault) saveRelations(c *memory.Change, n *note, found links) error {
	if n.drawn == nil {
		n.drawn = drawnFrom(c, n.id)
	}
	stale, has := edgesOf(c, n.id)
	lines, citation, written := storedLines(c, n.id), v.citation(c, n), n.written(c)
	for _, r := range found.relations {
		name, isDeclared := typeOf(c.Schema(), r)
		old := stale[edgeEnd{r.typeHash(), r.targetID}]
		delete(stale, edgeEnd{r.typeHash(), r.targetID})
		e := *cmp.Or(old, &graph.Edge{Type: name, SourceID: n.id, TargetID: r.targetID, CreatedAt: written, Properties: rawjson.Empty})
		e.Properties = e.Properties.With(graph.FromNoteKey, rawjson.String(r.typeHash())).
			With("source", rawjson.String(fmt.Sprintf("%s:%d", citation, r.First))).With("context", document.Optional(r.Context))
		// A missing edge that was drawn before was deleted on purpose. But if the plain link
		// is missing too, both went when the other note was deleted, and return with it.
		_, wasDrawn := n.drawn[r.key()]
		wasDeleted := wasDrawn && has[edgeEnd{graph.LinksTo, r.targetID}] || found.deleted[r.targetID]
		switch {
		case old != nil && e != *old && n.isEdited():
			c.Unchecked().PutEdge(e) // only its citation and context change
		case old != nil, wasDeleted, has[edgeEnd{name, r.targetID}]: // there is nothing to write
		case !n.isEdited() && !lines.stillHold(c, r.Lines):
			continue
		case v.addEdge(c, e, isDeclared):
			has[edgeEnd{name, r.targetID}] = true
		default:
			continue
		}
		lines.record(r.Lines, graph.Drawn{Key: r.key(), IsEdge: true})
	}
	for _, e := range stale {
		dropEdge(c, *e)
	}
	return lines.save(c)
}

// addEdge reports false if a strict schema refuses the edge.
func (v *vault) addEdge(c *memory.Change, e graph.Edge, isDeclared bool) bool {
	row := schema.Row{Type: e.Type, Properties: e.Properties, SourceType: graph.Document, TargetType: graph.Document}
	if c.Schema().Strict && len(c.Schema().Check(schema.Edge, row)) > 0 {
		v.refusedTypes = append(v.refusedTypes, e.Type)
		return false
	}
	c.Unchecked().PutEdge(e) // a check would warn of a type that is about to be declared
	if !isDeclared {
		v.newTypes = append(v.newTypes, e.Type)
	}
	return true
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
