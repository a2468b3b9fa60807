package merge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/schema"
)

// OldReading is what release 0.1.0 made of a table's row, where that was wrong: an edge of the type
// "Undirected", or a node with the property ":label". An import corrects such an item, as far as
// nobody has edited it, and does not add the row a second time.
type OldReading struct {
	ID, Type, Labels string
	Properties       rawjson.Object
}

func (o *OldReading) removeSecrets(filter *secrets.Filter) {
	if o != nil {
		o.ID, o.Properties = filter.Text(o.ID), filter.Object(o.Properties)
	}
}

// dropFrom returns stored properties less those that only the old reading gives.
func (o *OldReading) dropFrom(stored, right rawjson.Object) rawjson.Object {
	held, wanted := maps.Collect(stored.All()), maps.Collect(right.All())
	var misread []string
	for key, value := range o.Properties.All() {
		for _, place := range []string{key, edit.ImportedKey(key, 1)} {
			// Compared as text, since a schema may have asked for a number as text.
			if held[place] != "" && held[place] != wanted[key] && wanted[key] != value && held[place].Text() == value.Text() {
				misread = append(misread, place)
			}
		}
	}
	if misread == nil {
		return stored
	}
	return stored.Without(misread...)
}

// hasID reports whether a node has an id as a misread property. That tells the node of a row from a namesake.
func (o *OldReading) hasID(n *graph.Node, id string) bool {
	for key, value := range o.Properties.All() {
		cell := value.Text()
		isID := id == cell || strings.HasSuffix(id, ":"+cell) || strings.HasPrefix(id, cell+"~")
		if isID && n.Properties.Get(key) == value {
			return true
		}
	}
	return false
}

// hasOldType reports whether a stored item still has the type that the old reading gave it.
func (w *writer) hasOldType(kind schema.Kind, stored string, o Origin) bool {
	name, _ := w.resolve(w.spellingOf(kind, o.Old.Type, o))
	return stored == name
}

// correctNode corrects the node that a row was misread as, and points the row at it.
func (w *writer) correctNode(in *Node) error {
	old := in.Old
	if old == nil {
		return nil
	}
	if same := w.nodeOrHeir(in.ID); same != nil && in.Name() != "" && same.Name() == in.Name() && old.Type != in.Type {
		in.Named = true // or a node that was given another type here would count as another thing
	}
	stored := w.nodeOrHeir(fitID(old.ID))
	if stored == nil || old.ID != in.ID && !old.hasID(stored, in.ID) {
		return nil
	}
	next := *stored
	next.Properties = old.dropFrom(stored.Properties, in.Properties)
	if labels := graph.SplitLabels(stored.Labels); old.Labels != in.Labels && slices.Contains(labels, old.Labels) {
		next.Labels = strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == old.Labels }), ",")
	}
	if next == *stored {
		return nil
	}
	if in.Type != old.Type && w.hasOldType(schema.Node, stored.Type, in.Origin) {
		next.Type, next.Properties = w.applyType(schema.Node, in.Type, Origin{File: in.File}, next.Properties.Without(entity.TypeKey))
	}
	next.UpdatedAt = w.c.Now()
	if _, err := w.c.SaveNode(next); err != nil {
		return err
	}
	w.report.Updated++
	id := in.ID
	in.ID, in.Named = stored.ID, stored.Name() != ""
	if old.ID == id {
		return nil
	}
	w.moved[id] = stored.ID
	isFree := func(id string) bool { return w.c.Node(id) == nil || w.isPlaceholder(w.c.Node(id).Type) }
	return w.giveID(stored.ID, freeID(id, w.nodeIDs, isFree))
}

// misreadEdge returns the edge that a row was misread as, or nil. e is the row with its type and ends resolved.
func (w *writer) misreadEdge(in Edge, e graph.Edge) *graph.Edge {
	if in.Old == nil {
		return nil
	}
	in.Type = in.Old.Type
	typed := graph.Edge{Type: w.spellingOf(schema.Edge, in.Type, in.Origin).name, Properties: in.Old.Properties}
	return w.c.Edge(freeID(cmp.Or(in.Old.ID, relationID(in, typed)), w.edgeIDs, func(id string) bool {
		stored := w.c.Edge(id)
		return stored == nil || stored.SourceID == e.SourceID && stored.TargetID == e.TargetID
	}))
}

// correctEdge corrects an edge that misreadEdge found, and combines the row with it.
func (w *writer) correctEdge(stored, e graph.Edge, in Edge) error {
	next := stored
	next.Properties = in.Old.dropFrom(stored.Properties, e.Properties)
	if in.Type != in.Old.Type && stored.Type != e.Type && w.hasOldType(schema.Edge, stored.Type, in.Origin) {
		next.Type, next.Properties = w.applyType(schema.Edge, in.Type, Origin{File: in.File}, next.Properties.Without(entity.RelationTypeKey))
	}
	if next != stored {
		if _, err := w.c.SaveEdge(next); err != nil {
			return err
		}
		w.report.Updated++
	}
	return w.combineEdge(next, e, in.Origin)
}
