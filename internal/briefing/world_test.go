package briefing

import (
	"fmt"
	"testing"

	"loregraph"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// world builds a graph with any times, which a real memory takes from its clock.
type world struct {
	nodes []*graph.Node
	edges []*graph.Edge
}

func (w *world) node(id, nodeType, properties string, stored moment.Time) *graph.Node {
	n := &graph.Node{ID: id, Type: nodeType, Properties: rawjson.Object(properties), CreatedAt: stored, UpdatedAt: stored}
	w.nodes = append(w.nodes, n)
	return n
}

func (w *world) edge(source, edgeType, target string) *graph.Edge {
	e := &graph.Edge{ID: fmt.Sprint("e", len(w.edges)), Type: edgeType, SourceID: source, TargetID: target}
	w.edges = append(w.edges, e)
	return e
}

func (w *world) at(t testing.TB, now moment.Time) (*memory.State, graph.View) {
	g := graph.New(w.nodes, w.edges)
	return &memory.State{Graph: g, Schema: defaultSchema(t)}, graph.View{Graph: g, ValidAt: now}
}

func defaultSchema(t testing.TB) *schema.Schema {
	s, err := schema.Parse(loregraph.DefaultSchema)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// timeOf reads a time in UTC. It is zero for an empty text.
func timeOf(text string) moment.Time {
	t, _ := moment.Parse(text)
	return t
}
