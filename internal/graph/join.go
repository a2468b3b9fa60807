package graph

import "slices"

// join is a relation seen from its anchor, the end that is bound first.
type join struct {
	anchor           int
	minHops, maxHops int
	forward, back    walker

	reached  *handleSet // where the last walk got to
	origin   Handle     // where it began
	complete bool       // whether it ran to its end
}

func newJoin(r relation, anchor int) *join {
	j := &join{anchor: anchor, minHops: r.minHops, maxHops: r.maxHops, forward: r.forward, back: r.forward.reversed()}
	if anchor != r.from {
		j.forward, j.back = j.back, j.forward
	}
	return j
}

// knows reports whether reached holds the whole walk from origin.
func (j *join) knows(origin Handle) bool { return j.complete && j.origin == origin }

// cost guesses how many nodes a walk from origin meets.
func (j *join) cost(origin Handle) float64 {
	const fanOut = 4
	if j.knows(origin) {
		return float64(len(j.reached.members))
	}
	cost := float64(j.forward.degree(origin))
	for range j.maxHops - 1 {
		cost *= fanOut
	}
	return cost
}

// walk yields, once each, the nodes that the relation joins to origin.
func (j *join) walk(origin Handle, yield func(Handle) bool) {
	if j.knows(origin) {
		for _, h := range j.reached.members {
			if !j.forward.budget.spend(1) || !yield(h) {
				return
			}
		}
		return
	}
	if j.reached == nil {
		j.reached = j.forward.view.getSet()
	}
	j.origin = origin
	j.complete = j.explore(yield)
}

// explore forgets where it has been during the first minHops hops, since a
// walk may have to come back to a node to be long enough. From there on it is
// a plain breadth-first search.
func (j *join) explore(yield func(Handle) bool) bool {
	seen := j.reached
	seen.clear()
	if j.minHops == 0 {
		seen.add(j.origin)
		if !yield(j.origin) {
			return false
		}
	}
	level := []Handle{j.origin}
	for hop := 1; hop <= j.maxHops && len(level) > 0; hop++ {
		before := len(seen.members)
		for _, h := range level {
			for l := range j.forward.links(h, seen.lacks) {
				seen.add(l.Other)
				if hop >= j.minHops && !yield(l.Other) {
					return false
				}
			}
		}
		level = seen.members[before:]
		if hop < j.minHops {
			level = slices.Clone(level)
			seen.clear()
		}
	}
	return true
}

// connects reports whether the relation joins origin to target. If more
// targets may be tried from this origin, the walk is finished and kept.
func (j *join) connects(origin, target Handle, more bool) bool {
	if j.knows(origin) {
		return j.reached.has(target)
	}
	if j.maxHops == 1 && j.back.degree(target) < j.forward.degree(origin) {
		for range j.back.links(target, func(h Handle) bool { return h == origin }) {
			return true
		}
		return j.minHops == 0 && origin == target
	}
	found := false
	j.walk(origin, func(h Handle) bool {
		found = found || h == target
		return more || !found
	})
	return found
}
