package schema

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// finalize checks the parts of a draft against each other, and builds its indexes. It reports
// each fault to doc and leaves that part out, so the result is always a sound schema.
func (s *Schema) finalize(doc *document) {
	for _, kind := range kinds {
		section := s.section(kind)
		for _, t := range section.types {
			if strings.TrimSpace(t.Description) == "" {
				doc.refuse(doc.line(kind, t.Name), "the %s type %s needs a description. Add one, such as description: What it is for", kind, fault.Quote(t.Name))
				t.Description = t.Name
			}
			t.From = s.validEnds(doc, t, "from", t.From)
			t.To = s.validEnds(doc, t, "to", t.To)
			for i := range t.Properties {
				checkEnum(doc, kind, t, &t.Properties[i])
			}
		}
		section.checkAliases(doc, kind)
		section.index(kind)
	}
}

// index builds the tables that find a type by another spelling, a former name or a meaning.
func (s *section) index(kind Kind) {
	s.spellings, s.formerSpellings = newSpellings(), newSpellings()
	s.byMeaning = map[Meaning]string{}
	for _, t := range s.types {
		for _, spelling := range append([]string{t.Name}, t.Aliases...) {
			s.spellings.add(spelling, t.Name)
		}
		t.Formerly = slices.DeleteFunc(lists.Unique(t.Formerly), func(name string) bool { return name == t.Name || typeNameFlaw(name) != "" })
		for _, name := range t.Formerly {
			s.formerSpellings.add(name, t.Name)
		}
		t.resolvedMeanings = t.meanings(kind)
		for _, meaning := range t.resolvedMeanings {
			s.byMeaning[meaning] = cmp.Or(s.byMeaning[meaning], t.Name)
		}
	}
}

// validEnds returns an edge type's from or to, without the names that are no node types.
func (s *Schema) validEnds(doc *document, edge *Type, key string, ends []string) []string {
	return slices.DeleteFunc(lists.Unique(ends), func(name string) bool {
		if s.Type(Node, name) != nil {
			return false
		}
		if doc.err == nil {
			doc.refuse(doc.line(Edge, edge.Name, key), "the edge type %s has %s under %s, which is not a declared node type.%s Declare it, or change %s",
				fault.Quote(edge.Name), fault.Quote(name), key, fault.SuggestClose(name, s.nodes.names()), key)
		}
		return true
	})
}

// checkEnum drops each choice that is not of the property's type.
func checkEnum(doc *document, kind Kind, t *Type, p *Property) {
	p.Enum = slices.DeleteFunc(lists.Unique(p.Enum), func(choice rawjson.Value) bool {
		if p.Type == "list" || p.hasType(choice) {
			return false
		}
		doc.refuse(doc.line(kind, t.Name, "properties", p.Name), "the enum of the property %s of %s holds %s, which is not %s. Change the enum or the type",
			fault.Quote(p.Name), fault.Quote(t.Name), show(choice), p.expectation())
		return true
	})
}

// checkAliases drops each alias that could be taken for another type.
func (s *section) checkAliases(doc *document, kind Kind) {
	owners := map[string]*Type{}
	for _, t := range s.types {
		owners[fold(t.Name)] = t
	}
	for _, t := range s.types {
		t.Aliases = slices.DeleteFunc(lists.Unique(t.Aliases), func(alias string) bool {
			if flaw := typeNameFlaw(alias); flaw != "" {
				doc.refuse(doc.line(kind, t.Name, "aliases"), "the alias %s %s", fault.Quote(alias), flaw)
				return true
			}
			owner := s.byName[alias]
			if owner == nil && fold(alias) != fold(t.Name) {
				owner = cmp.Or(owners[fold(alias)], t)
				owners[fold(alias)] = owner
			}
			if owner != nil && owner != t {
				doc.refuse(cmp.Or(doc.line(kind, t.Name, "aliases"), doc.line(kind, owner.Name, "aliases")),
					"the alias %s of %s clashes with the %s type %s or one of its aliases. Remove the alias, or join the types with merge_%s",
					fault.Quote(alias), fault.Quote(t.Name), kind, fault.Quote(owner.Name), kind)
				return true
			}
			return alias == t.Name
		})
	}
}
