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
	parts []*Skill     // from Book.expand
}

// Try works out a skill's outcome, and refuses what a precondition or a
// constraint does not allow. Both apply to each step of a compound skill.
func (b *Book) Try(name string, state rawjson.Object) (Outcome, error) {
	s, err := b.skill(name)
	if err != nil {
		return Outcome{}, err
	}
	parts, err := b.expand(s)
	if err != nil {
		return Outcome{}, err
	}
	met := b.constraintsOn(parts)
	if err := refuseForbidden(name, met); err != nil {
		return Outcome{}, err
	}
	for _, part := range parts {
		after, err := part.apply(state)
		if err != nil {
			return Outcome{}, err
		}
		for _, k := range b.Constraints {
			// Text where a constraint expects a number would otherwise escape the constraint.
			if _, err := unmet(k.State, after); err != nil {
				return Outcome{}, err
			}
			// A gate applies only on entering its state. A ban also applies to staying in it.
			if len(part.Steps) == 0 && k.covers(after) && (k.Kind == Forbidden || !k.covers(state)) {
				met = append(met, k)
			}
		}
		state = after
	}
	return Outcome{State: state, Gates: met, parts: parts}, refuseForbidden(name, met)
}

func refuseForbidden(name string, met []Constraint) error {
	if i := slices.IndexFunc(met, func(k Constraint) bool { return k.Kind != Gate }); i >= 0 {
		return fault.New(fault.Conflict, "%s is not allowed: %s. Use plan to find another way; only the user can lift a constraint", fault.Quote(name), met[i])
	}
	return nil
}

// apply checks the skill's precondition, and returns the state after its effects.
func (s *Skill) apply(state rawjson.Object) (rawjson.Object, error) {
	failed, err := unmet(s.Precondition, state)
	if err != nil {
		return state, err
	}
	if len(failed) > 0 {
		return state, fault.New(fault.Conflict, "the precondition of %s does not hold: it needs %s. Use plan to get there", fault.Quote(s.Name), list(failed))
	}
	for _, e := range s.Effect {
		have := state.Get(e.Key)
		if err := Condition(e).checkKind(have); err != nil {
			return state, err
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

func (s Step) failed() bool { return s.Success != nil && !*s.Success }

func (s Step) save(c *memory.Change) error {
	return save(c, stepType, fmt.Sprintf("%d.%d", s.Episode, s.Number), s)
}

// Take makes an outcome of Try the state of the world, as the episode's next step.
func (b *Book) Take(c *memory.Change, o Outcome) (Step, error) {
	before := b.World.State
	b.World.State = o.State
	b.World.Steps++
	if err := b.saveWorld(c); err != nil {
		return Step{}, err
	}
	step := Step{Episode: b.World.Episode, Number: b.World.Steps, Skill: o.parts[0].Name, Before: before, After: o.State}
	return step, step.save(c)
}

// loadEpisode returns the steps of one episode, in order.
func loadEpisode(s *memory.State, number int) (steps []Step, err error) {
	for {
		n := s.Graph.Node(fmt.Sprintf("%s:%d.%d", stepType, number, len(steps)+1))
		if n == nil {
			return steps, nil
		}
		var step Step
		if err := decode(n, &step); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
}
