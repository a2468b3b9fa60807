package merge

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

var rowNumber = regexp.MustCompile(`^\d+$`)

// separateNumberedTables keeps apart tables that each count their rows. If most of the numbers
// that are taken belong to other things, the table's ids become 1~2, 2~2 and so on.
func (w *writer) separateNumberedTables() {
	earlier := map[string]*graph.Node{} // the rows of the tables so far, by their new ids
	owner := func(id string) *graph.Node {
		if n := w.nodeOrHeir(id); n != nil && !w.isPlaceholder(n.Type) {
			return n
		}
		return earlier[id]
	}
	idOf := map[string]string{} // leads from a number to the id that it last got
	for _, table := range w.numberedTables() {
		suffix := ""
		for i := 2; meetsOtherThings(table, suffix, owner); i++ {
			suffix = fmt.Sprintf("~%d", i)
		}
		if suffix != "" {
			w.report.Note("%s: the numbers of this table belong to other things here, so its rows get ids such as %s",
				table[0].Where, fault.Quote(table[0].ID+suffix))
		}
		for _, n := range table {
			number := n.ID
			if other := owner(number); suffix != "" && (other == nil || !n.describes(other)) {
				n.ID += suffix
				w.moved[number] = n.ID
			}
			if n.Old != nil && n.Old.ID == number {
				n.Old.ID = n.ID
			}
			if other := owner(n.ID); other != nil && !n.describes(other) {
				w.report.Note("%s: by its number, this row is taken to be %s", n.Where, fault.Quote(cmp.Or(other.Name(), other.ID)))
			}
			w.ambiguous[number] = w.ambiguous[number] || cmp.Or(idOf[number], n.ID) != n.ID
			idOf[number], earlier[n.ID] = n.ID, &n.Node
		}
	}
}

// numberedTables returns the rows that have a number as their id, table by table.
func (w *writer) numberedTables() (tables [][]*Node) {
	var last *Node
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if !n.isTableRow() || n.Named || !rowNumber.MatchString(n.ID) {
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

// meetsOtherThings reports whether, with the suffix on their ids, more rows would meet another thing than their own.
func meetsOtherThings(table []*Node, suffix string, owner func(id string) *graph.Node) bool {
	var own, others int
	for _, n := range table {
		switch other := owner(n.ID + suffix); {
		case other == nil:
		case n.describes(other):
			own++
		default:
			others++
		}
	}
	return others > own
}

// describes reports whether a row is about a node: it has its name or, if either has none, most of its values.
func (n *Node) describes(other *graph.Node) bool {
	if name := n.Text("name"); name != "" && other.Text("name") != "" {
		return name == other.Text("name") || name == other.Text(edit.ImportedKey("name", 1))
	}
	hasItsTitle := n.Name() != "" && n.Name() == other.Name()
	return hasItsTitle || holdsMostOf(other, n.Properties) || n.Old != nil && holdsMostOf(other, n.Old.Properties)
}

func holdsMostOf(n *graph.Node, properties rawjson.Object) bool {
	held := maps.Collect(n.Properties.All())
	var same, all int
	for key, value := range properties.All() {
		all++
		if held[key].Text() == value.Text() || held[edit.ImportedKey(key, 1)] == value {
			same++
		}
	}
	return all == 0 || 2*same > all
}

// isAmbiguous reports whether the end of an edge is an id that several tables have, in this import or in earlier ones.
func (w *writer) isAmbiguous(end string, o Origin) bool {
	if w.nodeIDs[end] || w.moved[end] != "" || !o.isTableRow() {
		return w.ambiguous[end]
	}
	return rowNumber.MatchString(end) && w.nodeOrHeir(end+"~2") != nil
}
