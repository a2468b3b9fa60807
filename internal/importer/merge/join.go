package merge

import (
	"cmp"
	"maps"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// The tables of one graph come in any order, and perhaps one at a time. This file makes their rows meet.

func (w *writer) nodeOrHeir(id string) *graph.Node { return cmp.Or(w.c.Node(id), w.heir(id)) }

// dropStandInName makes room for a row's name in a node that has its id for a name, because an edge came first.
func (w *writer) dropStandInName(in Node) error {
	old, name, setAside := w.c.Node(in.ID), in.Name(), edit.ImportedKey("name", 1)
	if !in.isTableRow() || old == nil || old.Text("name") != old.ID || name == "" || name == old.ID {
		return nil
	}
	if other := old.Text(setAside); other != name && (other != "" || !w.isPlaceholder(old.Type)) {
		return nil
	}
	next := *old
	next.Properties = old.Properties.Without("name", setAside)
	next.UpdatedAt = w.c.Now()
	_, err := w.c.SaveNode(next)
	return err
}

// fillPlaceholders lets edges find the nodes that were just written by their keys. It also
// joins each node with the placeholder that an earlier edge has made for its name or key.
func (w *writer) fillPlaceholders() {
	var written []*graph.Node
	byKey := map[string]string{}
	for _, n := range w.Nodes {
		stored := w.c.Node(cmp.Or(w.moved[n.ID], n.ID))
		if !n.isTableRow() || stored == nil {
			continue
		}
		written = append(written, stored)
		if n.Key != "" && !w.nodeIDs[n.Key] {
			w.ambiguous[n.Key] = w.ambiguous[n.Key] || cmp.Or(byKey[n.Key], stored.ID) != stored.ID
			byKey[n.Key] = stored.ID
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		w.moved[key] = byKey[key]
		w.fillPlaceholder(w.c.Node(key), byKey[key])
	}
	for _, n := range written {
		for _, name := range slices.Compact([]string{foldName(n.ID), foldName(n.Name())}) {
			if w.c.FindCost(byName, name) > mostNamesakes {
				continue
			}
			if namesakes := lists.Filter(w.c.Find(byName, name), func(other *graph.Node) bool { return other.ID != n.ID }); len(namesakes) == 1 {
				w.fillPlaceholder(namesakes[0], n.ID)
			}
		}
	}
}

// fillPlaceholder joins a node, if it is a placeholder, with the node that has the id.
func (w *writer) fillPlaceholder(n *graph.Node, id string) {
	if n != nil && w.isPlaceholder(n.Type) && !w.nodeIDs[n.ID] && !w.ambiguous[n.ID] && w.c.Node(id) != nil {
		w.report.Note("the placeholder %s is taken to mean %s", fault.Quote(n.ID), fault.Quote(id))
		w.skip(Origin{Where: n.ID}, w.giveID(id, n.ID))
	}
}

// giveID makes another id lead to a node. If a placeholder has that id, the node takes over its edges.
func (w *writer) giveID(node, id string) error {
	other := *cmp.Or(w.c.Node(id), &graph.Node{ID: id})
	// These two only stood in for the node's own, and would be kept as rival values.
	other.Type = w.c.Node(node).Type
	other.Properties = w.c.Node(node).Properties.Merge(other.Properties.Without("name"))
	if _, err := w.c.SaveNode(other); err != nil {
		return err
	}
	_, err := edit.Merge(w.c, node, []string{id})
	return err
}
