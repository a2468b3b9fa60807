package merge

import (
	"cmp"
	"regexp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// The tables of one graph come in any order, and perhaps one at a time. This file makes their rows meet.

var rowNumber = regexp.MustCompile(`^\d+$`)

// renumber keeps apart tables that each count their rows from 1. If the numbers of a table
// all belong to things with other names, its rows get ids of their own, such as 1~2.
func (w *writer) renumber() {
	names := map[string]string{} // of the nodes in the tables so far
	nameOf := func(id string) string {
		if n := cmp.Or(w.c.Node(id), w.heir(id)); n != nil && !w.isPlaceholder(n.Type) {
			return cmp.Or(names[id], n.Name())
		}
		return names[id]
	}
	fits := func(id string, n *Node) bool {
		stored := w.c.Node(id)
		return nameOf(id) == "" || nameOf(id) == n.Name() || stored != nil && stored.Text(edit.ImportedKey("name", 1)) == n.Name()
	}
	tableOf := map[string]int{}
	for number, table := range w.numberedTables() {
		var same, others int
		var inBatch bool
		for _, n := range table {
			if !fits(n.ID, n) {
				others++
				inBatch = inBatch || names[n.ID] != ""
			} else if nameOf(n.ID) != "" {
				same++
			}
		}
		// One other name alone is more likely a thing that was renamed.
		isOther := same == 0 && (others > 1 || inBatch)
		if isOther {
			w.report.Note("%s: the ids of this table belong to other things here, so its rows get ids such as %s. Edges find them by those ids or by name, or if they come in the same folder or workbook",
				table[0].Where, fault.Quote(table[0].ID+"~2"))
		}
		for _, n := range table {
			written := n.ID
			if isOther {
				n.ID = freeID(written, nil, func(id string) bool { return fits(id, n) })
			}
			if earlier, seen := tableOf[written]; seen && earlier != number && cmp.Or(w.moved[written], written) != n.ID {
				w.ambiguous[written] = true
			}
			if n.ID != written {
				w.moved[written] = n.ID
			}
			tableOf[written] = number
			names[n.ID] = cmp.Or(names[n.ID], n.Name())
		}
	}
}

// numberedTables returns the rows that have a name and a number as their id, table by table.
func (w *writer) numberedTables() (tables [][]*Node) {
	var last *Node
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if !n.ByHand || n.Verbatim || n.Named || !rowNumber.MatchString(n.ID) || n.Name() == "" {
			continue
		}
		if last == nil || last.File != n.File || last.Sheet != n.Sheet {
			tables = append(tables, nil)
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], n)
		last = n
	}
	return tables
}

// dropStandInName makes room for a row's name in a node that has its id for a name, because an edge came first.
func (w *writer) dropStandInName(in Node) error {
	old, name, setAside := w.c.Node(in.ID), in.Name(), edit.ImportedKey("name", 1)
	if !in.ByHand || in.Verbatim || old == nil || old.Text("name") != old.ID || name == "" || name == old.ID {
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

// meetEdges lets edges find the nodes that were just written by their keys. It also
// joins each node with the placeholder that an earlier edge has made for its name or key.
func (w *writer) meetEdges() {
	written := map[string]bool{}
	byKey := map[string][]string{}
	for _, n := range w.Nodes {
		if id := cmp.Or(w.moved[n.ID], n.ID); n.ByHand && !n.Verbatim && w.c.Node(id) != nil {
			written[id] = true
			if n.Key != "" && !w.nodeIDs[n.Key] {
				byKey[n.Key] = append(byKey[n.Key], id)
			}
		}
	}
	if len(written) == 0 {
		return
	}
	for key, ids := range byKey {
		w.moved[key] = ids[0]
		w.ambiguous[key] = len(lists.Unique(ids)) > 1
	}
	var waiting []*graph.Node
	for _, n := range w.c.Base().Graph.Nodes() {
		if now := w.c.Node(n.ID); now != nil && w.isPlaceholder(now.Type) && !written[n.ID] && !w.ambiguous[n.ID] {
			waiting = append(waiting, now)
		}
	}
	slices.SortFunc(waiting, graph.CompareNodes)
	for _, placeholder := range waiting {
		id := w.moved[placeholder.ID]
		if name := foldName(placeholder.ID); id == "" && w.c.FindCost(byName, name) <= mostNamesakes {
			if found := lists.Filter(w.c.Find(byName, name), func(n *graph.Node) bool { return n.ID != placeholder.ID }); len(found) == 1 {
				id = found[0].ID
			}
		}
		if written[id] {
			w.report.Note("the placeholder %s is taken to mean %s", fault.Quote(placeholder.ID), fault.Quote(id))
			w.skip(Origin{Where: placeholder.ID}, w.giveID(id, placeholder.ID))
		}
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
