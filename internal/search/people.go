package search

import (
	"iter"
	"maps"
	"slices"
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

// peopleBy returns the table as a schema has it. Searches run side by side, so
// a table that does not fit is replaced and never altered.
func (x *Index) peopleBy(s *schema.Schema) *people {
	old := x.people.Load()
	if old != nil && old.schema == s {
		return old
	}
	p := &people{schema: s, isPerson: map[string]bool{}}
	if old != nil && old.agreesWith(s) {
		p.isPerson, p.names = maps.Clone(old.isPerson), old.names
	} else {
		p.names.add(p.namings(x.documents, x.allHandles))
	}
	x.people.Store(p)
	return p
}

func (x *Index) allHandles(yield func(graph.Handle) bool) {
	for i := range x.documents {
		if x.documents[i].node != nil && !yield(graph.Handle(i)) {
			return
		}
	}
}

func (p *people) agreesWith(s *schema.Schema) bool {
	for name, isPerson := range p.isPerson {
		if s.Means(schema.Node, name, schema.Person) != isPerson {
			return false
		}
	}
	return true
}

// namings returns the first and last names of the persons among some nodes.
func (p *people) namings(documents []document, handles iter.Seq[graph.Handle]) (namings []naming) {
	for h := range handles {
		n := documents[h].node
		isPerson, met := p.isPerson[n.Type]
		if !met {
			isPerson = p.schema.Means(schema.Node, n.Type, schema.Person)
			p.isPerson[n.Type] = isPerson
		}
		if !isPerson {
			continue
		}
		for _, key := range shortNames(n) {
			namings = append(namings, naming{hashName(key), h})
		}
	}
	return namings
}

// shortNames returns the keys of a person's first and last name, each once.
func shortNames(n *graph.Node) []string {
	var keys []string
	for leaf := range n.Properties.Get("name").Leaves() {
		key := nameKey(leaf.Text())
		if first, _, ok := strings.Cut(key, " "); ok && isASCII(key[:1]) {
			keys = append(keys, first, key[strings.LastIndexByte(key, ' ')+1:])
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
