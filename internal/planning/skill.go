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

// expectedCost allows for the attempts that fail.
func (s *Skill) expectedCost() float64 { return s.Cost / s.SuccessRate() }

// joiner is what the name of a proposed compound skill has between its steps.
const joiner = "+"

// Register stores a skill, in place of any with its name. Its successes, failures
// and constraints stay. A zero cost means 1, or the total of its steps.
func (b *Book) Register(c *memory.Change, s *Skill) error {
	const longestName = 400
	s.Name = strings.TrimSpace(s.Name)
	if s.Name == "" || len(s.Name) > longestName {
		return fault.Invalid("name must have 1 to %d bytes", longestName)
	}
	// A name such as "a+b" implies its steps, so leaving them out does not escape their constraints.
	names := strings.Split(s.Name, joiner)
	isUnknown := func(name string) bool { return b.byName[name] == nil }
	if len(s.Steps) == 0 && len(names) > 1 && !slices.ContainsFunc(names, isUnknown) {
		s.Steps = names
	}
	if old := b.byName[s.Name]; old != nil {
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
	defaultCost := 1.0
	if len(s.Steps) > 0 {
		if len(s.Effect) > 0 {
			c.Warn("effect was not stored: a compound skill has the effects of its steps")
		}
		s.Effect = nil
		defaultCost = b.totalCost(s.Steps)
	}
	s.Cost = cmp.Or(s.Cost, defaultCost)
	s.Precondition = append([]Condition{}, s.Precondition...) // an empty list, not null, in JSON
	s.Effect = append([]Effect{}, s.Effect...)
	for _, k := range b.constraintsOn(parts) {
		c.Warn("a constraint applies: %s", k)
	}
	return save(c, skillType, s.Name, s)
}

func (b *Book) totalCost(names []string) (total float64) {
	for _, name := range names {
		total += b.byName[name].Cost
	}
	return total
}

func effectsOf(parts []*Skill) []Effect {
	effects := []Effect{}
	for _, part := range parts {
		effects = append(effects, part.Effect...)
	}
	return effects
}

// expand returns a skill followed by all the skills within it, in the order in
// which they act. Compound ones take part with their preconditions alone.
func (b *Book) expand(s *Skill) ([]*Skill, error) {
	const most = 200 // also what ends a cycle
	var parts []*Skill
	for todo := []*Skill{s}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		parts = append(parts, next)
		if len(parts)+len(next.Steps) > most {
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
	steps, err := loadEpisode(c.Base(), b.World.Episode)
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
