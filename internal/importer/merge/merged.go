package merge

import (
	"maps"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// heir returns the node that an id was merged into before the import, or nil.
func (w *writer) heir(id string) *graph.Node {
	if n := edit.Heir(w.c.Base(), id); n != nil && w.c.Node(id) == nil {
		return w.c.Node(n.ID)
	}
	return nil
}

// wasSetAside reports whether a value is among those that a merge has set aside.
func wasSetAside(setAside, value rawjson.Value) bool {
	canonical := rawjson.Canonical(value)
	return slices.ContainsFunc(slices.Collect(setAside.Items()), func(v rawjson.Value) bool { return rawjson.Canonical(v) == canonical })
}

// asMerged returns a node without the differences that its merge into heir has already decided.
func asMerged(n graph.Node, heir *graph.Node) graph.Node {
	held := maps.Collect(heir.Properties.All())
	setAside := maps.Collect(rawjson.Object(held[edit.MergedValues]).All())
	if wasSetAside(setAside["_type"], rawjson.String(n.Type)) {
		n.Type = heir.Type
	}
	members := edit.WithoutBookkeeping(n.Properties).Members()
	for i, m := range members {
		if wasSetAside(setAside[m.Key], m.Value) || includes(held[m.Key], m.Value) {
			members[i].Value = held[m.Key]
		}
	}
	n.ID = heir.ID
	n.Properties = rawjson.NewObject(members...)
	n.Validity = succession.StatedOf(heir.Properties, heir.Validity).Validity
	return n
}

// includes reports whether one list has all the items of another.
func includes(list, part rawjson.Value) bool {
	if list.Kind() != rawjson.KindList || part.Kind() != rawjson.KindList {
		return false
	}
	has := map[rawjson.Value]bool{}
	for item := range list.Items() {
		has[item] = true
	}
	return !slices.ContainsFunc(slices.Collect(part.Items()), func(v rawjson.Value) bool { return !has[v] })
}

// droppedByMerge reports whether an edge of a merged node has become a loop or a repeat.
func (w *writer) droppedByMerge(e *graph.Edge, in Edge) bool {
	if w.heir(fitID(in.SourceID)) == nil && w.heir(fitID(in.TargetID)) == nil {
		return false
	}
	return e.SourceID == e.TargetID && in.SourceID != in.TargetID ||
		slices.ContainsFunc(w.c.Between(e.SourceID, e.TargetID), func(old *graph.Edge) bool { return keyOf(old) == keyOf(e) })
}
