package planning

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// Loosened returns the constraints that a change would lift or weaken, by
// whatever means it was made. A compound skill that sheds a constrained step counts too.
func Loosened(c *memory.Change) (loosened []Constraint, err error) {
	for _, p := range c.Delta().Nodes {
		var found []Constraint
		switch {
		case p.Before == nil:
		case p.Before.Type == constraintType:
			found, err = weakened(p)
		case p.Before.Type == skillType && p.After != nil:
			found, err = shed(c, p)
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

func shed(c *memory.Change, p graph.Pair[graph.Node]) ([]Constraint, error) {
	var before, after Skill
	if err := decode(p.Before, &before); err != nil || len(before.Steps) == 0 {
		return nil, err
	}
	b, err := Open(c.Base())
	if err != nil {
		return nil, err
	}
	if err := decode(p.After, &after); err != nil {
		return nil, err
	}
	kept := b.onSkills(b.within(&after))
	return slices.DeleteFunc(b.onSkills(b.within(&before)), func(k Constraint) bool {
		return slices.ContainsFunc(kept, func(other Constraint) bool { return other.Skill == k.Skill })
	}), nil
}

// within returns the skills that a compound one leads to, those that no longer exist included.
func (b *Book) within(s *Skill) []*Skill {
	parts, seen := []*Skill{s}, map[string]bool{s.Name: true}
	for i := 0; i < len(parts); i++ {
		for _, name := range parts[i].Steps {
			if !seen[name] {
				seen[name], parts = true, append(parts, cmp.Or(b.lookUp(name), &Skill{Name: name}))
			}
		}
	}
	return parts
}
