package schema

import (
	"loregraph/internal/fault"
	"loregraph/internal/wording"
)

// migrateTypes checks the migrations of types and applies them to a draft.
func (p *planner) migrateTypes(draft *Schema, migrations []migration) error {
	if err := checkConflicts(migrations); err != nil {
		return err
	}
	for _, m := range migrations {
		if err := p.checkTypeMigration(m); err != nil {
			return err
		}
		if m.verb != remove {
			p.typeMoves[typeKey{m.kind, m.from}] = m.to
			renamed := p.Report.lists(m.kind).renamed
			*renamed = append(*renamed, Rename{m.from, m.to})
		}
		draft.migrateType(m)
	}
	return nil
}

func (p *planner) checkTypeMigration(m migration) error {
	from, to := fault.Quote(m.from), fault.Quote(m.to)
	declared := p.old.section(m.kind)
	used := p.usesOfType(typeKey{m.kind, m.from})
	switch {
	case declared.byName[m.from] == nil && used == 0:
		return m.refuse(fault.InvalidArgument, "the %s type %s is neither declared nor in use.%s", m.kind, from, fault.SuggestClose(m.from, declared.names()))
	case m.verb == remove && used > 0:
		return m.refuse(fault.Conflict, "%s is in use by %s. Delete them first, or move them to another type with merge_%s", from, wording.Count(used, string(m.kind)), m.kind)
	case m.verb == merge && declared.byName[m.to] == nil:
		return m.refuse(fault.InvalidArgument, "the %s type %s is not declared.%s Declare it first, or use rename_%s for a new name",
			m.kind, to, fault.SuggestClose(m.to, declared.names()), m.kind)
	case m.verb == rename && declared.byName[m.to] != nil:
		return m.refuse(fault.Conflict, "the %s type %s already exists. Choose another name, or join the two with merge_%s", m.kind, to, m.kind)
	}
	if used := p.usesOfType(typeKey{m.kind, m.to}); m.verb == rename && used > 0 {
		return m.refuse(fault.Conflict, "%s is already in use by %s. Choose another name, or declare it and join the two with merge_%s", to, wording.Count(used, string(m.kind)), m.kind)
	}
	return nil
}

// migrateType applies a migration to a draft, which need not declare its source.
func (s *Schema) migrateType(m migration) {
	section := s.section(m.kind)
	source, target := section.byName[m.from], section.byName[m.to]
	if m.verb == rename && source != nil {
		delete(section.byName, m.from)
		source.Name = m.to
		section.byName[m.to] = source
	}
	if m.verb == merge && target != nil {
		target.absorb(m.from, source)
	}
	section.remove(m.from)
	if m.kind == Node && m.verb != remove {
		for _, edge := range s.edges.types {
			replace(edge.From, m.from, m.to)
			replace(edge.To, m.from, m.to)
		}
	}
}

// absorb takes over the name of another type, and its definition if it has one.
func (t *Type) absorb(name string, other *Type) {
	if typeNameFlaw(name) == "" {
		t.Aliases = append(t.Aliases, name)
	}
	if other == nil {
		return
	}
	t.Aliases = append(t.Aliases, other.Aliases...)
	for _, p := range other.Properties {
		if t.Property(p.Name) == nil {
			p.Required = false // the rows of t never had to have it
			t.addProperty(p)
		}
	}
	if len(t.From) > 0 {
		t.From = append(t.From, other.From...)
	}
	if len(t.To) > 0 {
		t.To = append(t.To, other.To...)
	}
}

func replace(names []string, from, to string) {
	for i, name := range names {
		if name == from {
			names[i] = to
		}
	}
}
