package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const editedNodes = 8

// dump spells out everything that a reader can see of a graph.
func dump(g *Graph) string {
	var out strings.Builder
	fmt.Fprintln(&out, g.NodeCount(), g.EdgeCount(), g.NodeTypes(), g.EdgeTypes())
	for _, n := range g.SortedNodes() {
		fmt.Fprintf(&out, "%p %p\n", n, g.Node(n.ID))
	}
	for _, e := range g.SortedEdges() {
		fmt.Fprintf(&out, "%p %p\n", e, g.Edge(e.ID))
	}
	for i := range editedNodes + 1 {
		leaving, arriving := g.Links(nodeID(i))
		for _, links := range [][]Link{leaving, arriving} {
			for _, l := range links {
				fmt.Fprintf(&out, "%p>%p ", l.Edge, g.At(l.Other))
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

// edit adds, replaces or deletes a few of the items, and returns what it did.
func edit[T Node | Edge](d dice, items map[string]*T, size int, create func(id string) *T) []Pair[T] {
	var pairs []Pair[T]
	for _, i := range d.Perm(size)[:d.IntN(size/2)] {
		id := nodeID(i)
		p := Pair[T]{Before: items[id]}
		delete(items, id)
		if p.Before == nil || d.oneIn(2) {
			p.After = create(id)
			items[id] = p.After
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func TestApplyEqualsBuildingAfresh(t *testing.T) {
	for seed := range 100 {
		d := newDice(seed)
		g, nodes, edges := New(nil, nil), map[string]*Node{}, map[string]*Edge{}
		for round := range 15 {
			before, clone := dump(g), g.Clone()
			delta := Delta{edit(d, nodes, editedNodes, d.node), edit(d, edges, 4*editedNodes, func(id string) *Edge { return d.edge(id, editedNodes) })}
			g.Apply(delta)
			want := dump(New(slices.Collect(maps.Values(nodes)), slices.Collect(maps.Values(edges))))
			if dump(clone) != before {
				t.Fatalf("seed %d, round %d: Apply changed a clone", seed, round)
			}
			undone := g.Clone()
			undone.Apply(delta.Reverse())
			if dump(undone) != before {
				t.Fatalf("seed %d, round %d: the reverse does not undo the delta", seed, round)
			}
			if got := dump(g); got != want {
				t.Fatalf("seed %d, round %d: got\n%swant\n%s", seed, round, got, want)
			}
		}
	}
}

func TestTopKeepsTheFirstItems(t *testing.T) {
	for seed := range 300 {
		d := newDice(seed)
		n := d.IntN(12)
		top := NewTop(n, cmp.Compare[int])
		var all []int
		for left := d.IntN(60); left > 0; left-- {
			item := d.IntN(30)
			top.Add(item)
			all = append(all, item)
			if left == 1 || d.oneIn(20) {
				slices.Sort(all)
				if got, want := top.Sorted(), all[:min(n, len(all))]; !slices.Equal(got, want) {
					t.Fatalf("seed %d: got %v, want %v", seed, got, want)
				}
			}
		}
	}
}

func TestStatusOfAFactAtTimeTen(t *testing.T) {
	for _, c := range []struct {
		validity Validity
		incoming string
		want     Status
	}{
		{Validity{}, About, Active},
		{Validity{10, 11}, Supersedes, Active},
		{Validity{11, 0}, About, Upcoming},
		{Validity{11, 20}, Supersedes, Upcoming},
		{Validity{5, 10}, Supersedes, Superseded},
		{Validity{5, 10}, Contradicts, Obsolete},
		{Validity{20, 20}, About, Obsolete}, // withdrawn before it began
	} {
		fact := &Node{ID: "f", Type: Fact, Validity: c.validity}
		edges := []*Edge{{ID: "in", Type: c.incoming, SourceID: "g", TargetID: "f"}, {ID: "out", Type: Supersedes, SourceID: "f", TargetID: "g"}}
		v := View{Graph: New([]*Node{fact, {ID: "g", Type: Fact}}, edges), ValidAt: 10}
		if got := v.Status(fact); got != c.want {
			t.Errorf("%d to %d with %s: got %s, want %s", c.validity.ValidFrom, c.validity.ValidTo, c.incoming, got, c.want)
		}
	}
}
