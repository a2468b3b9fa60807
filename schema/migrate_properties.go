package schema

import (
	"cmp"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// migrateProperties checks the migrations of properties and applies them to a
// draft whose types have moved already. It fills in each one's kind, and the
// new name of its owner.
func (p *planner) migrateProperties(draft *Schema, migrations []migration) error {
	for i := range migrations {
		if err := p.findOwner(draft, &migrations[i]); err != nil {
			return err
		}
	}
	if err := checkConflicts(migrations); err != nil {
		return err
	}
	for _, m := range migrations {
		owner := typeKey{m.kind, m.owner}
		if m.verb == rename {
			p.propertyMoves[owner] = append(p.propertyMoves[owner], m)
		} else if used := p.usesOfProperty(owner, m.from); used > 0 {
			return m.refuse(fault.Conflict, "the property %s of %s is in use by %s. Remove it from them first (update_%s with remove), or use rename_property",
				fault.Quote(m.from), fault.Quote(m.owner), wording.Count(used, string(m.kind)), m.kind)
		}
		draft.migrateProperty(m)
	}
	draft.closeGaps()
	return p.checkOverwrites(migrations)
}

// findOwner finds the type whose property a migration means. It may be given by its old name or its new.
func (p *planner) findOwner(draft *Schema, m *migration) error {
	var types, owners []typeKey
	searched := lists.Filter(kinds[:], func(kind Kind) bool { return m.kind == "" || m.kind == kind })
	for _, kind := range searched {
		key := typeKey{kind, p.newName(kind, m.owner)}
		t := draft.Type(kind, key.name)
		if t.Property(m.from) != nil || p.usesOfProperty(key, m.from) > 0 {
			owners = append(owners, key)
		} else if t != nil || p.usesOfType(typeKey{kind, m.owner}) > 0 {
			types = append(types, key)
		}
	}
	owner, from := fault.Quote(m.owner), fault.Quote(m.from)
	switch {
	case len(owners) == 1:
		m.kind, m.owner = owners[0].kind, owners[0].name
		return nil
	case len(owners) > 1:
		return m.refuse(fault.InvalidArgument, "both a node type and an edge type %s have the property %s. Add kind: node or kind: edge", owner, from)
	case len(types) > 0:
		var propertyNames []string
		for _, key := range types {
			for _, property := range cmp.Or(draft.Type(key.kind, key.name), &Type{}).Properties {
				propertyNames = append(propertyNames, property.Name)
			}
		}
		return m.refuse(fault.InvalidArgument, "the property %s of %s is neither declared nor in use.%s", from, owner, fault.SuggestClose(m.from, propertyNames))
	default:
		var typeNames []string
		for _, kind := range searched {
			typeNames = append(typeNames, draft.section(kind).names()...)
		}
		return m.refuse(fault.InvalidArgument, "the type %s is neither declared nor in use.%s", owner, fault.SuggestClose(m.owner, typeNames))
	}
}

// checkOverwrites refuses a rename that would lose a value.
func (p *planner) checkOverwrites(migrations []migration) error {
	if len(p.propertyMoves) == 0 {
		return nil
	}
	clashes := map[migration][]string{}
	for kind, row := range p.rows() {
		for _, m := range p.propertyMoves[typeKey{kind, p.newName(kind, row.Type)}] {
			from, to := row.Properties.Get(m.from), row.Properties.Get(m.to)
			if from.Kind() != rawjson.KindNull && to.Kind() != rawjson.KindNull && !rawjson.Equal(from, to) {
				clashes[m] = append(clashes[m], row.ID)
			}
		}
	}
	for _, m := range migrations {
		if ids := clashes[m]; len(ids) > 0 {
			return m.refuse(fault.Conflict, "%s and %s have different values in %s, such as %s. Remove one of the two first (update_%s with remove)",
				fault.Quote(m.from), fault.Quote(m.to), wording.Count(len(ids), string(m.kind)), fault.Quote(slices.Min(ids)), m.kind)
		}
	}
	return nil
}

// migrateProperty applies a migration to a draft. Where both names are
// declared, the definition of the new one stays. Call closeGaps after the last.
func (s *Schema) migrateProperty(m migration) {
	t := s.Type(m.kind, m.owner)
	property := t.Property(m.from)
	if property == nil {
		return
	}
	if m.verb == rename && t.Property(m.to) == nil {
		property.Name = m.to
		t.places[m.to] = t.places[m.from]
	} else {
		*property = Property{}
	}
	delete(t.places, m.from)
}

// renameKey renames a key in its place. A value already under the new key stays.
func renameKey(properties rawjson.Object, from, to string) rawjson.Object {
	if properties.Get(from) == "" {
		return properties
	}
	if properties.Get(to).Kind() != rawjson.KindNull {
		return properties.Without(from)
	}
	members := properties.Without(to).Members()
	for i := range members {
		if members[i].Key == from {
			members[i].Key = to
		}
	}
	return rawjson.NewObject(members...)
}
