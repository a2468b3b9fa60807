package graph

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// varSet is a set of a query's variables, one bit each.
type varSet uint32

func only(variable int) varSet { return 1 << variable }

func (s varSet) has(variable int) bool { return s&only(variable) != 0 }

func (s varSet) size() int { return bits.OnesCount32(uint32(s)) }

func (s varSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros32(uint32(rest))); {
			rest &= rest - 1
		}
	}
}

// stage binds one variable.
type stage struct {
	variable int
	joins    []*join // to variables bound earlier
	loops    []*join // to the variable itself
	// branches are the parts of the pattern that hold no returned variable, and are joined
	// only to variables that are bound by now. They cannot add rows, so they are tested or
	// counted, and their bindings are never combined with each other.
	branches []*stage
	counted  bool // in a branch: count every binding, not just the first

	// The outcome from here on depends only on the variables of key. If the
	// same values can come again, memo keeps it.
	key  varSet
	memo map[string]int
}

// plan is the order in which a query binds its variables. For "people who work on a
// project and live in a city", returning the person, the trunk binds the person, and
// the project and the city are two branches.
type plan struct {
	*query
	branches []*stage // those that are joined to no variable of the trunk
	trunk    []*stage // binds the returned variables, and those between them
	repeats  bool     // the trunk can arrive at one row several times
	joins    []*join

	grouped       bool
	fixed, output varSet // variables with an id, and returned ones
}

func newPlan(q *query, grouped bool) *plan {
	p := &plan{query: q, grouped: grouped}
	for i, x := range q.variables {
		if x.ID != "" {
			p.fixed |= only(i)
		}
	}
	for _, i := range q.returned {
		p.output |= only(i)
	}
	var unbound, bound, live varSet
	p.branches, unbound = p.detach(only(len(q.variables))-1, 0)
	if parts := p.parts(unbound); len(parts) > 1 {
		// A part with no match must not be searched again for each match of the others.
		for _, part := range parts {
			p.branches = append(p.branches, p.branch(part, 0, false))
		}
	}
	for unbound != 0 {
		s := p.next(unbound, bound)
		s.key = live & (p.output | p.neighbours(unbound))
		if !grouped && live&^s.key&^p.fixed != 0 {
			s.memo = map[string]int{}
		}
		bound |= only(s.variable)
		live = s.key | only(s.variable)
		s.branches, unbound = p.detach(unbound&^bound, bound)
		p.trunk = append(p.trunk, s)
	}
	p.repeats = bound&^p.output&^p.fixed != 0
	return p
}

func (p *plan) release() {
	for _, j := range p.joins {
		j.reached.release()
	}
}

// detach splits the unbound variables into branches and the rest of the trunk.
func (p *plan) detach(unbound, bound varSet) (branches []*stage, rest varSet) {
	for _, part := range p.parts(unbound) {
		if part&p.output == 0 {
			branches = append(branches, p.branch(part, bound, p.grouped))
		} else {
			rest |= part
		}
	}
	return branches, rest
}

func (p *plan) branch(part, bound varSet, counted bool) *stage {
	s := p.next(part, bound)
	s.counted = counted
	s.key = bound & p.neighbours(part)
	if bound&^s.key&^p.fixed != 0 {
		s.memo = map[string]int{}
	}
	bound |= only(s.variable)
	for _, subpart := range p.parts(part &^ bound) {
		s.branches = append(s.branches, p.branch(subpart, bound, counted))
	}
	return s
}

// next picks the unbound variable that should have the fewest candidates: one with an
// id, else the one with the most relations to bound variables, else the rarest.
func (p *plan) next(unbound, bound varSet) *stage {
	ties := func(i int) int { return (p.neighbours(only(i)) & bound).size() }
	best := slices.MinFunc(slices.Collect(unbound.all()), func(a, b int) int {
		return cmp.Or(
			cmp.Compare(p.fixed>>b&1, p.fixed>>a&1),
			cmp.Compare(ties(b), ties(a)),
			cmp.Compare(p.variables[a].estimate(), p.variables[b].estimate()),
			cmp.Compare(p.output>>b&1, p.output>>a&1),
		)
	})
	s := &stage{variable: best}
	for _, r := range p.relations {
		other := r.from + r.to - best
		switch {
		case r.from != best && r.to != best:
		case other == best:
			s.loops = append(s.loops, newJoin(r, other))
		case bound.has(other):
			s.joins = append(s.joins, newJoin(r, other))
		}
	}
	p.joins = slices.Concat(p.joins, s.joins, s.loops)
	return s
}

// neighbours returns the variables that share a relation with one of set.
func (p *plan) neighbours(set varSet) varSet {
	var near varSet
	for _, r := range p.relations {
		if set.has(r.from) {
			near |= only(r.to)
		}
		if set.has(r.to) {
			near |= only(r.from)
		}
	}
	return near
}

// parts splits set into its connected components.
func (p *plan) parts(set varSet) []varSet {
	var parts []varSet
	for set != 0 {
		var part varSet
		for grown := set & -set; grown != part; grown |= p.neighbours(part) & set {
			part = grown
		}
		parts = append(parts, part)
		set &^= part
	}
	return parts
}
