package graph

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

func hop(from, to string) PatternEdge { return PatternEdge{From: from, To: to, MinHops: 1, MaxHops: 1} }

func named(names ...string) []PatternNode {
	nodes := make([]PatternNode, len(names))
	for i, name := range names {
		nodes[i].Name = name
	}
	return nodes
}

func TestCutWalksSaySo(t *testing.T) {
	v := star(100)
	v.steps = 20
	around, err := v.Traverse(t.Context(), "hub", Steps{}, 1, nil, 500)
	if err != nil || !around.Cut || len(around.Nodes) < 2 || len(around.Nodes) > 20 || len(around.Edges) != len(around.Nodes)-1 {
		t.Errorf("got %d nodes, %d edges, cut %t, %v", len(around.Nodes), len(around.Edges), around.Cut, err)
	}
	v.steps = 2
	path, err := v.FindPath(t.Context(), "n1", "n2", Steps{Direction: Both}, 6)
	if err != nil || path.Found || !path.Cut {
		t.Errorf("got %+v, %v", path, err)
	}
}

func TestCutMatchesHoldOnlyTrueRows(t *testing.T) {
	partial := 0
	for seed := range 1500 {
		d := newDice(seed)
		w, p := d.world(6, 20), d.pattern(6)
		p.Offset, p.Limit, p.CountOnly = 0, math.MaxInt, false
		w.view.steps = 1 + d.IntN(300)
		got, err := w.view.Match(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		counts := w.bindings(p, got.Names)
		if !got.Cut && got.Total != len(counts) {
			t.Fatalf("seed %d: %d of %d rows, yet not cut", seed, got.Total, len(counts))
		}
		for i, cells := range got.Rows {
			var row wholeRow
			copy(row[:], cells)
			if counts[row] == 0 || (p.GroupCount && got.Counts[i] > counts[row]) {
				t.Fatalf("seed %d: row %v is false or counted too often", seed, ids(cells))
			}
		}
		if got.Cut && got.Total > 0 {
			partial++
		}
	}
	if partial < 100 {
		t.Errorf("only %d results were partial", partial)
	}
}

func TestHugeProductIsCut(t *testing.T) {
	got, err := star(1000).Match(t.Context(), Pattern{Nodes: named("a", "b", "c", "d"), Limit: 3})
	if err != nil || !got.Cut || len(got.Rows) != 3 || !got.HasMore {
		t.Errorf("got %s, %v", describe(got), err)
	}
}

func TestMatchSkipsBindingsThatAddNoRow(t *testing.T) {
	const leaves = 2000
	fan := Pattern{Nodes: named("hub", "a", "b", "c"), Edges: []PatternEdge{hop("hub", "a"), hop("hub", "b"), hop("hub", "c")}, Return: []string{"a"}, Limit: 1}
	counted := fan
	counted.GroupCount = true
	overflowing := counted
	for _, name := range []string{"d", "e", "f", "g"} {
		overflowing.Nodes, overflowing.Edges = append(overflowing.Nodes, named(name)...), append(overflowing.Edges, hop("hub", name))
	}
	zigzag := Pattern{Nodes: named("a", "b", "c", "d"), Edges: []PatternEdge{hop("a", "b"), hop("c", "b"), hop("c", "d")}, Return: []string{"a", "d"}}
	hopeless := Pattern{Nodes: named("a", "b", "c"), Edges: []PatternEdge{hop("b", "c"), hop("c", "b")}}
	for name, c := range map[string]struct {
		pattern Pattern
		total   int
		counts  []int
	}{
		"fan": {fan, leaves, nil}, "counted": {counted, leaves, []int{leaves * leaves}}, "overflowing": {overflowing, leaves, []int{math.MaxInt}},
		"zigzag": {zigzag, leaves, nil}, "hopeless": {hopeless, 0, nil},
	} {
		v := star(leaves)
		v.steps = 100 * leaves
		got, err := v.Match(t.Context(), c.pattern)
		if err != nil || got.Cut || got.Total != c.total || !slices.Equal(got.Counts, c.counts) {
			t.Errorf("%s: got %s, %v", name, describe(got), err)
		}
	}
}

// fuse is a context that ends after it has been asked a few times.
type fuse struct {
	context.Context
	asks int
}

func (f *fuse) Err() error {
	f.asks--
	if f.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestQuestionsStopWhenCancelled(t *testing.T) {
	v := star(5 * checkEvery)
	// A second hub, with no way to it, gives FindPath much to look at from both ends.
	second := Delta{Nodes: []Pair[Node]{{After: &Node{ID: "hub2"}}}}
	for i := range 5 * checkEvery {
		second.Edges = append(second.Edges, Pair[Edge]{After: &Edge{ID: nodeID(i), SourceID: "nobody", TargetID: "hub2"}})
	}
	v.Apply(second)
	for _, asks := range []int{0, 2} {
		_, err1 := v.Traverse(&fuse{t.Context(), asks}, "hub", Steps{}, 2, nil, 10)
		_, err2 := v.FindPath(&fuse{t.Context(), asks}, "hub", "hub2", Steps{}, 6)
		_, err3 := v.Match(&fuse{t.Context(), asks}, Pattern{Nodes: named("a", "b"), Limit: 1})
		for i, err := range []error{err1, err2, err3} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("question %d after %d checks: got %v", i, asks, err)
			}
		}
	}
}
