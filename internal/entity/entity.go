// Package entity maps the model of @modelcontextprotocol/server-memory onto the
// graph. An entity is a node whose id is its name, an observation is a fact about
// it, and a relation is an edge. The compat tools, imports and exports share it.
package entity

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Source is what the mapping reads. A *memory.Change is one, and Stored makes one of a graph.
type Source interface {
	Schema() *schema.Schema
	Node(id string) *graph.Node
	In(id string) []*graph.Edge
}

// Stored returns a graph as a Source.
func Stored(g *graph.Graph, s *schema.Schema) Source { return stored{g, s} }

type stored struct {
	*graph.Graph
	schema *schema.Schema
}

func (s stored) Schema() *schema.Schema { return s.schema }

func (s stored) In(id string) []*graph.Edge {
	_, in := s.Links(id)
	return lists.Map(in, func(l graph.Link) *graph.Edge { return l.Edge })
}

// Is reports whether a node, which may be nil, counts as an entity now.
func Is(s Source, n *graph.Node, now moment.Time) bool {
	return n != nil && !graph.IsSystem(n.Type) && n.Covers(now) && !IsPlaceholder(s, n)
}

// IsPlaceholder reports whether a node only stands for the end of a relation: nothing but its name is known.
func IsPlaceholder(s Source, n *graph.Node) bool {
	return n != nil && s.Schema().Means(schema.Node, n.Type, schema.StandIn) && n.Labels == "" &&
		edit.WithoutBookkeeping(n.Properties).Without("name").IsEmpty() && len(Facts(s, n.ID)) == 0
}

// IsRelation reports whether an edge counts as a relation now.
func IsRelation(e *graph.Edge, now moment.Time) bool { return !graph.IsSystem(e.Type) && e.Covers(now) }

// Observation is a fact about a node, or else one of the node's properties.
type Observation struct {
	Text     string
	Fact     *graph.Node
	Property string
}

// Properties returns those of a node that are shown as observations, and its name.
func Properties(n *graph.Node) rawjson.Object {
	properties := edit.WithoutBookkeeping(n.Properties).Without(TypeKey)
	if n.Text("name") == n.ID && isUnedited(n) {
		return properties.Without("createdAt", "updatedAt", "version") // other servers add these to every entity
	}
	return properties
}

// isUnedited reports whether a node still has the time of update with which it was stored or imported.
func isUnedited(n *graph.Node) bool {
	if n.UpdatedAt == n.CreatedAt {
		return true
	}
	written, _ := ReadDates(n.Properties, time.UTC) // a date that can't be read is zero
	return n.UpdatedAt == written.Updated
}

// Observations returns what is known about a node now: its properties, then its facts, oldest first.
func Observations(s Source, n *graph.Node, now moment.Time) (list []Observation) {
	properties := Properties(n)
	if n.Text("name") == n.ID {
		properties = properties.Without("name")
	}
	for key, value := range properties.All() {
		if value.Kind() != rawjson.KindNull {
			list = append(list, Observation{Text: key + ": " + value.Text(), Property: key})
		}
	}
	for _, fact := range Facts(s, n.ID) {
		if fact.ShowsAt(now) {
			list = append(list, Observation{Text: fact.Text("text"), Fact: fact})
		}
	}
	return list
}

// Facts returns the facts about a node, ended or not, oldest first.
func Facts(s Source, id string) (facts []*graph.Node) {
	for _, e := range s.In(id) {
		if e.Type != graph.About {
			continue
		}
		if n := s.Node(e.SourceID); n != nil && n.Type == graph.Fact {
			facts = append(facts, n)
		}
	}
	slices.SortFunc(facts, graph.CompareNodes)
	return slices.Compact(facts)
}

// The properties that keep a type as it was written, where the stored type differs.
const (
	TypeKey         = "entityType"
	RelationTypeKey = "relationType"
)

// SpellingKey returns the property that keeps the written type of a node or an edge.
func SpellingKey(kind schema.Kind) string {
	if kind == schema.Node {
		return TypeKey
	}
	return RelationTypeKey
}

// WrittenType returns a type as it was written, for as long as that spelling
// leads to the stored type, which may have been changed or renamed since.
func WrittenType(s *schema.Schema, kind schema.Kind, stored string, properties rawjson.Object) string {
	value := properties.Get(SpellingKey(kind))
	if value.Kind() != rawjson.KindString {
		return stored
	}
	for _, name := range []string{storableType(s, kind, value.Text()), SnakeCase(value.Text())} {
		if declared, _ := s.Resolve(kind, name); name == stored || declared == stored {
			return value.Text()
		}
	}
	return stored
}

// storableType removes from a written type what a stored one may not have, such as a leading "_".
func storableType(s *schema.Schema, kind schema.Kind, written string) string {
	name := strings.TrimSpace(strings.TrimLeft(written, "_ \t\r\n"))
	if name == "" || graph.IsSystem(name) || len(name) > memory.MaxID || strings.ContainsRune(name, 0) {
		return s.Untyped(kind)
	}
	return name
}

// StoredType returns the type under which a written one is kept, and the
// properties with the spelling if that differs.
func StoredType(s *schema.Schema, kind schema.Kind, written string, properties rawjson.Object) (string, rawjson.Object) {
	name := storableType(s, kind, written)
	declared, _ := s.Resolve(kind, name)
	stored := cmp.Or(declared, name)
	// An entity that has the placeholders' type always gets the property, or it would be taken for a placeholder.
	if stored == written && !s.Means(kind, stored, schema.StandIn) {
		return stored, properties.Without(SpellingKey(kind))
	}
	return stored, properties.With(SpellingKey(kind), rawjson.String(written))
}

// SnakeCase spells a type as the default schema does. Signs stay: C++ is not C#.
func SnakeCase(name string) string {
	const longest = 120
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r) || unicode.IsControl(r)
	})
	name = strings.Join(words, "_")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}
