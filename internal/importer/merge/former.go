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
	"loregraph/schema"
)

// Former is what a row became before its table's conventions were known: an edge of the type
// "Undirected", or a node with the property ":label". Memories hold such items. An import
// corrects them, where they are still as they were stored, and does not add the row a second time.
type Former struct {
	ID, Type, Labels string
	Properties       rawjson.Object
}

// withoutMisread returns stored properties less those that only the former reading gives.
func (f *Former) withoutMisread(stored, right rawjson.Object) rawjson.Object {
	held, wanted := maps.Collect(stored.All()), maps.Collect(right.All())
	var misread []string
	for key, value := range f.Properties.All() {
		for _, place := range []string{key, edit.ImportedKey(key, 1)} {
			// A schema may have asked for a number as text.
			if wanted[key] != value && (held[place] == value || held[place] == rawjson.String(string(value))) {
				misread = append(misread, place)
			}
		}
	}
	if misread == nil {
		return stored
	}
	return stored.Without(misread...)
}

// hasFormerType reports whether a stored item still has the type that the former reading gave it.
func (w *writer) hasFormerType(kind schema.Kind, stored string, o Origin) bool {
	name, _ := w.resolve(w.spellingOf(kind, o.Former.Type, o))
	return stored == name
}

// correctNode corrects the node that a row has formerly become, and points the row at it.
func (w *writer) correctNode(in *Node) error {
	f := in.Former
	if f == nil {
		return nil
	}
	name := in.Name()
	if same := cmp.Or(w.c.Node(in.ID), w.heir(in.ID)); same != nil && name != "" && same.Name() == name && f.Type != in.Type {
		in.Named = true // or a node that was given another type here would count as another thing
	}
	old := cmp.Or(w.c.Node(fitID(f.ID)), w.heir(fitID(f.ID)))
	if old == nil {
		return nil
	}
	next := *old
	next.Properties = f.withoutMisread(old.Properties, in.Properties)
	if labels := graph.SplitLabels(old.Labels); f.Labels != in.Labels && slices.Contains(labels, f.Labels) {
		next.Labels = strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == f.Labels }), ",")
	}
	if next == *old || f.ID != in.ID && !f.stillHasID(old.Properties, in) {
		return nil
	}
	if in.Type != f.Type && w.hasFormerType(schema.Node, old.Type, in.Origin) {
		next.Type, next.Properties = w.applyType(schema.Node, in.Type, Origin{File: in.File}, next.Properties.Without(entity.TypeKey))
	}
	next.UpdatedAt = w.c.Now()
	if _, err := w.c.SaveNode(next); err != nil {
		return err
	}
	w.report.Updated++
	id := in.ID
	in.ID, in.Named = old.ID, old.Name() != ""
	if f.ID == id {
		return nil
	}
	w.moved[id] = old.ID
	return w.giveID(old.ID, freeID(id, w.nodeIDs, func(id string) bool { return w.c.Node(id) == nil || w.isPlaceholder(w.c.Node(id).Type) }))
}

// stillHasID tells a node that was stored under a row's name from a namesake: it has the row's id as a property.
func (f *Former) stillHasID(stored rawjson.Object, in *Node) bool {
	for key, value := range f.Properties.All() {
		text := value.Text()
		if (in.ID == text || strings.HasSuffix(in.ID, ":"+text) || strings.HasPrefix(in.ID, text+"~")) && stored.Get(key) == value {
			return true
		}
	}
	return false
}

// formerEdge returns the edge that a row has formerly become, or nil. e is the row with its type and ends resolved.
func (w *writer) formerEdge(in Edge, e graph.Edge) *graph.Edge {
	f := in.Former
	if f == nil {
		return nil
	}
	typed := graph.Edge{Type: w.spellingOf(schema.Edge, f.Type, in.Origin).name, Properties: f.Properties}
	in.Type = f.Type
	id := cmp.Or(f.ID, relationID(in, typed))
	sameEnds := func(old *graph.Edge) bool { return old.SourceID == e.SourceID && old.TargetID == e.TargetID }
	return w.c.Edge(freeID(id, w.edgeIDs, func(id string) bool { return w.c.Edge(id) == nil || sameEnds(w.c.Edge(id)) }))
}

// correctEdge corrects an edge that formerEdge found, and combines the row with it.
func (w *writer) correctEdge(old, e graph.Edge, in Edge) error {
	next := old
	next.Properties = in.Former.withoutMisread(old.Properties, e.Properties)
	if in.Type != in.Former.Type && old.Type != e.Type && w.hasFormerType(schema.Edge, old.Type, in.Origin) {
		next.Type, next.Properties = w.applyType(schema.Edge, in.Type, Origin{File: in.File, Sheet: in.Sheet}, next.Properties.Without(entity.RelationTypeKey))
	}
	if next != old {
		if _, err := w.c.SaveEdge(next); err != nil {
			return err
		}
		w.report.Updated++
	}
	return w.combineEdge(next, e, in.Origin)
}
