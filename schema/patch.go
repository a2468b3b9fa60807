package schema

import (
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/wording"
)

// Patch plans the change that text describes. What it leaves out stays.
func (s *Schema) Patch(text string, data Data) (*Plan, error) {
	p, next, err := s.patched(text, data)
	if err != nil {
		return nil, err
	}
	return p.finish(next, false)
}

// patched returns a draft of s with the whole patch applied.
func (s *Schema) patched(text string, data Data) (*planner, *Schema, error) {
	p, next, err := s.migrated(text, data)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range p.migrations {
		if line := p.defines(m); line > 0 {
			return nil, nil, m.refuse(fault.InvalidArgument, "%s goes away, but line %d defines it. Drop the definition, or give it under the name that stays", fault.Quote(m.from), line)
		}
	}
	p.doc.overlay(next)
	// The patch may have replaced a from, a to or the aliases, so the migrations of types apply once more.
	for _, m := range p.migrations {
		if m.owner == "" {
			next.migrateType(m)
		}
	}
	p.inherit(next)
	return p, next, nil
}

// defines returns the line on which the patch defines the source of m, or 0.
func (p *planner) defines(m migration) int {
	section := p.doc.root.get(m.kind.key())
	if m.owner != "" {
		section = section.get(m.owner).get("properties")
	}
	if definition := section.member(m.from); definition != nil {
		return definition.line
	}
	return 0
}

// Replace plans the change to the whole schema in text, as after a hand edit.
// What the text leaves out is removed. Its migrations apply to its own
// definitions too, so it may use the old names or the new.
func (s *Schema) Replace(text string, data Data) (*Plan, error) {
	p, before, err := s.migrated(text, data)
	if err != nil {
		return nil, err
	}
	next := p.doc.whole()
	for _, m := range p.migrations {
		source := next.Type(m.kind, m.from)
		if m.owner == "" && m.verb == rename && source != nil && next.Type(m.kind, m.to) != nil {
			return nil, m.refuse(fault.InvalidArgument, "both %s and %s are defined. Keep one definition", fault.Quote(m.from), fault.Quote(m.to))
		}
		if old := s.Type(m.kind, m.from); m.verb == merge && source == nil && old != nil {
			next.section(m.kind).add(old.clone()) // so that the target gains its properties
		}
		if m.owner == "" {
			next.migrateType(m)
		} else {
			next.migrateProperty(m)
		}
	}
	next.closeGaps()
	if p.doc.err != nil {
		return nil, p.doc.err
	}
	if err := p.checkOmissions(before, next); err != nil {
		return nil, err
	}
	p.inherit(next)
	return p.finish(next, true)
}

// migrated reads text, and returns a draft of s with its migrations applied.
func (s *Schema) migrated(text string, data Data) (*planner, *Schema, error) {
	doc, err := read(text, false)
	if err != nil {
		return nil, nil, err
	}
	types, properties, err := doc.migrations()
	if err != nil {
		return nil, nil, err
	}
	p, draft := s.planner(doc, data), s.draft()
	if err := p.migrateTypes(draft, types); err != nil {
		return nil, nil, err
	}
	if err := p.migrateProperties(draft, properties); err != nil {
		return nil, nil, err
	}
	p.migrations = slices.Concat(types, properties)
	return p, draft, nil
}

// checkOmissions refuses to drop a type or a property that rows use.
func (p *planner) checkOmissions(before, next *Schema) error {
	for _, kind := range kinds {
		for _, t := range before.section(kind).types {
			key, kept := typeKey{kind, t.Name}, next.Type(kind, t.Name)
			if kept == nil {
				if used := p.rowsAfterMoves(key); used > 0 {
					return fault.New(fault.Conflict, "the %s type %s is left out, but is in use by %s. Put it back, or add a rename_%s or merge_%s migration",
						kind, fault.Quote(t.Name), wording.Count(used, string(kind)), kind, kind)
				}
				continue
			}
			for _, property := range t.Properties {
				if kept.Property(property.Name) != nil {
					continue
				}
				if used := p.rowsWithProperty(key, property.Name); used > 0 {
					return errorAt(fault.Conflict, p.doc.line(kind, t.Name), "the property %s of %s is left out, but is in use by %s. Put it back, or add a rename_property migration",
						fault.Quote(property.Name), fault.Quote(t.Name), wording.Count(used, string(kind)))
				}
			}
		}
	}
	return nil
}

func (p *planner) rowsAfterMoves(t typeKey) int {
	used := p.usesOfType(t)
	for source, target := range p.typeMoves {
		if source.kind == t.kind && target == t.name {
			used += p.usesOfType(source)
		}
	}
	return used
}

func (p *planner) rowsWithProperty(t typeKey, property string) int {
	used := p.usesOfProperty(t, property)
	for _, m := range p.propertyMoves[t] {
		if m.to == property {
			used = max(used, p.usesOfProperty(t, m.from)) // a row may have both
		}
	}
	return used
}
