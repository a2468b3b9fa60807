package planning

import (
	"math"
	"slices"
	"strconv"
)

// estimator is the heuristic of A*. Its cost to the goal is never too high, so the
// search can skip states and still find the cheapest plan. It solves a relaxed
// problem, in which a condition that was once met stays met.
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

// goalBound is the least that one condition of the goal adds to any plan. An action
// that serves several conditions has its cost split among them, so bounds may be summed.
type goalBound struct {
	once    float64 // the cheapest action that can meet the condition
	perUnit float64 // the cheapest cost of moving a number by 1, if only add and sub change it
}

func newEstimator(p *problem) *estimator {
	e := &estimator{problem: p, neededBy: make([][]int, len(p.tests)), cost: make([]float64, len(p.tests))}
	onKey := make([][]int, len(p.keys))  // by key: the tests of it
	mayLack := make([]bool, len(p.keys)) // by key: whether it can ever be missing
	for t, test := range p.tests {
		onKey[test.key] = append(onKey[test.key], t)
		mayLack[test.key] = p.keys[test.key].values[p.start[test.key]] == ""
	}
	for _, a := range p.actions {
		for _, edit := range a.edits {
			mayLack[edit.key] = mayLack[edit.key] || edit.Op == Delete
		}
	}
	for i, a := range p.actions {
		var achieves, needs []int
		for _, edit := range a.edits {
			for _, t := range onKey[edit.key] {
				if mayAchieve(edit.Effect, p.tests[t].Condition, mayLack[edit.key]) && !slices.Contains(achieves, t) {
					achieves = append(achieves, t)
				}
			}
		}
		// Later preconditions do not count, since the action's own first step may meet them.
		first := slices.IndexFunc(a.moves, func(m move) bool { return m.acts })
		for _, m := range a.moves[:first+1] {
			needs = append(needs, m.needs...)
		}
		for _, t := range needs {
			e.neededBy[t] = append(e.neededBy[t], i)
		}
		e.achieves = append(e.achieves, achieves)
		e.needs = append(e.needs, needs)
	}
	for _, t := range p.goal {
		e.bounds = append(e.bounds, e.bound(t))
	}
	return e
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
	// If the key is missing, even "sub 1" makes "gt -5" true, since the key then exists.
	return c.direction() == 0 || c.direction()*float64(e.delta().Sign()) > 0 || (mayLack && c.holdsFor(e.after("")))
}

func (e *estimator) bound(t int) goalBound {
	b := goalBound{math.Inf(1), math.Inf(1)}
	test := e.tests[t]
	for i, a := range e.actions {
		gain := 0.0 // how far the action moves the number towards the threshold
		for _, edit := range a.edits {
			if edit.key == test.key {
				delta, _ := edit.delta().Float64()
				gain += delta * test.direction()
				if !edit.Op.needsNumber() { // set and delete cover any distance at once
					b.perUnit = 0
				}
			}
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
		share := a.skill.expectedCost() / served
		b.once = min(b.once, share)
		if gain > 0 {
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
		e.cost[t] = math.Inf(1)
		if e.holds(t, s) {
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
		deepest = max(deepest, e.cost[t])
		if e.cost[t] > 0 {
			sum += max(e.bounds[i].once, e.bounds[i].perUnit*e.distance(t, s))
		}
	}
	e.work += len(e.tests)
	return max(deepest, sum)
}

// relax lowers the cost of the tests that an action achieves, and queues those that got cheaper.
func (e *estimator) relax(a int) {
	e.work++
	begin := 0.0
	for _, t := range e.needs[a] {
		if e.cost[t] > begin {
			begin = e.cost[t]
		}
	}
	end := begin + e.actions[a].skill.expectedCost()
	for _, t := range e.achieves[a] {
		if end < e.cost[t] {
			e.cost[t] = end
			e.queue = append(e.queue, t)
		}
	}
}

// distance is how far a number is from passing a test, reduced a little to allow for rounding.
func (e *estimator) distance(t int, s state) float64 {
	test := e.tests[t]
	want, _ := strconv.ParseFloat(string(test.Value), 64)
	have, _ := strconv.ParseFloat(string(e.keys[test.key].values[s[test.key]]), 64) // a missing key gives 0
	return (want-have)*test.direction() - 1e-13*(math.Abs(want)+math.Abs(have))
}
