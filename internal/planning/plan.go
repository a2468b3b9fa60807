package planning

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// Verdict is how a search ended.
type Verdict string

// The verdicts.
const (
	Found      Verdict = "found"
	Impossible Verdict = "impossible" // proven: no plan exists
	GaveUp     Verdict = "gave_up"    // the bound on work was reached first
)

// Plan is the outcome of a search.
type Plan struct {
	Verdict Verdict
	Steps   []PlannedStep
	Cost    float64
	State   rawjson.Object // after the last step
	// Unmet are the goal's conditions that can't be met; all of them, if each can but not together.
	Unmet []Condition
}

// PlannedStep is one skill of a plan.
type PlannedStep struct {
	Skill         string  `json:"skill"`
	Cost          float64 `json:"cost"`
	NeedsApproval bool    `json:"needs_approval,omitempty"`
}

// Bounds that keep a search to about a second and some tens of megabytes.
const (
	maxStates = 200_000
	maxWork   = 60_000_000
)

// Plan finds the cheapest sequence of allowed skills from the world's state to the goal, by A*.
func (b *Book) Plan(ctx context.Context, goal []Condition) (Plan, error) {
	if len(goal) == 0 {
		return Plan{}, fault.Invalid("goal is empty. List the conditions that should hold at the end")
	}
	if err := checkRules("goal", goal); err != nil {
		return Plan{}, err
	}
	p, err := b.problem(goal)
	if err != nil {
		return Plan{}, err
	}
	s := &search{estimator: newEstimator(p), best: map[string]float64{}, everMet: make([]bool, len(p.tests))}
	end, verdict := s.run(ctx)
	if verdict != Found {
		return Plan{Verdict: verdict, Unmet: s.unmet(verdict)}, ctx.Err()
	}
	var path []*Skill
	for v := end; v.from != nil; v = v.from {
		path = append(path, v.by)
	}
	// Each step goes through the same checks as when it is applied.
	plan := Plan{Verdict: Found, Cost: end.cost, State: b.World.State}
	for _, skill := range slices.Backward(path) {
		outcome, err := b.Try(skill.Name, plan.State)
		if err != nil {
			return Plan{}, err
		}
		plan.State = outcome.State
		plan.Steps = append(plan.Steps, PlannedStep{skill.Name, skill.expectedCost(), len(outcome.Gates) > 0})
	}
	return plan, nil
}

// visit is a state with the way by which it was reached.
type visit struct {
	state string
	cost  float64
	rank  float64 // cost plus estimate
	from  *visit
	by    *Skill
}

// frontier is a heap with the lowest rank first. Of equal ranks, the highest cost comes first: it is nearest the goal.
type frontier []*visit

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(v any)   { *f = append(*f, v.(*visit)) }

func (f frontier) Less(i, j int) bool {
	return f[i].rank < f[j].rank || (f[i].rank == f[j].rank && f[i].cost > f[j].cost)
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

type search struct {
	*estimator
	open    frontier
	best    map[string]float64 // by packed state: the lowest cost of reaching it
	everMet []bool             // by test
}

func (s *search) run(ctx context.Context) (*visit, Verdict) {
	if !s.allHold(s.goal, s.start) && s.goalIsForbidden() {
		return nil, Impossible
	}
	s.push(s.start, &visit{})
	now, next := slices.Clone(s.start), slices.Clone(s.start)
	for len(s.open) > 0 {
		v := heap.Pop(&s.open).(*visit)
		if v.cost > s.best[v.state] {
			continue
		}
		now.unpack(v.state)
		if s.allHold(s.goal, now) {
			return v, Found
		}
		for i := range s.actions {
			if len(s.best) > maxStates || s.work > maxWork {
				return nil, GaveUp
			}
			if a := &s.actions[i]; s.apply(a, now, next) {
				s.push(next, &visit{cost: v.cost + a.skill.expectedCost(), from: v, by: a.skill})
			}
		}
		s.work += len(s.actions)
		if ctx.Err() != nil {
			return nil, GaveUp
		}
	}
	return nil, Impossible
}

// push adds a visit to the frontier, unless its state was reached as cheaply before or is a dead end.
func (s *search) push(reached state, v *visit) {
	s.work += len(reached) + 20
	v.state = reached.pack()
	if known, ok := s.best[v.state]; ok && known <= v.cost*(1+1e-12) {
		return
	}
	s.best[v.state] = v.cost
	left := s.estimate(reached)
	for _, t := range s.goal {
		// A dead end is not explored, so a condition that might be met beyond it counts as met.
		s.everMet[t] = s.everMet[t] || s.cost[t] == 0 || (math.IsInf(left, 1) && !math.IsInf(s.cost[t], 1))
	}
	if !math.IsInf(left, 1) {
		v.rank = roundRank(v.cost + left)
		heap.Push(&s.open, v)
	}
}

// roundRank drops the last bits, in which sums of the same costs may differ.
func roundRank(f float64) float64 {
	const noise = 1<<12 - 1
	return math.Float64frombits((math.Float64bits(f) + noise/2) &^ noise)
}

// goalIsForbidden reports whether the goal includes every condition of a ban. The
// search could not prove such a goal impossible, since numbers give endless states.
func (s *search) goalIsForbidden() bool {
	return slices.ContainsFunc(s.forbidden, func(ban []int) bool {
		return !slices.ContainsFunc(ban, func(t int) bool { return !slices.Contains(s.goal, t) })
	})
}

func (s *search) unmet(verdict Verdict) (conditions []Condition) {
	eachWasMet := !slices.ContainsFunc(s.goal, func(t int) bool { return !s.everMet[t] })
	for _, t := range s.goal {
		if verdict == Impossible && (eachWasMet || !s.everMet[t]) {
			conditions = append(conditions, s.tests[t].Condition)
		}
	}
	return conditions
}
