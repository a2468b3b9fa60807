// Package lists has the operations on slices that package slices lacks.
// Map, Filter and Unique return nil in place of an empty list.
package lists

import (
	"cmp"
	"slices"
)

// Map returns the result of convert for each item.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter returns a new list of the items that keep accepts.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Unique returns a new list with only the first of equal items.
func Unique[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return Filter(items, func(item T) bool {
		isNew := !seen[item]
		seen[item] = true
		return isNew
	})
}

// SortedSet sorts items in place, and returns them without repeats.
func SortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

// Indexes returns the numbers from 0 to n-1.
func Indexes(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// First returns the first items, or all if there are fewer.
func First[T any](items []T, most int) []T { return items[:min(most, len(items))] }
