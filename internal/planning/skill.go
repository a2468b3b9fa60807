// Package planning is procedural memory: the state of a world, skills that change
// it, constraints on both, and a planner. All of it is stored as nodes.
package planning

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// Skill is something that an agent can do. A compound one has Steps in place of effects.
type Skill struct {
	Name         string      `json:"name"`
	Description  string      `json:"description,omitempty"`
	Precondition []Condition `json:"precondition"`
	Effect       []Effect    `json:"effect"`
	Steps        []string    `json:"steps,omitempty"`
	Cost         float64     `json:"cost"`
	Successes    int         `json:"successes"`
	Failures     int         `json:"failures"`
}

// SuccessRate is smoothed by one imagined success, so that an untried skill
// costs just its cost and no skill becomes impossible.
func (s *Skill) SuccessRate() float64 {
	return float64(s.Successes+1) / float64(s.Successes+s.Failures+1)
}

func (s *Skill) price() float64 { return s.Cost / s.SuccessRate() }

// joiner is what the name of a proposed compound skill has between its steps.
const joiner = "+"

// Register stores a skill, over any of its name. Its record of results and
// the constraints on it stay. A zero cost means the usual one.
func (b *Book) Register(c *memory.Change, s *Skill) error {
	const longestName = 400
	if s.Name = strings.TrimSpace(s.Name); s.Name == "" || len(s.Name) > longestName {
		return fault.Invalid("name must have 1 to %d bytes", longestName)
	}
	// A proposal keeps its steps, and so their constraints, even if they are left out.
	if parts := strings.Split(s.Name, joiner); len(s.Steps) == 0 && len(parts) > 1 &&
		!slices.ContainsFunc(parts, func(name string) bool { return b.lookUp(name) == nil }) {
		s.Steps = parts
	}
	old := b.lookUp(s.Name)
	if old != nil {
		s.Successes, s.Failures = old.Successes, old.Failures
	}
	if len(s.Steps) == 0 && s.Effect == nil {
		return fault.Invalid("effect is required: list what the skill changes, or give steps")
	}
	if err := cmp.Or(checkRules("precondition", s.Precondition), checkRules("effect", s.Effect)); err != nil {
		return err
	}
	b.byName[s.Name] = s
	parts, err := b.expand(s)
	if err != nil {
		return err
	}
	usual := 1.0
	if len(s.Steps) > 0 {
		if len(s.Effect) > 0 {
			c.Warn("effect was not stored: a compound skill has the effects of its steps")
		}
		s.Effect, usual = nil, 0
		for _, name := range s.Steps {
			usual += b.lookUp(name).Cost
		}
	}
	s.Cost = cmp.Or(s.Cost, usual)
	s.Precondition, s.Effect = append([]Condition{}, s.Precondition...), append([]Effect{}, s.Effect...)
	for _, k := range b.onSkills(parts) {
		c.Warn("a constraint applies: %s", k)
	}
	return save(c, skillType, s.Name, s)
}

// expand returns a skill followed by all the skills within it, in the order in
// which they act. Compound ones take part with their preconditions alone.
func (b *Book) expand(s *Skill) ([]*Skill, error) {
	const most = 200 // also what ends a cycle
	var parts []*Skill
	for todo := []*Skill{s}; len(todo) > 0; {
		next := todo[len(todo)-1]
		if parts, todo = append(parts, next), todo[:len(todo)-1]; len(parts)+len(next.Steps) > most {
			return nil, fault.Invalid("skill %s holds itself, or more than %d steps. Shorten its steps", fault.Quote(s.Name), most)
		}
		for _, name := range slices.Backward(next.Steps) {
			step, err := b.skill(name)
			if err != nil {
				return nil, fmt.Errorf("the steps of %s: %w", fault.Quote(next.Name), err)
			}
			todo = append(todo, step)
		}
	}
	return parts, nil
}

// Report records how using a skill went, in its rate and in the episode.
func (b *Book) Report(c *memory.Change, name string, success bool) (*Skill, error) {
	s, err := b.skill(name)
	if err != nil {
		return nil, err
	}
	if success {
		s.Successes++
	} else {
		s.Failures++
	}
	steps, err := episode(c.Base(), b.World.Episode)
	if err != nil {
		return nil, err
	}
	for _, step := range slices.Backward(steps) {
		if step.Skill == name && step.Success == nil {
			step.Success = &success
			err = step.save(c)
			break
		}
	}
	return s, cmp.Or(err, save(c, skillType, s.Name, s))
}
