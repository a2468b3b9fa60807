package graph

import "slices"

// Top keeps the first n items of a stream, in the order of compare, without
// sorting the whole stream.
type Top[T any] struct {
	n       int
	compare func(a, b T) int
	items   []T // once there are n, a heap with the last of them on top
}

// NewTop returns a Top that keeps n items.
func NewTop[T any](n int, compare func(a, b T) int) *Top[T] {
	return &Top[T]{n: n, compare: compare}
}

// Last returns the item that the next one kept would displace: the zero T until there are n.
func (t *Top[T]) Last() (last T) {
	if t.n > 0 && len(t.items) == t.n {
		return t.items[0]
	}
	return last
}

// Wants reports whether Add would keep the item.
func (t *Top[T]) Wants(item T) bool {
	return len(t.items) < t.n || (t.n > 0 && t.compare(item, t.items[0]) < 0)
}

// Add offers one item.
func (t *Top[T]) Add(item T) {
	switch {
	case !t.Wants(item):
	case len(t.items) == t.n:
		t.siftDown(0, item)
	default:
		t.items = append(t.items, item)
		if len(t.items) == t.n {
			for i := t.n/2 - 1; i >= 0; i-- {
				t.siftDown(i, t.items[i])
			}
		}
	}
}

// siftDown puts an item in the heap at i or below.
func (t *Top[T]) siftDown(i int, item T) {
	for child := 2*i + 1; child < t.n; i, child = child, 2*child+1 {
		if child+1 < t.n && t.compare(t.items[child+1], t.items[child]) > 0 {
			child++
		}
		if t.compare(t.items[child], item) <= 0 {
			break
		}
		t.items[i] = t.items[child]
	}
	t.items[i] = item
}

// Sorted returns the items kept so far, in order.
func (t *Top[T]) Sorted() []T {
	items := slices.Clone(t.items)
	slices.SortFunc(items, t.compare)
	return items
}
