package schema

import (
	"cmp"
	"fmt"
	"slices"
)

// Preview is a patch told to a person, who calls nodes things, edges links and properties values.
type Preview struct {
	// Plan is only for a rehearsal: unlike that of Patch, it may break a strict schema.
	Plan    *Plan
	Effects Effects
	Misfits []Misfit
}

// Misfit is one rule of the new schema, with the stored rows that would newly break it.
type Misfit struct {
	Kind Kind
	Rule string
	IDs  []string // in order
}

// Preview says all that Patch would do. Where Patch refuses because rows do not fit, it lists them.
func (s *Schema) Preview(text string, data Data) (Preview, error) {
	p, next, err := s.patched(text, data)
	if err != nil {
		return Preview{}, err
	}
	type brokenRule struct {
		typeKey
		violation
	}
	broken := map[brokenRule][]string{}
	p.onMisfit = func(kind Kind, row Row, found []violation) {
		for _, v := range found {
			key := brokenRule{typeKey{kind, row.Type}, violation{rule: v.rule, property: v.property}}
			broken[key] = append(broken[key], row.ID)
		}
	}
	plan, err := p.finish(next, false)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Plan: plan, Effects: p.effects()}
	for key := range broken {
		slices.Sort(broken[key])
		preview.Misfits = append(preview.Misfits, Misfit{key.kind, plan.Next.ruleInWords(key.typeKey, key.violation), broken[key]})
	}
	slices.SortFunc(preview.Misfits, func(a, b Misfit) int { return cmp.Compare(a.Rule, b.Rule) })
	return preview, nil
}

func (s *Schema) ruleInWords(key typeKey, v violation) string {
	t := s.Type(key.kind, key.name)
	switch v.rule {
	case undeclared:
		return fmt.Sprintf("The %s is not in the schema", key.inWords())
	case missing:
		return fmt.Sprintf("The %s needs the value %s", key.inWords(), quoted(v.property))
	case mistyped:
		return fmt.Sprintf("The %s must be %s", key.valueInWords(v.property), t.Property(v.property).Holds())
	case notInEnum:
		return fmt.Sprintf("The %s must be one of %s", key.valueInWords(v.property), listSome(t.Property(v.property).Choices(), quoted))
	case wrongSource:
		return fmt.Sprintf("The %s must start at %s", key.inWords(), endsInWords(t.From))
	default:
		return fmt.Sprintf("The %s must end at %s", key.inWords(), endsInWords(t.To))
	}
}
