package schema

import "slices"

// inherit gives the target of each rename and merge what went with the old
// name: its meanings, and the names that it had before. A `means` that the
// user has just written for the target stands.
func (p *planner) inherit(next *Schema) {
	restated := map[typeKey]bool{}
	for _, m := range p.migrations {
		old, target := p.old.Type(m.kind, m.to), next.Type(m.kind, m.to)
		if m.verb == merge && target != nil && target.Means != nil {
			restated[typeKey{m.kind, m.to}] = old.Means == nil || !slices.Equal(old.Means, target.Means)
		}
	}
	for _, m := range p.migrations {
		if m.owner != "" || m.verb == remove {
			continue
		}
		meanings, target := p.old.Meanings(m.kind, m.from), next.Type(m.kind, m.to)
		if target == nil && m.verb == rename && len(meanings) > 0 {
			// Only a declared type can say what it means.
			target = &Type{Name: m.to, Description: conventions()[m.kind].byMeaning[meanings[0]].Description}
			next.section(m.kind).add(target)
		}
		if target == nil {
			continue
		}
		source := p.old.Type(m.kind, m.from)
		if source != nil {
			target.Formerly = append(target.Formerly, source.Formerly...)
		}
		if m.verb == rename {
			target.Formerly = append(target.Formerly, m.from)
			if target.Means == nil && len(meanings) > 0 {
				target.Means = meanings
			}
		} else if !restated[typeKey{m.kind, m.to}] {
			target.addMeanings(m.kind, meanings)
		}
	}
}

// addMeanings gives a type the meanings of one that is merged into it, except those
// that would be false of its own rows. With StandIn, real nodes would count as
// placeholders. With Identity, nodes that are merely linked would count as one thing.
func (t *Type) addMeanings(kind Kind, added []Meaning) {
	for _, meaning := range added {
		own := t.meanings(kind)
		if meaning == StandIn || meaning == Identity && len(own) > 0 || slices.Contains(own, meaning) {
			continue
		}
		t.Means = append(slices.Clone(own), meaning)
	}
}

// RenamedTo returns the declared type that once had a name which no type has now.
func (s *Schema) RenamedTo(kind Kind, former string) (string, bool) {
	if s.Type(kind, former) != nil {
		return "", false
	}
	return s.section(kind).formerSpellings.resolve(former)
}

// ResolveImported is Resolve for a type in a file, which may have been written
// before the type was renamed.
func (s *Schema) ResolveImported(kind Kind, name string) (string, bool) {
	if declared, ok := s.Resolve(kind, name); ok || reserved(name) {
		return declared, ok
	}
	return s.RenamedTo(kind, name)
}

// EarlierNames returns the names under which a type's rows may have been
// stored before a rename or a merge.
func (s *Schema) EarlierNames(kind Kind, name string) []string {
	t := s.Type(kind, name)
	if t == nil {
		return nil
	}
	return slices.Concat(t.Formerly, t.Aliases)
}
