package succession

import (
	"iter"
	"math/rand/v2"

	"loregraph/internal/moment"
)

// tree holds the items of a group in order of rank. It is a treap that is never
// altered: an edit copies the path to the root, so a change can edit a tree that
// the stored state shares. The empty tree is nil.
type tree struct {
	item        *item
	priority    uint32
	left, right *tree
	bounds      bounds
}

// bounds sums up the items of a tree, so that a search can pass over all of them.
type bounds struct {
	lastClaimEnd moment.Time
	// Of the stored spans that are not empty:
	firstStart, lastEnd moment.Time
}

func newTree(it *item, priority uint32, left, right *tree) *tree {
	b := bounds{lastClaimEnd: it.claimEnd(), firstStart: forever}
	if !it.span.NeverHolds() {
		b.firstStart, b.lastEnd = it.span.ValidFrom, endOf(it.span)
	}
	for _, child := range [2]*tree{left, right} {
		if child != nil {
			b.lastClaimEnd = max(b.lastClaimEnd, child.bounds.lastClaimEnd)
			b.firstStart = min(b.firstStart, child.bounds.firstStart)
			b.lastEnd = max(b.lastEnd, child.bounds.lastEnd)
		}
	}
	return &tree{it, priority, left, right, b}
}

func (t *tree) withChildren(left, right *tree) *tree { return newTree(t.item, t.priority, left, right) }

func (t *tree) with(it *item) *tree { return t.insert(it, rand.Uint32()) }

func (t *tree) insert(it *item, priority uint32) *tree {
	switch {
	case t == nil || priority > t.priority:
		left, right := t.split(it)
		return newTree(it, priority, left, right)
	case compareItems(it, t.item) < 0:
		return t.withChildren(t.left.insert(it, priority), t.right)
	}
	return t.withChildren(t.left, t.right.insert(it, priority))
}

// split returns the items below and above one that the tree does not hold.
func (t *tree) split(it *item) (below, above *tree) {
	if t == nil {
		return nil, nil
	}
	if compareItems(it, t.item) < 0 {
		below, above = t.left.split(it)
		return below, t.withChildren(above, t.right)
	}
	below, above = t.right.split(it)
	return t.withChildren(t.left, below), above
}

// without removes an item that the tree holds.
func (t *tree) without(it *item) *tree {
	switch order := compareItems(it, t.item); {
	case order < 0:
		return t.withChildren(t.left.without(it), t.right)
	case order > 0:
		return t.withChildren(t.left, t.right.without(it))
	}
	return join(t.left, t.right)
}

func join(below, above *tree) *tree {
	switch {
	case below == nil:
		return above
	case above == nil:
		return below
	case below.priority > above.priority:
		return below.withChildren(below.left, join(below.right, above))
	}
	return above.withChildren(join(below, above.left), above.right)
}

// ascend yields the items that rank above one, or all if that is nil, lowest
// first. It passes over the subtrees that are not wanted.
func (t *tree) ascend(above *item, wanted func(bounds) bool) iter.Seq[*item] {
	return func(yield func(*item) bool) { t.walk(1, above, wanted, yield) }
}

// descend yields the items that rank below one, highest first.
func (t *tree) descend(below *item, wanted func(bounds) bool) iter.Seq[*item] {
	return func(yield func(*item) bool) { t.walk(-1, below, wanted, yield) }
}

func (t *tree) walk(direction int, from *item, wanted func(bounds) bool, yield func(*item) bool) bool {
	if t == nil || !wanted(t.bounds) {
		return true
	}
	near, far := t.left, t.right
	if direction < 0 {
		near, far = far, near
	}
	if from == nil || compareRank(t.item, from)*direction > 0 {
		if !near.walk(direction, from, wanted, yield) || !yield(t.item) {
			return false
		}
	}
	return far.walk(direction, from, wanted, yield)
}

func everything(bounds) bool { return true }

func claimingAfter(t moment.Time) func(bounds) bool {
	return func(b bounds) bool { return b.lastClaimEnd > t }
}

// overlapping returns the items whose stored span has some time between start
// and end, highest first. If below is set, only those that rank below it.
func (t *tree) overlapping(start, end moment.Time, below *item) []*item {
	var found []*item
	for it := range t.descend(below, func(b bounds) bool { return b.firstStart < end && b.lastEnd > start }) {
		if max(start, it.span.ValidFrom) < min(end, endOf(it.span)) {
			found = append(found, it)
		}
	}
	return found
}
