package planning

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// The oracle below shares no code with the planner: a world is three small integers.
type cells [3]int

const (
	missing = -99
	limit   = 4 // beyond ±limit a state is forbidden, which makes every world finite
)

type rule struct {
	key   int
	op    Op
	value int
}

func (r rule) condition() Condition {
	c := Condition{Key: fmt.Sprint("k", r.key), Op: r.op, Value: rawjson.Value(fmt.Sprint(r.value))}
	if r.op == Exists {
		c.Value = rawjson.Value(fmt.Sprint(r.value%2 == 0))
	}
	return c
}

func (s cells) passes(rules []rule) bool {
	return !slices.ContainsFunc(rules, func(r rule) bool {
		v, has := s[r.key], s[r.key] != missing
		return !map[Op]bool{
			Eq: v == r.value, Ne: v != r.value, Gt: v > r.value, Ge: v >= r.value,
			Lt: has && v < r.value, Le: has && v <= r.value, Exists: has == (r.value%2 == 0),
		}[r.op]
	})
}

type toy struct {
	needs, does []rule
	steps       []int
	price       float64
	banned      bool
}

type toyWorld struct {
	start cells
	goal  []rule
	bans  [][]rule
	toys  []toy
	book  *Book
}

func (w *toyWorld) use(i int, s cells) (_ cells, ok bool) {
	t := w.toys[i]
	if t.banned || !s.passes(t.needs) {
		return s, false
	}
	for _, step := range t.steps {
		s, ok = w.use(step, s)
		if !ok {
			return s, false
		}
	}
	for _, r := range t.does {
		base := s[r.key]
		if base == missing {
			base = 0
		}
		s[r.key] = map[Op]int{Set: r.value, Add: base + r.value, Sub: base - r.value, Delete: missing}[r.op]
	}
	return s, !slices.ContainsFunc(w.bans, s.passes)
}

func (w *toyWorld) cheapest() float64 {
	cost, best := map[cells]float64{w.start: 0}, math.Inf(1)
	for queue := []cells{w.start}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.passes(w.goal) {
			best = min(best, cost[s])
		}
		for i, t := range w.toys {
			next, ok := w.use(i, s)
			if old, seen := cost[next]; ok && (!seen || cost[s]+t.price < old-1e-12) {
				cost[next], queue = cost[s]+t.price, append(queue, next)
			}
		}
	}
	return best
}

func conditions(rules []rule) (list []Condition) {
	for _, r := range rules {
		list = append(list, r.condition())
	}
	return list
}

func newBook(world World, skills []*Skill, constraints []Constraint) *Book {
	b := &Book{World: world, Skills: skills, Constraints: constraints, byName: map[string]*Skill{}}
	for _, s := range skills {
		b.byName[s.Name] = s
	}
	return b
}

func randomWorld(r *rand.Rand) *toyWorld {
	rules := func(n int, ops ...Op) (list []rule) {
		for range n {
			list = append(list, rule{r.IntN(3), ops[r.IntN(len(ops))], r.IntN(6) - 2})
		}
		return list
	}
	tests := func(n int) []rule { return rules(n, Eq, Ne, Gt, Ge, Lt, Le, Exists) }
	w := &toyWorld{goal: append(tests(r.IntN(2)), rule{r.IntN(3), Ge, 2 + r.IntN(3)}), book: &Book{World: World{State: rawjson.Empty}}}
	for k := range w.start {
		w.start[k] = missing
		if r.IntN(4) > 0 {
			w.start[k] = r.IntN(3)
			w.book.World.State = w.book.World.State.With(fmt.Sprint("k", k), rawjson.Value(fmt.Sprint(w.start[k])))
		}
		w.bans = append(w.bans, []rule{{k, Gt, limit}}, []rule{{k, Lt, -limit}})
	}
	for range r.IntN(3) {
		w.bans = append(w.bans, rules(1+r.IntN(2), Eq, Eq, Gt, Lt))
	}
	for _, ban := range w.bans {
		w.book.Constraints = append(w.book.Constraints, Constraint{Kind: Forbidden, State: conditions(ban)})
	}
	for i := range 6 + r.IntN(10) {
		s := &Skill{Name: fmt.Sprint(i), Cost: []float64{0.01, 0.25, 0.7, 1, 3.5}[r.IntN(5)], Successes: r.IntN(3), Failures: r.IntN(3)}
		t := toy{needs: tests(r.IntN(2)), banned: r.IntN(10) == 0, price: s.Cost * float64(s.Successes+s.Failures+1) / float64(s.Successes+1)}
		if i > 2 && r.IntN(5) == 0 {
			t.steps = []int{r.IntN(i), r.IntN(i)}
			s.Steps = []string{fmt.Sprint(t.steps[0]), fmt.Sprint(t.steps[1])}
		} else {
			t.does = rules(1+r.IntN(2), Add, Add, Add, Sub, Sub, Set, Delete)
		}
		for _, c := range conditions(t.does) {
			s.Effect = append(s.Effect, Effect(c))
		}
		s.Precondition = conditions(t.needs)
		if t.banned {
			w.book.Constraints = append(w.book.Constraints, Constraint{Kind: Forbidden, Skill: s.Name})
		}
		w.toys, w.book.Skills = append(w.toys, t), append(w.book.Skills, s)
	}
	w.book = newBook(w.book.World, w.book.Skills, w.book.Constraints)
	return w
}

