package search

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// present is the time of every test: a Wednesday.
var present = moment.Of(time.Date(2025, 6, 18, 12, 0, 0, 0, time.UTC))

// fixture is a graph with an index that follows it.
type fixture struct {
	testing.TB
	graph    *graph.Graph
	index    *Index
	talk     *Index
	clock    moment.Time
	allTimes bool
}

func newFixture(tb testing.TB) *fixture {
	g := graph.New(nil, nil)
	return &fixture{TB: tb, graph: g, index: NewIndex(g), talk: NewTalkIndex(g), clock: present.Add(-time.Hour)}
}

func (f *fixture) tick() moment.Time {
	f.clock++
	return f.clock
}

func (f *fixture) apply(d graph.Delta) {
	f.graph.Apply(d)
	f.index.Follow(f.graph, d)
	f.talk.Follow(f.graph, d)
}

// put adds a node, or replaces the one with its id.
func (f *fixture) put(n graph.Node) {
	old := f.graph.Node(n.ID)
	n.UpdatedAt = f.tick()
	n.CreatedAt = n.UpdatedAt
	if old != nil {
		n.CreatedAt = old.CreatedAt
	}
	f.apply(graph.Delta{Nodes: []graph.Pair[graph.Node]{{Before: old, After: &n}}})
}

// properties makes an object of keys and texts, which alternate.
func properties(pairs ...string) rawjson.Object {
	var members []rawjson.Member
	for i := 0; i < len(pairs); i += 2 {
		members = append(members, rawjson.Member{Key: pairs[i], Value: rawjson.String(pairs[i+1])})
	}
	return rawjson.NewObject(members...)
}

func (f *fixture) node(id, typeName string, pairs ...string) {
	f.put(graph.Node{ID: id, Type: typeName, Properties: properties(pairs...)})
}

func (f *fixture) fact(id, text, session string, from moment.Time, about ...string) {
	f.put(graph.Node{
		ID: id, Type: graph.Fact, Validity: graph.Validity{ValidFrom: from},
		Properties: properties("text", text, "session", session),
	})
	for _, subject := range about {
		f.link(id, graph.About, subject)
	}
}

// say adds a message to a chat, and the chat if it is new.
func (f *fixture) say(chat, id, role, text string) { f.sayAt(chat, id, role, text, f.tick()) }

func (f *fixture) sayAt(chat, id, role, text string, at moment.Time) {
	if f.graph.Node(chat) == nil {
		f.node(chat, graph.Chat, "title", text)
	}
	f.put(graph.Node{ID: id, Type: graph.Message, Validity: graph.Validity{ValidFrom: at}, Properties: properties("role", role, "text", text)})
	f.link(id, graph.MessageOf, chat)
}

func (f *fixture) link(source, typeName, target string) {
	e := &graph.Edge{ID: fmt.Sprint("e", f.clock), Type: typeName, SourceID: source, TargetID: target, CreatedAt: f.tick()}
	f.apply(graph.Delta{Edges: []graph.Pair[graph.Edge]{{After: e}}})
}

func (f *fixture) view() graph.View {
	return graph.View{Graph: f.graph, ValidAt: present, AllTimes: f.allTimes}
}

func (f *fixture) search(q Query) Result {
	f.Helper()
	r, err := Indexes{Knowledge: f.index, Talk: func() *Index { return f.talk }}.Search(f.view(), q)
	if err != nil {
		f.Fatalf("search %q: %v", q.Text, err)
	}
	return r
}

func ids(r Result) []string {
	var list []string
	for _, hit := range r.Hits {
		list = append(list, hit.Node.ID)
	}
	return list
}

// near is a model that puts just these nodes near any question.
func near(similar ...Similar) Meaning {
	return func(_ int, keep func(string) bool) []Similar {
		return slices.DeleteFunc(slices.Clone(similar), func(s Similar) bool { return !keep(s.ID) })
	}
}
