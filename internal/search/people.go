package search

import (
	"iter"
	"maps"
	"strings"

	"loregraph/internal/graph"
	"loregraph/schema"
)

// people finds persons by their first or last name alone, which names a
// subject but is no exact match. The schema says who is a person, and it can
// change while no node does, so this table is kept apart from the other names.
type people struct {
	schema   *schema.Schema
	isPerson map[string]bool // by each type that the table has met
	names    nameTable
}

// peopleBy returns the table of people under a schema. Searches run at the same
// time, so a table that does not fit the schema is replaced, and never altered.
func (x *Index) peopleBy(s *schema.Schema) *people {
	old := x.people.Load()
	if old != nil && old.schema == s {
		return old
	}
	p := &people{schema: s, isPerson: map[string]bool{}}
	if old != nil && old.agreesWith(s) {
		p.isPerson, p.names = maps.Clone(old.isPerson), old.names
	} else {
		p.names.add(p.nameEntries(x.documents, x.allNodes))
	}
	x.people.Store(p)
	return p
}

func (p *people) agreesWith(s *schema.Schema) bool {
	for name, isPerson := range p.isPerson {
		if s.Means(schema.Node, name, schema.Person) != isPerson {
			return false
		}
	}
	return true
}

// nameEntries returns the first and last names of the persons among some nodes.
func (p *people) nameEntries(documents []document, handles iter.Seq[graph.Handle]) (nameEntries []nameEntry) {
	for h := range handles {
		n := documents[h].node
		isPerson, met := p.isPerson[n.Type]
		if !met {
			isPerson = p.schema.Means(schema.Node, n.Type, schema.Person)
			p.isPerson[n.Type] = isPerson
		}
		if isPerson {
			nameEntries = appendNameEntries(nameEntries, h, shortNames(n))
		}
	}
	return nameEntries
}

// shortNames returns the keys of a person's first and last name.
func shortNames(n *graph.Node) (keys []string) {
	for leaf := range n.Properties.Get("name").Leaves() {
		key := nameKey(leaf.Text())
		if first, _, ok := strings.Cut(key, " "); ok && isASCII(key[:1]) {
			keys = append(keys, first, key[strings.LastIndexByte(key, ' ')+1:])
		}
	}
	return keys
}
