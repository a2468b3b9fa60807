package graph

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"loregraph/internal/lists"
)

// page orders the rows and returns those that the pattern asks for.
func (t *rowTable) page(p Pattern) (Matches, error) {
	found := Matches{Total: len(t.counts), Cut: t.budget.spent()}
	found.Names = lists.Map(t.returned, func(i int) string { return t.names[i] })
	if p.CountOnly || p.Offset >= found.Total {
		return found, nil
	}
	first := NewTop(p.Limit, t.compare)
	for i, row := range dropFirst(lists.Indexes(found.Total), p.Offset, t.compare) {
		if i%checkEvery == 0 && t.budget.ctx.Err() != nil {
			return Matches{}, t.budget.ctx.Err()
		}
		first.Add(row)
	}
	for _, row := range first.Sorted() {
		found.Rows = append(found.Rows, slices.Clone(t.row(row)))
		if p.GroupCount {
			found.Counts = append(found.Counts, t.counts[row])
		}
	}
	found.HasMore = p.Offset+len(found.Rows) < found.Total
	return found, nil
}

// dropFirst returns all but the n first of rows, in no set order. It uses quickselect
// rather than a sort, so a late page costs little more than an early one.
func dropFirst(rows []int, n int, compare func(a, b int) int) []int {
	for low, high := 0, len(rows); low < n && n < high; {
		pivot, split := rows[low+rand.IntN(high-low)], low
		for i := low; i < high; i++ {
			if compare(rows[i], pivot) <= 0 {
				rows[split], rows[i] = rows[i], rows[split]
				split++
			}
		}
		if split <= n {
			low = split
		} else {
			high = split
		}
	}
	return rows[n:]
}

func (t *rowTable) compare(a, b int) int {
	for i, o := range t.orders {
		var order int
		switch x, y := t.keys[a*len(t.orders)+i], t.keys[b*len(t.orders)+i]; {
		case o.column == byCount:
			order = cmp.Compare(t.counts[a], t.counts[b])
		case o.Property == "":
			order = CompareNodes(t.row(a)[o.column], t.row(b)[o.column])
		case (x.class == classMissing) != (y.class == classMissing):
			return y.compare(x) // last, whichever way the rest go
		default:
			order = x.compare(y)
		}
		if o.Descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return slices.CompareFunc(t.row(a), t.row(b), CompareNodes)
}
