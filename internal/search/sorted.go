package search

import "slices"

// without removes gone from list. Both are sorted, and list holds all of gone.
// Each item that stays moves at most once, however many go.
func without[T, K any](list []T, gone []K, compare func(T, K) int) []T {
	kept, read := 0, 0
	for i, key := range gone {
		run, _ := slices.BinarySearchFunc(list[read:], key, compare)
		if i > 0 {
			copy(list[kept:], list[read:read+run])
		}
		kept += run
		read += run + 1
	}
	if len(gone) == 0 {
		return list
	}
	list = append(list[:kept], list[read:]...)
	if len(list) < cap(list)/4 {
		return append([]T(nil), list...)
	}
	return list
}

// mergeTail sorts a list whose two parts, before and from split, are sorted.
func mergeTail[T any](list []T, split int, compare func(a, b T) int) {
	if split == 0 || split == len(list) || compare(list[split-1], list[split]) < 0 {
		return
	}
	for i, item := range slices.Backward(slices.Clone(list[split:])) {
		at, _ := slices.BinarySearchFunc(list[:split], item, compare)
		copy(list[at+i+1:], list[at:split])
		list[at+i] = item
		split = at
	}
}

// groups keeps a sorted list for each key, and edits each list once per batch.
type groups[K comparable, T any] map[K][]T

func (g groups[K, T]) put(key K, item T) { g[key] = append(g[key], item) }

func (g groups[K, T]) add(batch groups[K, T], compare func(a, b T) int) {
	for key, items := range batch {
		slices.SortFunc(items, compare)
		if old := g[key]; len(old) > 0 {
			items = append(old, items...)
			mergeTail(items, len(old), compare)
		}
		g[key] = items
	}
}

func (g groups[K, T]) remove(batch groups[K, T], compare func(a, b T) int) {
	for key, items := range batch {
		slices.SortFunc(items, compare)
		g[key] = without(g[key], items, compare)
		if len(g[key]) == 0 {
			delete(g, key)
		}
	}
}
