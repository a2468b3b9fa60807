package briefing

import (
	"fmt"
	"testing"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// largeMemory has 100,000 nodes. Half are facts about the user, of every kind, and the rest are things, facts of 20 projects and messages.
func largeMemory(now moment.Time) *graph.Graph {
	var w world
	node := func(id, nodeType, properties string) {
		w.node(id, nodeType, properties, now-moment.Time(100_600-len(w.nodes))*day/100)
	}
	node(graph.Me, "person", `{"name":"Ana"}`)
	for i := range 20 {
		node(fmt.Sprint("project", i), "project", `{"name":"Shop"}`)
	}
	kinds := []string{"fact", "fact", "fact", "knowledge", "event", "task", "preference"}
	for i := range 10_000 {
		thing, chat, home := fmt.Sprint("thing", i), fmt.Sprint("chat", i/20), fmt.Sprint("project", i%20)
		node(thing, []string{"topic", "person"}[i%2], `{"name":"Checkout"}`)
		w.edge(thing, "part_of", home)
		for j := range 7 {
			id := fmt.Sprint("fact", i, "-", j)
			node(id, graph.Fact, fmt.Sprintf(`{"text":"The build of %s takes a minute longer on Mondays, since the cache is cold","kind":%q,"source":"user"}`, id, kinds[(i+j)%7]))
			if j < 5 {
				w.edge(id, graph.About, graph.Me)
			} else {
				w.edge(id, graph.About, thing)
				w.edge(id, graph.StoredIn, home)
			}
		}
		if i%20 == 0 {
			node(chat, graph.Chat, `{}`)
			w.edge(chat, graph.HeldIn, fmt.Sprint("project", i/20%20))
		}
		for _, role := range []string{graph.RoleUser, graph.RoleAssistant} {
			node(thing+role, graph.Message, fmt.Sprintf(`{"role":%q,"text":"Why is the build slow?"}`, role))
			w.edge(thing+role, graph.MessageOf, chat)
		}
	}
	return graph.New(w.nodes, w.edges)
}

func BenchmarkBrief(b *testing.B) {
	now := moment.Now()
	g := largeMemory(now)
	types := defaultSchema(b)
	view := graph.View{Graph: g, ValidAt: now}
	for name, reader := range map[string]Reader{"project": {Project: g.Node("project3")}, "outside": {}} {
		reader.Zone = time.UTC
		b.Run(name+"/cold", func(b *testing.B) {
			for b.Loop() {
				Brief(&memory.State{Graph: g, Schema: types}, view, reader, 1000)
			}
		})
		for _, budget := range []int{1000, longest} {
			b.Run(fmt.Sprint(name, "/warm/", budget), func(b *testing.B) {
				state := &memory.State{Graph: g, Schema: types}
				Brief(state, view, reader, budget)
				for b.Loop() {
					Brief(state, view, reader, budget)
				}
			})
		}
	}
}
