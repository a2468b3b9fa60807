// Package schema parses, patches, migrates and checks the schema of a memory.
// It does no I/O: a change comes back as a Plan, which the caller commits
// together with the rows that it moves.
package schema

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// Kind tells node types from edge types.
type Kind string

// The two kinds of type and of row.
const (
	Node Kind = "node"
	Edge Kind = "edge"
)

var kinds = [...]Kind{Node, Edge}

// key is the kind's section in the YAML.
func (k Kind) key() string { return string(k) + "s" }

// Schema is one revision of a memory's types. Neither it nor anything that it
// returns may be modified, which makes it safe for concurrent use.
type Schema struct {
	Revision int
	Strict   bool

	nodes, edges section
	comments     map[string]comment // by top-level key
}

// Type is a declared node or edge type. Only edge types have From, To, Single
// and Symmetric; an empty From or To allows any node type.
type Type struct {
	Name, Description string
	Aliases           []string
	Properties        []Property
	From, To          []string
	Single, Symmetric bool
	// Means is what the type states. If it is nil, the type's name decides.
	Means    []Meaning
	Formerly []string // the names that it had before renames

	resolvedMeanings []Meaning          // Means, or else what the name says
	places           map[string]int     // index into Properties, by name
	comments         map[string]comment // by key; "" is the type's own line
}

// Property is a declared property. Type is string, number, integer, boolean,
// date, datetime, list, object or any. The Enum of a list limits its items.
type Property struct {
	Name, Type, Description string
	Required                bool
	Enum                    []rawjson.Value

	comment comment
}

// Row is a stored node or edge, as far as a schema cares. SourceType and
// TargetType are the types of an edge's ends, or "" where an end is missing.
type Row struct {
	ID, Type               string
	Properties             rawjson.Object
	SourceType, TargetType string
	// Link is how a person reads an edge, if it is checked because one of its ends is getting another type.
	Link string
}

// Data is every stored row. A nil Data has none.
type Data interface {
	Rows(kind Kind) iter.Seq[Row]
}

// WithRevision returns the same schema under another revision.
func (s *Schema) WithRevision(n int) *Schema {
	next := *s
	next.Revision = n
	return &next
}

// Types returns the declared types of a kind, in the order of declaration.
func (s *Schema) Types(kind Kind) []*Type { return slices.Clone(s.section(kind).types) }

// Type returns the type with exactly this name, or nil.
func (s *Schema) Type(kind Kind, name string) *Type { return s.section(kind).byName[name] }

func (s *Schema) section(kind Kind) *section {
	if kind == Edge {
		return &s.edges
	}
	return &s.nodes
}

// draft returns a deep copy, which may be edited until finalize is called on it.
func (s *Schema) draft() *Schema {
	next := &Schema{Revision: s.Revision, Strict: s.Strict, comments: s.comments}
	for _, kind := range kinds {
		for _, t := range s.section(kind).types {
			next.section(kind).add(t.clone())
		}
	}
	return next
}

// reserved reports whether a type is one of Loregraph's own.
func reserved(name string) bool { return strings.HasPrefix(name, "_") }

// section holds the types of one kind.
type section struct {
	types           []*Type
	byName          map[string]*Type
	spellings       spellings
	formerSpellings spellings
	byMeaning       map[Meaning]string // the first type with each
}

func (s *section) add(t *Type) {
	if s.byName == nil {
		s.byName = map[string]*Type{}
	}
	s.types = append(s.types, t)
	s.byName[t.Name] = t
}

func (s *section) remove(name string) {
	if s.byName[name] == nil {
		return
	}
	delete(s.byName, name)
	s.types = slices.DeleteFunc(s.types, func(t *Type) bool { return t.Name == name })
}

func (s *section) names() []string {
	return lists.Map(s.types, func(t *Type) string { return t.Name })
}

func (t *Type) clone() *Type {
	c := *t
	c.Aliases, c.From, c.To = slices.Clone(t.Aliases), slices.Clone(t.From), slices.Clone(t.To)
	c.Means, c.Formerly = slices.Clone(t.Means), slices.Clone(t.Formerly)
	c.Properties, c.places, c.comments = slices.Clone(t.Properties), maps.Clone(t.places), maps.Clone(t.comments)
	return &c
}

// Property returns the named property, or nil. A nil Type has none.
func (t *Type) Property(name string) *Property {
	if t != nil {
		if i, ok := t.places[name]; ok {
			return &t.Properties[i]
		}
	}
	return nil
}

func (t *Type) addProperty(p Property) {
	if t.places == nil {
		t.places = map[string]int{}
	}
	t.places[p.Name] = len(t.Properties)
	t.Properties = append(t.Properties, p)
}

// closeGaps finishes the removals of properties from a draft. They leave gaps, so that many cost one pass.
func (s *Schema) closeGaps() {
	for _, t := range slices.Concat(s.nodes.types, s.edges.types) {
		if len(t.Properties) == len(t.places) {
			continue
		}
		t.Properties = slices.DeleteFunc(t.Properties, func(p Property) bool { return p.Name == "" })
		for i, p := range t.Properties {
			t.places[p.Name] = i
		}
	}
}
