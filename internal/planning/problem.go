package planning

import (
	"encoding/binary"
	"slices"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// problem is a book and a goal, reduced to what can affect the goal. For speed,
// keys, values and conditions are numbered: each int below is an index in tests.
type problem struct {
	keys      []*key
	keyIndex  map[string]int
	tests     []*test
	testIndex map[Condition]int
	actions   []action
	goal      []int
	forbidden [][]int
	start     state
}

// state holds, for each key, the number of its value.
type state []uint32

func (s state) pack() string {
	packed := make([]byte, 0, len(s))
	for _, v := range s {
		packed = binary.AppendUvarint(packed, uint64(v))
	}
	return string(packed)
}

func (s state) unpack(packed string) {
	rest := []byte(packed)
	for i := range s {
		v, size := binary.Uvarint(rest)
		s[i], rest = uint32(v), rest[size:]
	}
}

// key numbers the values that one key of the world has been seen to take.
type key struct {
	values  []rawjson.Value
	numbers map[rawjson.Value]uint32
}

func (k *key) number(v rawjson.Value) uint32 {
	canonical := rawjson.Canonical(v)
	n, ok := k.numbers[canonical]
	if !ok {
		n = uint32(len(k.values))
		k.values = append(k.values, v)
		k.numbers[canonical] = n
	}
	return n
}

// test is a condition, with a cache of its result for each value of its key.
type test struct {
	Condition
	key     int
	verdict []bool
}

// edit is an effect, with a cache of its result for each value of its key.
type edit struct {
	Effect
	key    int
	result map[uint32]uint32
}

// action is a skill. It has one move, or a compound one has several.
type action struct {
	skill *Skill
	moves []move
	edits []*edit // of all moves
}

type move struct {
	needs []int
	edits []*edit
	acts  bool // false for a compound skill's own precondition
}

func (b *Book) problem(goal []Condition) (*problem, error) {
	p := &problem{keyIndex: map[string]int{}, testIndex: map[Condition]int{}}
	p.goal = p.addTests(goal)
	for _, k := range b.Constraints {
		if k.Skill == "" && k.Kind != Gate {
			p.forbidden = append(p.forbidden, p.addTests(k.State))
		}
	}
	usable := b.relevant(p)
	for _, parts := range usable {
		a := action{skill: parts[0]}
		for _, part := range parts {
			m := move{needs: p.addTests(part.Precondition), acts: len(part.Steps) == 0}
			for _, e := range part.Effect {
				if k, matters := p.keyIndex[e.Key]; matters {
					m.edits = append(m.edits, &edit{e, k, map[uint32]uint32{}})
				}
			}
			a.moves = append(a.moves, m)
			a.edits = append(a.edits, m.edits...)
		}
		p.actions = append(p.actions, a)
	}
	p.start = make(state, len(p.keys))
	for name, k := range p.keyIndex {
		p.start[k] = p.keys[k].number(b.World.State.Get(name))
	}
	return p, checkKinds(b.World.State, p.tests, usable)
}

// relevant returns the expanded skills that are allowed and change a key that
// the goal or a ban depends on, directly or through other such skills.
func (b *Book) relevant(p *problem) (usable [][]*Skill) {
	all := make([][]*Skill, len(b.Skills))
	writers := map[string][]int{} // by key: the skills that change it
	for i, s := range b.Skills {
		parts, err := b.expand(s)
		if err != nil || refuseForbidden(s.Name, b.constraintsOn(parts)) != nil {
			continue
		}
		all[i] = parts
		for _, e := range effectsOf(parts) {
			writers[e.Key] = append(writers[e.Key], i)
		}
	}
	for t := 0; t < len(p.tests); t++ { // grows as preconditions are added
		for _, i := range writers[p.tests[t].Key] {
			if parts := all[i]; parts != nil {
				usable = append(usable, parts)
				all[i] = nil // so that it is added only once
				for _, part := range parts {
					p.addTests(part.Precondition)
				}
			}
		}
	}
	return usable
}

func (p *problem) addTests(conditions []Condition) (numbers []int) {
	for _, c := range conditions {
		if _, ok := p.keyIndex[c.Key]; !ok {
			p.keyIndex[c.Key] = len(p.keys)
			p.keys = append(p.keys, &key{numbers: map[rawjson.Value]uint32{}})
		}
		if _, ok := p.testIndex[c]; !ok {
			p.testIndex[c] = len(p.tests)
			p.tests = append(p.tests, &test{Condition: c, key: p.keyIndex[c.Key]})
		}
		if n := p.testIndex[c]; !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// checkKinds refuses a problem in which some order of steps would compare a number with text.
func checkKinds(start rawjson.Object, tests []*test, usable [][]*Skill) error {
	samples := map[string][]rawjson.Value{} // by key, one value of each kind that it may hold
	note := func(key string, v rawjson.Value) {
		if !slices.ContainsFunc(samples[key], func(have rawjson.Value) bool { return have.Kind() == v.Kind() }) {
			samples[key] = append(samples[key], v)
		}
	}
	for key, v := range start.All() {
		note(key, v)
	}
	rules := lists.Map(tests, func(t *test) Condition { return t.Condition })
	for _, e := range effectsOf(slices.Concat(usable...)) {
		rules = append(rules, Condition(e))
		if e.Op != Delete {
			note(e.Key, e.Value)
		}
	}
	for _, rule := range rules {
		for _, have := range samples[rule.Key] {
			if err := rule.checkKind(have); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *problem) holds(number int, s state) bool {
	t := p.tests[number]
	for values := p.keys[t.key].values; int(s[t.key]) >= len(t.verdict); {
		t.verdict = append(t.verdict, t.holdsFor(values[len(t.verdict)]))
	}
	return t.verdict[s[t.key]]
}

func (p *problem) allHold(tests []int, s state) bool {
	for _, t := range tests {
		if !p.holds(t, s) {
			return false
		}
	}
	return true
}

// apply writes the state after an action into next, and reports whether the action is allowed.
func (p *problem) apply(a *action, s, next state) bool {
	if !p.allHold(a.moves[0].needs, s) {
		return false
	}
	copy(next, s)
	for _, m := range a.moves {
		if !p.allHold(m.needs, next) {
			return false
		}
		for _, e := range m.edits {
			result, known := e.result[next[e.key]]
			if !known {
				k := p.keys[e.key]
				result = k.number(e.after(k.values[next[e.key]]))
				e.result[next[e.key]] = result
			}
			next[e.key] = result
		}
		if m.acts && slices.ContainsFunc(p.forbidden, func(tests []int) bool { return p.allHold(tests, next) }) {
			return false
		}
	}
	return true
}
