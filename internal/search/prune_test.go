package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"loregraph/internal/graph"
)

func TestPruningChangesNoResult(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	zipf := rand.NewZipf(r, 1.2, 1, 300)
	text := func(words int) string {
		var out strings.Builder
		for range words {
			out.WriteString(madeUpWord(20+zipf.Uint64()) + " ")
		}
		return out.String()
	}
	var d graph.Delta
	for i := range 4000 {
		at := present.Add(-time.Duration(r.IntN(400*24)) * time.Hour)
		n := &graph.Node{ID: fmt.Sprint("n", i), Type: "topic", Labels: madeUpWord(uint64(20 + i%90)), CreatedAt: at, UpdatedAt: at, Properties: properties("name", text(2))}
		if i >= 200 {
			n.Type, n.Labels, n.Properties = graph.Fact, "", properties("text", text(4+r.IntN(12)), "session", fmt.Sprint("s", i/20))
			d.Edges = append(d.Edges, graph.Pair[graph.Edge]{After: &graph.Edge{ID: n.ID, Type: graph.About, SourceID: n.ID, TargetID: fmt.Sprint("n", r.IntN(200))}})
		}
		d.Nodes = append(d.Nodes, graph.Pair[graph.Node]{After: n})
	}
	f := newFixture(t)
	f.apply(d)
	pruned := 0
	for range 400 {
		q := Query{Text: text(2 + r.IntN(7)), Explain: true, Limit: 100, Offset: []int{0, 0, 100}[r.IntN(3)]}
		q.Text += []string{"", "of n7", "in March"}[r.IntN(3)]
		q.Type, q.Context = []string{"", graph.Fact}[r.IntN(2)], []string{"", "n3"}[r.IntN(2)]
		f.index.leastSaving = math.MaxInt
		want := f.search(q)
		f.index.leastSaving = 0
		got := f.search(q)
		if got.pruned {
			pruned++
		}
		got.pruned = false
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v\npruned: %v\nwhole:  %v", q, ids(got), ids(want))
		}
	}
	if pruned < 40 {
		t.Errorf("only %d searches were pruned, which shows little", pruned)
	}
}
