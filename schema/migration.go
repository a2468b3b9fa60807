package schema

import (
	"cmp"
	"strings"

	"loregraph/internal/fault"
)

type verb string

const (
	rename verb = "rename"
	merge  verb = "merge"
	remove verb = "remove"
)

const maxMigrations = 1000

// migration renames, merges or removes a type, or a property if it has an owner.
type migration struct {
	line     int
	verb     verb
	kind     Kind
	owner    string // the property's type
	from, to string // a removal has no to
}

func (m migration) refuse(code fault.Code, format string, args ...any) error {
	subject := string(m.kind)
	if m.owner != "" {
		subject = "property"
	}
	return errorAt(code, m.line, "%s_%s: "+format, append([]any{m.verb, subject}, args...)...)
}

// migrations returns the document's migrations of types and of properties.
func (d *document) migrations() (types, properties []migration, err error) {
	all := d.root.get("migrations")
	if all == nil {
		return nil, nil, nil
	}
	if len(all.children) > maxMigrations {
		return nil, nil, errorAt(fault.TooLarge, all.line, "more than %d migrations. Apply them in several patches", maxMigrations)
	}
	for _, entry := range all.children {
		step := entry.children[0]
		action, subject, _ := strings.Cut(step.key, "_")
		m := migration{
			line: step.line, verb: verb(action), kind: Kind(subject), to: step.get("to").string(),
			from: cmp.Or(step.get("from"), step.get("name"), step.get("type")).string(),
		}
		typeName, targetFlaw := m.from, typeNameFlaw(m.to)
		if subject == "property" {
			m.kind, m.owner = Kind(step.get("kind").string()), step.get("type").string()
			typeName, targetFlaw = m.owner, nameFlaw(m.to)
			properties = append(properties, m)
		} else {
			types = append(types, m)
		}
		switch {
		case reserved(typeName):
			return nil, nil, m.refuse(fault.InvalidArgument, "%s is one of Loregraph's own types, which cannot be changed", fault.Quote(typeName))
		case m.verb != remove && targetFlaw != "":
			return nil, nil, m.refuse(fault.InvalidArgument, "%s %s", fault.Quote(m.to), targetFlaw)
		case m.from == m.to:
			return nil, nil, m.refuse(fault.InvalidArgument, "from and to are both %s. Change one", fault.Quote(m.from))
		}
	}
	return types, properties, nil
}

// checkConflicts refuses migrations whose outcome would depend on their order.
// The one name that two may share is the target of merges.
func checkConflicts(migrations []migration) error {
	for i, m := range migrations {
		for _, earlier := range migrations[:i] {
			if m.kind != earlier.kind || m.owner != earlier.owner {
				continue
			}
			shared := m.to
			bothMerge := m.verb == merge && earlier.verb == merge
			sharesTarget := m.to != "" && (m.to == earlier.from || (m.to == earlier.to && !bothMerge))
			if m.from == earlier.from || m.from == earlier.to {
				shared = m.from
			} else if !sharesTarget {
				continue
			}
			return m.refuse(fault.InvalidArgument, "conflicts with the migration on line %d, as both name %s. Drop one, or apply them in separate patches",
				earlier.line, fault.Quote(shared))
		}
	}
	return nil
}
