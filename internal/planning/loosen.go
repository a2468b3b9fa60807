package planning

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// Loosened returns the constraints that a change would lift or weaken, by
// whatever means it was made. A compound skill that loses a constrained step counts too.
func Loosened(c *memory.Change) (loosened []Constraint, err error) {
	for _, p := range c.Delta().Nodes {
		var found []Constraint
		switch {
		case p.Before == nil:
		case p.Before.Type == constraintType:
			found, err = weakened(p)
		case p.Before.Type == skillType && p.After != nil:
			found, err = lostSteps(c, p)
		}
		if err != nil {
			return nil, err
		}
		loosened = append(loosened, found...)
	}
	return loosened, nil
}

func weakened(p graph.Pair[graph.Node]) ([]Constraint, error) {
	before, after := Constraint{}, Constraint{Kind: None}
	err := decode(p.Before, &before)
	if err == nil && p.After != nil {
		err = decode(p.After, &after)
	}
	if err != nil || (!after.Kind.looserThan(before.Kind) && after.name() == before.name()) {
		return nil, err
	}
	return []Constraint{before}, nil
}

// lostSteps returns the constraints that applied to a compound skill through steps that it no longer has.
func lostSteps(c *memory.Change, p graph.Pair[graph.Node]) ([]Constraint, error) {
	var before, after Skill
	if err := decode(p.Before, &before); err != nil || len(before.Steps) == 0 {
		return nil, err
	}
	b, err := Open(c.Base())
	if err := cmp.Or(err, decode(p.After, &after)); err != nil {
		return nil, err
	}
	kept := b.constraintsOn(b.reachable(&after))
	return slices.DeleteFunc(b.constraintsOn(b.reachable(&before)), func(k Constraint) bool {
		return slices.ContainsFunc(kept, func(other Constraint) bool { return other.Skill == k.Skill })
	}), nil
}

// reachable returns the skills that a compound one leads to, those that no longer exist included.
func (b *Book) reachable(s *Skill) []*Skill {
	parts := []*Skill{s}
	seen := map[string]bool{s.Name: true}
	for i := 0; i < len(parts); i++ {
		for _, name := range parts[i].Steps {
			if !seen[name] {
				seen[name] = true
				parts = append(parts, cmp.Or(b.byName[name], &Skill{Name: name}))
			}
		}
	}
	return parts
}
