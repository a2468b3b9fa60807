package graph

import "encoding/binary"

// rowSteps pays for storing a row and finding its place in the order. It does
// not depend on the page, so that all pages of a cut result come from the same rows.
const rowSteps = 4

// rowTable collects the distinct rows of a Match. A row is known by its number.
type rowTable struct {
	*query
	view   View
	budget *budget
	cells  []*Node   // for each row, one for each returned variable
	keys   []sortKey // for each row, one for each order
	counts []int

	// If a row can come twice, one of these finds its number. The set is
	// much the faster, and serves when rows differ in one node only.
	byIdentity map[string]int
	byNode     *handleSet
}

func newRowTable(v View, b *budget, p *plan) *rowTable {
	t := &rowTable{query: p.query, view: v, budget: b}
	if p.repeats && (p.output&^p.fixed).size() == 1 {
		t.byNode = v.getSet()
	} else if p.repeats {
		t.byIdentity = map[string]int{}
	}
	return t
}

// number returns the number of a row that came before, and else gives it the next.
func (t *rowTable) number(identity []byte) (row int, known bool) {
	switch {
	case t.byNode != nil:
		h := Handle(binary.LittleEndian.Uint32(identity))
		if t.byNode.has(h) {
			return int(t.byNode.places[h]), true
		}
		t.byNode.add(h)
	case t.byIdentity != nil:
		t.budget.spend(tableSteps)
		if row, known := t.byIdentity[string(identity)]; known {
			return row, true
		}
		t.byIdentity[string(identity)] = len(t.counts)
	}
	return len(t.counts), false
}

// add records that weight more bindings give a row. Its identity is the packed
// handles of the returned variables that have no id.
func (t *rowTable) add(binding []Handle, identity []byte, weight int) {
	row, known := t.number(identity)
	if known {
		t.counts[row] = saturatedSum(t.counts[row], weight)
		return
	}
	t.budget.spend(rowSteps + len(t.returned))
	t.counts = append(t.counts, weight)
	for _, i := range t.returned {
		t.cells = append(t.cells, t.view.At(binding[i]))
	}
	for _, o := range t.orders {
		var key sortKey
		if o.Property != "" {
			r := t.row(row)[o.column].record()
			key = newSortKey(t.budget, r.field(t.budget, o.Property))
		}
		t.budget.spend(rowSteps)
		t.keys = append(t.keys, key)
	}
}

func (t *rowTable) row(number int) []*Node {
	width := len(t.returned)
	return t.cells[number*width:][:width]
}
