package planning

import (
	"fmt"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Outcome is what a skill would do in some state.
type Outcome struct {
	State rawjson.Object
	Gates []Constraint // those that it would have to pass
	parts []*Skill
}

// Try works out a skill's outcome, and refuses what a precondition or a
// constraint does not allow. Each step of a compound skill is held to both.
func (b *Book) Try(name string, state rawjson.Object) (o Outcome, err error) {
	s, err := b.skill(name)
	if err != nil {
		return o, err
	}
	if o.parts, err = b.expand(s); err != nil {
		return o, err
	}
	met := b.onSkills(o.parts)
	if err := refuseForbidden(name, met); err != nil {
		return o, err
	}
	o.State = state
	for _, part := range o.parts {
		before := o.State
		if o.State, err = part.act(before); err != nil {
			return o, err
		}
		for _, k := range b.Constraints {
			// Text where a constraint expects a number would slip past it.
			for _, c := range k.State {
				if have := o.State.Get(c.Key); clashes(c.Op, c.Value, have) {
					return o, clashError(c, have)
				}
			}
			// A gate guards the way in; to stay in a forbidden state is forbidden too.
			if len(part.Steps) == 0 && k.covers(o.State) && (k.Kind == Forbidden || !k.covers(before)) {
				met = append(met, k)
			}
		}
	}
	o.Gates = met
	return o, refuseForbidden(name, met)
}

func refuseForbidden(name string, met []Constraint) error {
	if i := slices.IndexFunc(met, func(k Constraint) bool { return k.Kind != Gate }); i >= 0 {
		return fault.New(fault.Conflict, "%s is not allowed: %s. Use plan to find another way; only the user can lift a constraint", fault.Quote(name), met[i])
	}
	return nil
}

func (s *Skill) act(state rawjson.Object) (rawjson.Object, error) {
	failed, err := unmet(s.Precondition, state)
	if err != nil {
		return state, err
	}
	if len(failed) > 0 {
		return state, fault.New(fault.Conflict, "the precondition of %s does not hold: it needs %s. Use plan to get there", fault.Quote(s.Name), list(failed))
	}
	for _, e := range s.Effect {
		have := state.Get(e.Key)
		if clashes(e.Op, e.Value, have) {
			return state, clashError(Condition(e), have)
		}
		state = state.With(e.Key, e.after(have))
	}
	return state, nil
}

// Step is one action that was applied.
type Step struct {
	Episode int            `json:"episode"`
	Number  int            `json:"step"` // from 1
	Skill   string         `json:"skill"`
	Before  rawjson.Object `json:"before"`
	After   rawjson.Object `json:"after"`
	Success *bool          `json:"success,omitempty"` // nil until a result is reported
}

func (s Step) save(c *memory.Change) error {
	return save(c, stepType, fmt.Sprintf("%d.%d", s.Episode, s.Number), s)
}

// Take makes an outcome of Try the state of the world, as the episode's next step.
func (b *Book) Take(c *memory.Change, o Outcome) (Step, error) {
	before := b.World.State
	b.World.State, b.World.Steps = o.State, b.World.Steps+1
	if err := b.saveWorld(c); err != nil {
		return Step{}, err
	}
	step := Step{Episode: b.World.Episode, Number: b.World.Steps, Skill: o.parts[0].Name, Before: before, After: o.State}
	return step, step.save(c)
}

// episode returns the steps of one episode, in order.
func episode(s *memory.State, number int) (steps []Step, err error) {
	for err == nil {
		n := s.Graph.Node(fmt.Sprintf("%s:%d.%d", stepType, number, len(steps)+1))
		if n == nil {
			break
		}
		steps = append(steps, Step{})
		err = decode(n, &steps[len(steps)-1])
	}
	return steps, err
}
