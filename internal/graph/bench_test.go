package graph

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

const largeNodes, largeEdges, largeHubs = 100_000, 300_000, 20

// large is a random graph in which a fifth of the edges lead to a few hubs.
var large = sync.OnceValue(func() View {
	d := newDice(1)
	nodes, edges := make([]*Node, largeNodes), make([]*Edge, largeEdges)
	for i := range nodes {
		properties := fmt.Sprintf(`{"name":"Node %d","note":"One line about what this is","rank":%d}`, i, d.IntN(1000))
		nodes[i] = &Node{ID: nodeID(i), Type: pick(d, someNodeTypes), Properties: rawjson.Object(properties), CreatedAt: moment.Time(i + 1)}
	}
	for i := range edges {
		target := d.IntN(largeNodes)
		if d.oneIn(5) {
			target = d.IntN(largeHubs)
		}
		edges[i] = &Edge{ID: fmt.Sprint("e", i), Type: pick(d, someEdgeTypes), SourceID: nodeID(d.IntN(largeNodes)), TargetID: nodeID(target), CreatedAt: moment.Time(i + 1)}
	}
	return View{Graph: New(nodes, edges), ValidAt: moment.Now()}
})

// measure also reports the slow end, since hubs make a mean misleading.
func measure(b *testing.B, name string, ask func(v View, d dice) (cut bool, err error)) {
	b.Run(name, func(b *testing.B) {
		v, d, cuts := large(), newDice(2), 0
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			cut, err := ask(v, d)
			if err != nil {
				b.Fatal(err)
			}
			times = append(times, time.Since(start))
			if cut {
				cuts++
			}
		}
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
		b.ReportMetric(float64(cuts)/float64(len(times)), "cut/op")
	})
}

func BenchmarkFindPath(b *testing.B) {
	for name, steps := range map[string]Steps{"both": {Direction: Both}, "out": {}, "one type": {Direction: Both, EdgeTypes: []string{"uses"}}} {
		measure(b, name, func(v View, d dice) (bool, error) {
			path, err := v.FindPath(b.Context(), nodeID(d.IntN(largeNodes)), nodeID(d.IntN(largeNodes)), steps, 20)
			return path.Cut, err
		})
	}
}

func BenchmarkTraverse(b *testing.B) {
	measure(b, "depth 2", func(v View, d dice) (bool, error) {
		around, err := v.Traverse(b.Context(), nodeID(d.IntN(largeNodes)), Steps{Direction: Both}, 2, nil, 50)
		return around.Cut, err
	})
}

func BenchmarkMatchTwoHops(b *testing.B) {
	for _, c := range []struct {
		name      string
		among     int
		direction Direction
		edgeType  string
	}{{"out", largeNodes, Outward, ""}, {"both ways", largeNodes, Both, ""}, {"from a hub", largeHubs, Inward, "uses"}, {"from a hub, any edge", largeHubs, Both, ""}} {
		measure(b, c.name, func(v View, d dice) (bool, error) {
			p := Pattern{Nodes: named("a", "b", "c"), Edges: []PatternEdge{hop("a", "b"), hop("b", "c")}, Return: []string{"c"}, Limit: 50}
			p.Nodes[0].ID = nodeID(d.IntN(c.among))
			for i := range p.Edges {
				p.Edges[i].Direction, p.Edges[i].Type = c.direction, c.edgeType
			}
			found, err := v.Match(b.Context(), p)
			return found.Cut, err
		})
	}
}

// BenchmarkMatchWholeGraph shows how long the read lock can be held.
func BenchmarkMatchWholeGraph(b *testing.B) {
	pair, edge := named("a", "b"), []PatternEdge{hop("a", "b")}
	for name, p := range map[string]Pattern{
		"filter":            {Nodes: []PatternNode{{Name: "a", Where: `{"name":{"contains":"node 77"}}`}}},
		"every edge":        {Nodes: pair, Edges: edge},
		"most linked":       {Nodes: pair, Edges: edge, Return: []string{"b"}, GroupCount: true, OrderBy: []Order{{Name: "count", Descending: true}}},
		"product":           {Nodes: pair},
		"long walks":        {Nodes: pair, Edges: []PatternEdge{{From: "a", To: "b", MinHops: 10, MaxHops: 10, Direction: Both}}},
		"triangles":         {Nodes: named("a", "b", "c"), Edges: []PatternEdge{hop("a", "b"), hop("b", "c"), hop("c", "a")}},
		"deep page":         {Nodes: pair, Edges: edge, Offset: 250_000},
		"deep ordered page": {Nodes: pair, Edges: edge, Offset: 100_000, OrderBy: []Order{{"b", "rank", true}}},
	} {
		p.Limit = 50
		measure(b, name, func(v View, _ dice) (bool, error) {
			found, err := v.Match(b.Context(), p)
			return found.Cut, err
		})
	}
}
