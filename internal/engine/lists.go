package engine

import (
	"loregraph/internal/lists"
	"loregraph/internal/shrink"
)

// Shortener is a reply that can drop the tail of its lists and keep its paging right.
type Shortener interface {
	// Shorten returns a sentence on how to get the rest, or nothing if no more can go.
	Shorten() string
}

// shortenPage is Shorten for a reply that is one page of a list.
func shortenPage[T any](items *[]T, count *int, hasMore *bool) string {
	if len(*items) < 2 {
		return ""
	}
	*items = dropTail(*items)
	*count, *hasMore = len(*items), true
	return "Fewer items than asked for fit; call again with offset raised by count."
}

func dropTail[T any](items []T) []T { return items[:shrink.Fewer(len(items))] }

// pageOf returns the items from offset on, up to limit, and whether more follow.
func pageOf[T any](items []T, offset, limit int) (part []T, more bool) {
	items = items[min(offset, len(items)):]
	return lists.First(items, limit), len(items) > limit
}

// nextOffset is what a reply gives as next_offset: null at the end.
func nextOffset(offset int, more bool) *int {
	if !more {
		return nil
	}
	return &offset
}

// each maps a slice. The result is never nil, so that it shows as [].
func each[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return []To{}
	}
	return lists.Map(items, convert)
}

// orEmpty makes a nil list show as [].
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
