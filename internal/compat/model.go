// Package compat shows a memory as @modelcontextprotocol/server-memory shows
// its own: entities with observations, and relations. An entity is a node whose
// id is its name, an observation is a fact about it, and a relation is an edge.
package compat

import (
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Entity is a thing with what is known about it.
type Entity struct {
	Name         string   `json:"name" arg:"required" doc:"Its name, which no other entity has"`
	EntityType   string   `json:"entityType" arg:"required" doc:"What kind of thing it is, such as person"`
	Observations []string `json:"observations" arg:"required" doc:"What is known about it, one statement each"`
}

// Relation joins two names, which need not be those of entities.
type Relation struct {
	From         string `json:"from" arg:"required" doc:"The name of the entity that it leaves"`
	To           string `json:"to" arg:"required" doc:"The name of the entity that it reaches"`
	RelationType string `json:"relationType" arg:"required" doc:"A verb in the active voice, such as works_at"`
}

func isEntity(s source, n *graph.Node, now moment.Time) bool {
	return n != nil && !graph.IsSystem(n.Type) && n.Covers(now) && !isStandIn(s, n)
}

// isStandIn reports whether a node is a placeholder of which nothing but the name is known.
func isStandIn(s source, n *graph.Node) bool {
	return n != nil && s.Schema().Means(schema.Node, n.Type, schema.StandIn) && n.Labels == "" &&
		edit.WithoutBookkeeping(n.Properties).Without("name").IsEmpty() && len(factsAbout(s, n.ID)) == 0
}

// IsStandIn reports whether a node only stands for the end of a relation, and is no entity.
func IsStandIn(g *graph.Graph, s *schema.Schema, n *graph.Node) bool {
	return isStandIn(stored{g, s}, n)
}

func isRelation(e *graph.Edge, now moment.Time) bool { return !graph.IsSystem(e.Type) && e.Covers(now) }

func relationOf(s *schema.Schema, e *graph.Edge) Relation {
	return Relation{From: e.SourceID, To: e.TargetID, RelationType: WrittenType(s, schema.Edge, e.Type, e.Properties)}
}

// source is a graph, or a change in the making.
type source interface {
	Schema() *schema.Schema
	Node(id string) *graph.Node
	In(id string) []*graph.Edge
}

// observation is a fact about a node, or else one of the node's properties.
type observation struct {
	text     string
	fact     *graph.Node
	property string
}

// Observed returns the properties of a node that are knowledge, not bookkeeping.
func Observed(n *graph.Node) rawjson.Object {
	properties := edit.WithoutBookkeeping(n.Properties).Without(EntityType)
	if n.Text("name") == n.ID && n.UpdatedAt == n.CreatedAt {
		return properties.Without("createdAt", "updatedAt", "version") // what other servers stamp on an entity
	}
	return properties
}

// observationsOf returns what is known about a node now: its properties, then its facts, oldest first.
func observationsOf(s source, n *graph.Node, now moment.Time) []observation {
	properties := Observed(n)
	if n.Text("name") == n.ID {
		properties = properties.Without("name")
	}
	var list []observation
	for key, value := range properties.All() {
		if value.Kind() != rawjson.KindNull {
			list = append(list, observation{text: key + ": " + value.Text(), property: key})
		}
	}
	for _, fact := range factsAbout(s, n.ID) {
		if fact.Covers(now) {
			list = append(list, observation{text: fact.Text("text"), fact: fact})
		}
	}
	return list
}

func factsAbout(s source, id string) []*graph.Node {
	var facts []*graph.Node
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

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