func TestPlansAreAsCheapAsAnExhaustiveSearchAndNeverForbidden(t *testing.T) {
	long, impossible := 0, 0
	for seed := range uint64(1000) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 9)))
		plan, err := w.book.Plan(t.Context(), conditions(w.goal))
		want := w.cheapest()
		if math.IsInf(want, 1) && err == nil && plan.Verdict == Impossible && len(plan.Unmet) > 0 {
			impossible++
			continue
		}
		if err != nil || plan.Verdict != Found || math.Abs(plan.Cost-want) > 1e-9 {
			t.Fatalf("seed %d: %+v, %v; the cheapest costs %v", seed, plan, err, want)
		}
		var ok bool
		s, paid := w.start, 0.0
		for _, step := range plan.Steps {
			i := slices.IndexFunc(w.book.Skills, func(s *Skill) bool { return s.Name == step.Skill })
			s, ok = w.use(i, s)
			if !ok {
				t.Fatalf("seed %d: %+v takes a step that is not allowed", seed, plan)
			}
			paid += w.toys[i].price
		}
		if !s.passes(w.goal) || math.Abs(paid-want) > 1e-9 {
			t.Fatalf("seed %d: %+v ends at %v for %v", seed, plan, s, paid)
		}
		if len(plan.Steps) > 2 {
			long++
		}
	}
	if long < 50 || impossible < 50 {
		t.Errorf("the worlds prove little: %d long plans, %d impossible goals", long, impossible)
	}
}

func TestGivingUpIsToldFromThereBeingNoPlan(t *testing.T) {
	b := newBook(World{State: `{"n":0}`}, []*Skill{{Name: "two", Cost: 1, Effect: []Effect{{"n", Add, "2"}}}}, nil)
	if plan, err := b.Plan(t.Context(), []Condition{{"n", Eq, "7"}}); err != nil || plan.Verdict != GaveUp || plan.Unmet != nil {
		t.Errorf("an endless search: %+v, %v", plan, err)
	}
	plan, err := b.Plan(t.Context(), []Condition{{"n", Ge, "8"}, {"n", Lt, "-1"}})
	if err != nil || plan.Verdict != Impossible || list(plan.Unmet) != "n lt -1" {
		t.Errorf("a goal that no skill serves: %+v, %v", plan, err)
	}
	if _, err := b.Plan(t.Context(), []Condition{{"n", Eq, `"8"`}}); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a number compared with text: %v", err)
	}
}

func TestArithmeticIsExact(t *testing.T) {
	for _, c := range [][3]rawjson.Value{{"0.1", "0.2", "0.3"}, {"9007199254740992", "1", "9007199254740993"}, {"", "1.5e1", "15"}} {
		if got := (Effect{"k", Add, c[1]}).after(c[0]); got != c[2] {
			t.Errorf("%s + %s = %s", c[0], c[1], got)
		}
	}
}

// Each world has 200 skills that all bear on the goal, and a cheapest plan of 12 steps.
func BenchmarkPlan(b *testing.B) {
	flag := func(name string, i int) Condition { return Condition{fmt.Sprint(name, i), Eq, "true"} }
	raise := func(c Condition) []Effect { return []Effect{{c.Key, Set, "true"}} }
	worlds := map[string]func(i int, s *Skill) []Condition{
		"chain with detours": func(i int, s *Skill) []Condition {
			s.Effect = raise(flag("stage", i%12))
			if i%12 > 0 {
				s.Precondition = []Condition{flag("stage", i%12-1)}
			}
			if i >= 106 {
				s.Precondition, s.Effect = nil, raise(flag("tool", i))
			} else if i >= 12 {
				s.Precondition = append(s.Precondition, flag("tool", i+94))
			}
			return []Condition{flag("stage", 11)}
		},
		"independent goals": func(i int, s *Skill) (goal []Condition) {
			s.Effect = raise(flag("done", i%12))
			for g := range 12 {
				goal = append(goal, flag("done", g))
			}
			return goal
		},
		"counter": func(i int, s *Skill) []Condition {
			s.Effect = []Effect{{"n", Add, rawjson.Value(fmt.Sprint(100 - i%100))}}
			return []Condition{{"n", Ge, "1200"}}
		},
	}
	for name, define := range worlds {
		b.Run(name, func(b *testing.B) {
			var skills []*Skill
			var goal []Condition
			for i := range 200 {
				s := &Skill{Name: fmt.Sprint(i), Cost: 1 + float64(i/12)/10}
				goal = define(i, s)
				skills = append(skills, s)
			}
			book := newBook(World{State: `{"n":0}`}, skills, nil)
			for b.Loop() {
				if plan, err := book.Plan(b.Context(), goal); err != nil || len(plan.Steps) != 12 {
					b.Fatalf("%+v, %v", plan, err)
				}
			}
		})
	}
}
