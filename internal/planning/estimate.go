package planning

import (
	"math"
	"slices"
	"strconv"

	"loregraph/internal/rawjson"
)

// estimator gives a cost to the goal that is never too high, which is what
// lets the search skip states and still find the cheapest plan. It pretends
// that a condition, once met, stays met.
type estimator struct {
	*problem
	achieves [][]int // by action: the tests that it may make true
	needs    [][]int // by action: the tests that must hold for it to begin
	neededBy [][]int // by test: the actions that need it
	bounds   []goalBound

	cost  []float64 // by test, for the state last estimated
	queue []int
	work  int
}

// goalBound is the least that one condition of the goal adds to any plan.
// Actions that serve several conditions are shared out, so the bounds add up.
type goalBound struct {
	once    float64
	perUnit float64 // of distance from the threshold, where only add and sub lead there
}

func newEstimator(p *problem) *estimator {
	e := &estimator{problem: p, neededBy: make([][]int, len(p.tests)), cost: make([]float64, len(p.tests))}
	onKey, mayLack := make([][]int, len(p.keys)), make([]bool, len(p.keys))
	for t, test := range p.tests {
		onKey[test.key] = append(onKey[test.key], t)
		mayLack[test.key] = p.keys[test.key].values[p.start[test.key]] == ""
	}
	for _, a := range p.actions {
		for _, edit := range a.edits() {
			mayLack[edit.key] = mayLack[edit.key] || edit.Op == Delete
		}
	}
	for i, a := range p.actions {
		var achieves, needs []int
		for _, edit := range a.edits() {
			for _, t := range onKey[edit.key] {
				if mayAchieve(edit.Effect, p.tests[t].Condition, mayLack[edit.key]) && !slices.Contains(achieves, t) {
					achieves = append(achieves, t)
				}
			}
		}
		for _, m := range a.moves[:slices.IndexFunc(a.moves, func(m move) bool { return m.acts })+1] {
			needs = append(needs, m.needs...)
		}
		for _, t := range needs {
			e.neededBy[t] = append(e.neededBy[t], i)
		}
		e.achieves, e.needs = append(e.achieves, achieves), append(e.needs, needs)
	}
	for _, t := range p.goal {
		e.bounds = append(e.bounds, e.bound(t))
	}
	return e
}

func (a *action) edits() (all []*edit) {
	for _, m := range a.moves {
		all = append(all, m.edits...)
	}
	return all
}

// direction is 1 for a test that larger numbers pass, -1 for smaller, else 0.
func (c Condition) direction() float64 {
	return map[Op]float64{Gt: 1, Ge: 1, Lt: -1, Le: -1}[c.Op]
}

func mayAchieve(e Effect, c Condition, mayLack bool) bool {
	if !e.Op.needsNumber() {
		return c.holdsFor(e.after(""))
	}
	if c.Op == Exists {
		return c.Value != "false"
	}
	// From a missing key even a step the wrong way can land on the right side.
	return c.direction() == 0 || c.direction()*float64(e.delta().Sign()) > 0 || (mayLack && c.holdsFor(e.after("")))
}

func (e *estimator) bound(t int) goalBound {
	b, test := goalBound{math.Inf(1), math.Inf(1)}, e.tests[t]
	for i, a := range e.actions {
		gain, jumps := 0.0, false
		for _, edit := range a.edits() {
			if edit.key == test.key {
				delta, _ := edit.delta().Float64()
				gain, jumps = gain+delta*test.direction(), jumps || !edit.Op.needsNumber()
			}
		}
		if jumps || test.direction() == 0 {
			b.perUnit = 0
		}
		if !slices.Contains(e.achieves[i], t) {
			continue
		}
		served := 0.0
		for _, goal := range e.goal {
			if slices.Contains(e.achieves[i], goal) {
				served++
			}
		}
		share := a.skill.price() / served
		if b.once = min(b.once, share); gain > 0 {
			b.perUnit = min(b.perUnit, share/gain)
		}
	}
	if math.IsInf(b.perUnit, 1) {
		b.perUnit = 0
	}
	return b
}

// estimate returns +Inf if the goal can't be reached from s.
func (e *estimator) estimate(s state) float64 {
	e.queue = e.queue[:0]
	for t := range e.tests {
		if e.cost[t] = math.Inf(1); e.holds(t, s) {
			e.cost[t] = 0
		}
	}
	for a := range e.actions {
		e.relax(a)
	}
	for i := 0; i < len(e.queue); i++ {
		for _, a := range e.neededBy[e.queue[i]] {
			e.relax(a)
		}
	}
	deepest, sum := 0.0, 0.0
	for i, t := range e.goal {
		if deepest = max(deepest, e.cost[t]); e.cost[t] > 0 {
			sum += max(e.bounds[i].once, e.bounds[i].perUnit*e.distance(t, s))
		}
	}
	e.work += len(e.tests)
	return max(deepest, sum)
}

func (e *estimator) relax(a int) {
	e.work++
	begin := 0.0
	for _, t := range e.needs[a] {
		if e.cost[t] > begin {
			begin = e.cost[t]
		}
	}
	end := begin + e.actions[a].skill.price()
	for _, t := range e.achieves[a] {
		if end < e.cost[t] {
			e.cost[t], e.queue = end, append(e.queue, t)
		}
	}
}

// distance is how far a number is from passing a test, a little under to allow for rounding.
func (e *estimator) distance(t int, s state) float64 {
	test := e.tests[t]
	number := func(v rawjson.Value) float64 {
		f, _ := strconv.ParseFloat(string(v), 64) // a missing key counts from 0
		return f
	}
	want, have := number(test.Value), number(e.keys[test.key].values[s[test.key]])
	return (want-have)*test.direction() - 1e-13*(math.Abs(want)+math.Abs(have))
}
