package schema

import "slices"

// Merge plans to add the types and properties of other that s lacks, as for
// an import. Where both define something s wins, and a type that s knows as
// an alias or a former name counts as the type behind that name.
func (s *Schema) Merge(other *Schema, data Data) (*Plan, error) {
	next := s.draft()
	nodeAliases := s.nodes.aliasOwners()
	for _, kind := range kinds {
		aliases, taken := s.section(kind).aliasOwners(), s.section(kind).spellings.folded
		for _, theirs := range other.section(kind).types {
			if ours := next.Type(kind, next.localName(kind, theirs.Name, aliases)); ours != nil {
				for _, p := range theirs.Properties {
					if ours.Property(p.Name) == nil {
						ours.addProperty(p)
					}
				}
				continue
			}
			added := theirs.clone()
			added.Aliases = slices.DeleteFunc(added.Aliases, func(alias string) bool {
				_, clashes := taken[fold(alias)]
				return clashes
			})
			for _, ends := range [][]string{added.From, added.To} {
				for i, name := range ends {
					ends[i] = next.localName(Node, name, nodeAliases)
				}
			}
			next.section(kind).add(added)
		}
	}
	return s.planner(&document{}, data).finish(next, false)
}

// aliasOwners leads from each alias and former name, folded, to its type.
func (s *section) aliasOwners() map[string]string {
	owners := map[string]string{}
	for former, name := range s.formerSpellings.folded {
		if _, taken := s.spellings.folded[former]; !taken && name != "" {
			owners[former] = name
		}
	}
	for _, t := range s.types {
		for _, alias := range t.Aliases {
			owners[fold(alias)] = t.Name
		}
	}
	return owners
}

// localName returns the type behind a name that is only an alias, or else the name.
func (s *Schema) localName(kind Kind, name string, aliases map[string]string) string {
	if owner, ok := aliases[fold(name)]; ok && s.Type(kind, name) == nil {
		return owner
	}
	return name
}
