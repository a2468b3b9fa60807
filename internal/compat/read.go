package compat

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/schema"
)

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

// Read returns every entity and relation.
func Read(v View) Graph { return assemble(v, v.SortedNodes(), v.SortedEdges()) }

// Search returns the entities whose name, type or an observation holds the
// query in any letter case, with the relations that touch them.
func Search(v View, query string) Graph {
	query = lower(query)
	holds := func(text string) bool { return strings.Contains(lower(text), query) }
	var found []*graph.Node
	for _, n := range v.Nodes() {
		if !isEntity(stored{v.Graph, v.State.Schema}, n, v.ValidAt) {
			continue
		}
		if e := entityOf(v, n); holds(e.Name) || holds(e.EntityType) || slices.ContainsFunc(e.Observations, holds) {
			found = append(found, n)
		}
	}
	return around(v, found)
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
	for name := range setOf(names) {
		if n := cmp.Or(v.Node(name), edit.Heir(v.State, name)); isEntity(stored{v.Graph, v.State.Schema}, n, v.ValidAt) {
			found = append(found, n)
		}
	}
	return around(v, found)
}

func around(v View, nodes []*graph.Node) Graph {
	var edges []*graph.Edge
	for _, n := range nodes {
		out, in := v.Links(n.ID)
		for _, l := range slices.Concat(out, in) {
			if isRelation(l.Edge, v.ValidAt) {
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
		if isEntity(stored{v.Graph, v.State.Schema}, n, v.ValidAt) {
			g.Entities = append(g.Entities, entityOf(v, n))
		}
	}
	for _, e := range edges {
		if isRelation(e, v.ValidAt) {
			g.Relations = append(g.Relations, relationOf(v.State.Schema, e))
		}
	}
	return g
}

func entityOf(v View, n *graph.Node) Entity {
	e := Entity{Name: n.ID, EntityType: WrittenType(v.State.Schema, schema.Node, n.Type, n.Properties), Observations: []string{}}
	for _, o := range observationsOf(stored{v.Graph, v.State.Schema}, n, v.ValidAt) {
		e.Observations = append(e.Observations, o.text)
	}
	return e
}

// stored makes a graph a source.
type stored struct {
	*graph.Graph
	schema *schema.Schema
}

func (s stored) Schema() *schema.Schema { return s.schema }

func (s stored) In(id string) []*graph.Edge {
	_, in := s.Links(id)
	edges := make([]*graph.Edge, len(in))
	for i, l := range in {
		edges[i] = l.Edge
	}
	return edges
}
