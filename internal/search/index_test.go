package search

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"loregraph/internal/graph"
)

// chaos makes seeded random changes and queries.
type chaos struct {
	*fixture
	*rand.Rand
	size int // how many ids are in play
}

var chaosWords = strings.Fields(`the der und die when did Ana ana's tea teas teapot green greener Häuser Haus getUser user_id
	C++ o'clock don't 東京 会議 100% a/b yesterday 2025 kubernetes kuberntes my todo sister previously movie film l'eau x__y we'll ? 🙂`)

func (c chaos) pick(from ...string) string { return from[c.IntN(len(from))] }

func (c chaos) id() string { return fmt.Sprint("n", c.IntN(c.size)) }

func (c chaos) text(most int) string {
	words := make([]string, 1+c.IntN(most))
	for i := range words {
		words[i] = c.pick(chaosWords...)
	}
	return strings.Join(words, " ")
}

func (c chaos) validity() graph.Validity {
	return [...]graph.Validity{{}, {}, {}, {ValidFrom: daysAgo(c.IntN(3))}, {ValidTo: daysAgo(1)}}[c.IntN(5)]
}

func (c chaos) change(items int) {
	var d graph.Delta
	seen := map[string]bool{}
	for range items {
		id := c.id()
		if seen[id] {
			continue
		}
		seen[id] = true
		n := &graph.Node{ID: id, Type: graph.Fact, Labels: c.pick("", "", "tea", "archived"), CreatedAt: c.tick(), UpdatedAt: c.tick(), Validity: c.validity()}
		n.Properties = properties("text", c.text(8), "session", c.pick("", "s", "t"), "kind", c.pick("", "", "task", "event"))
		if c.IntN(4) == 0 {
			n.Type, n.Properties = "person", properties("name", c.text(2), "role", c.pick("", "sister"))
		}
		e := &graph.Edge{ID: "e" + id, Type: c.pick(graph.About, graph.About, "part_of", graph.StoredIn, graph.Supersedes), SourceID: c.id(), TargetID: c.id(), CreatedAt: c.tick(), Validity: c.validity()}
		oldNode, oldEdge := c.graph.Node(id), c.graph.Edge(e.ID)
		if oldNode != nil && c.IntN(4) == 0 {
			n = nil
		} else if oldNode != nil {
			n.CreatedAt = oldNode.CreatedAt
		}
		if oldEdge != nil && c.IntN(4) == 0 {
			e = nil
		}
		d.Nodes = append(d.Nodes, graph.Pair[graph.Node]{Before: oldNode, After: n})
		d.Edges = append(d.Edges, graph.Pair[graph.Edge]{Before: oldEdge, After: e})
	}
	c.apply(d)
	if c.IntN(5) == 0 {
		c.apply(d.Reverse())
	}
}

func (c chaos) query() Query {
	q := Query{Text: c.text(4), Type: c.pick("", "", graph.Fact), Context: c.pick("", c.id()), Explain: true}
	q.ForAnswer, q.Project, q.Kind = c.IntN(2) == 0, c.id(), c.pick("", "", "", "task")
	q.User = c.id()
	q.IsProject = func(n *graph.Node) bool { return strings.HasSuffix(n.ID, "0") }
	q.Sort = Sort(c.pick("", "", "", "updated"))
	if id := c.id(); c.IntN(6) == 0 && c.graph.Node(id) != nil {
		q.Within = id
	}
	return q
}

func newChaos(t *testing.T, size int) chaos {
	return chaos{newFixture(t), rand.New(rand.NewPCG(7, uint64(size))), size}
}

func TestFollowEqualsARestart(t *testing.T) {
	c := newChaos(t, 60)
	for range 300 {
		c.change(1 + c.IntN(12))
		g := graph.New(c.graph.SortedNodes(), c.graph.SortedEdges())
		restarted := &fixture{TB: t, graph: g, index: NewIndex(g)}
		for range 10 {
			q := c.query()
			got, want := c.search(q), restarted.search(q)
			checkShares(t, got)
			for i := range min(len(got.Hits), len(want.Hits)) {
				got.Hits[i].passages = want.Hits[i].passages // each points to its own index
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%+v\nfollowed:  %+v\nrestarted: %+v", q, got, want)
			}
		}
	}
}

func TestPagesJoinUp(t *testing.T) {
	c := newChaos(t, 1500)
	c.change(3000)
	c.change(3000)
	var searches sync.WaitGroup
	for range 12 {
		q := c.query()
		searches.Go(func() {
			q.Limit, q.Explain = c.size, false
			whole := ids(c.search(q))
			var paged []string
			for q.Limit = 37; ; q.Offset += q.Limit {
				r := c.search(q)
				paged = append(paged, ids(r)...)
				if !r.HasMore {
					break
				}
			}
			if !slices.Equal(paged, whole) || len(slices.Compact(slices.Sorted(slices.Values(whole)))) != len(whole) {
				t.Errorf("%q: pages give %d nodes, and one page %d or another order", q.Text, len(paged), len(whole))
			}
		})
	}
	searches.Wait()
}

func TestEverySubstringMatches(t *testing.T) {
	c := newChaos(t, 150)
	texts := make([][]rune, c.size)
	for i := range texts {
		texts[i] = []rune(c.text(6))
		c.node(fmt.Sprint("n", i), "note", "content", string(texts[i]))
	}
	for range 3000 {
		i := c.IntN(c.size)
		from := c.IntN(len(texts[i]))
		piece := string(texts[i][from:min(len(texts[i]), from+1+c.IntN(12))])
		if !slices.Contains(ids(c.search(Query{Text: piece, Limit: c.size})), fmt.Sprint("n", i)) {
			t.Fatalf("%q does not find %q", piece, string(texts[i]))
		}
	}
}

func TestUpdatesDoNotGrowTheIndex(t *testing.T) {
	f := newFixture(t)
	for i := range 30_000 {
		f.node("counter", "note", "name", fmt.Sprint("count ", i))
		f.fact("fact", "steady", fmt.Sprint("session", i), 0)
	}
	x := f.index
	if len(x.entries) > 10_000 || len(x.postings) > 10_000 || len(x.names.lone)+len(x.names.shared) > 2 || len(x.sessions) > 1 {
		t.Errorf("%d words, %d terms, %d names, %d sessions", len(x.entries), len(x.postings), len(x.names.lone)+len(x.names.shared), len(x.sessions))
	}
	if got := ids(f.search(Query{Text: "29999"})); len(got) != 1 || len(f.search(Query{Text: "29998"}).Hits) != 0 {
		t.Errorf("the last value finds %v, or an earlier one still matches", got)
	}
}

func FuzzSearch(f *testing.F) {
	for _, text := range []string{"AND", `"`, `""`, "(", "*", "-x", "the of", "\u200b", "\xff'_", "a\x00b", "\x01ba", "_a_'b_", "5 ago", "I'S"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > longestQuery {
			return
		}
		memory := smallMemory(t)
		memory.node("own", "note", "content", text)
		checkShares(t, memory.search(Query{Text: text, Explain: true}))
	})
}
