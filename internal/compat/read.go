// Package compat has the operations of @modelcontextprotocol/server-memory: it reads,
// creates and deletes entities, observations and relations. Package entity says how those are stored.
package compat

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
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

// Graph is some entities and relations, each oldest first.
type Graph struct {
	Entities  []Entity   `json:"entities" arg:"required"`
	Relations []Relation `json:"relations" arg:"required"`
}

// View is a memory as it is now.
type View struct {
	graph.View
	State *memory.State
}

func (v View) source() entity.Source { return entity.Stored(v.Graph, v.State.Schema) }

// Read returns every entity and relation.
func Read(v View) Graph { return assemble(v, v.SortedNodes(), v.SortedEdges()) }

// Search returns the entities whose name, type or an observation holds the
// query in any letter case, with the relations that touch them.
func Search(v View, query string) Graph {
	query = lower(query)
	matches := func(text string) bool { return strings.Contains(lower(text), query) }
	var found []*graph.Node
	for _, n := range v.Nodes() {
		if !entity.Is(v.source(), n, v.ValidAt) {
			continue
		}
		if e := entityOf(v, n); matches(e.Name) || matches(e.EntityType) || slices.ContainsFunc(e.Observations, matches) {
			found = append(found, n)
		}
	}
	return withRelations(v, found)
}

// lower is JavaScript's toLowerCase, which differs from Go's for two letters.
func lower(text string) string {
	if strings.Contains(text, "İ") || strings.Contains(text, "Σ") {
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}

// Open returns the named entities that exist, with the relations that touch them.
func Open(v View, names []string) Graph {
	var found []*graph.Node
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if n := cmp.Or(v.Node(name), edit.Heir(v.State, name)); entity.Is(v.source(), n, v.ValidAt) {
			found = append(found, n)
		}
	}
	return withRelations(v, found)
}

// withRelations returns some entities and the relations that touch them.
func withRelations(v View, nodes []*graph.Node) Graph {
	var edges []*graph.Edge
	for _, n := range nodes {
		out, in := v.Links(n.ID)
		for _, l := range slices.Concat(out, in) {
			if entity.IsRelation(l.Edge, v.ValidAt) {
				edges = append(edges, l.Edge)
			}
		}
	}
	slices.SortFunc(nodes, graph.CompareNodes)
	slices.SortFunc(edges, graph.CompareEdges)
	return assemble(v, slices.Compact(nodes), slices.Compact(edges))
}

func assemble(v View, nodes []*graph.Node, edges []*graph.Edge) Graph {
	g := Graph{Entities: []Entity{}, Relations: []Relation{}}
	for _, n := range nodes {
		if entity.Is(v.source(), n, v.ValidAt) {
			g.Entities = append(g.Entities, entityOf(v, n))
		}
	}
	for _, e := range edges {
		if entity.IsRelation(e, v.ValidAt) {
			g.Relations = append(g.Relations, relationOf(v.State.Schema, e))
		}
	}
	return g
}

func entityOf(v View, n *graph.Node) Entity {
	e := Entity{Name: n.ID, EntityType: entity.WrittenType(v.State.Schema, schema.Node, n.Type, n.Properties), Observations: []string{}}
	for _, o := range entity.Observations(v.source(), n, v.ValidAt) {
		e.Observations = append(e.Observations, o.Text)
	}
	return e
}

func relationOf(s *schema.Schema, e *graph.Edge) Relation {
	return Relation{From: e.SourceID, To: e.TargetID, RelationType: entity.WrittenType(s, schema.Edge, e.Type, e.Properties)}
}
