package graph

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

func (d dice) pattern(size int) Pattern {
	names := []string{"a", "b", "c", "d", "e"}[:1+d.IntN(5)]
	p := Pattern{Return: subset(d, names), Limit: 1 + d.IntN(40), GroupCount: d.oneIn(2), CountOnly: d.oneIn(10), Symmetric: d.steps().Symmetric}
	for _, name := range names {
		n := PatternNode{Name: name}
		switch d.IntN(10) {
		case 0, 1:
			n.ID = nodeID(d.IntN(size + 1))
		case 2, 3:
			n.Type = pick(d, someNodeTypes)
		case 4:
			n.Label = "RED"
		case 5:
			n.Where = rank(d.IntN(4))
		}
		p.Nodes = append(p.Nodes, n)
	}
	for range d.IntN(len(names) + 3) {
		e := PatternEdge{From: pick(d, names), To: pick(d, names), MinHops: 1, MaxHops: 1, Direction: pick(d, someDirections)}
		if d.oneIn(2) {
			e.Type = pick(d, someEdgeTypes)
		}
		if d.oneIn(3) {
			e.MinHops = d.IntN(4)
			e.MaxHops = e.MinHops + d.IntN(3)
		}
		if d.oneIn(8) {
			e.Where = rank(d.IntN(4))
		}
		p.Edges = append(p.Edges, e)
	}
	if d.oneIn(3) {
		p.Offset = d.IntN(6)
	}
	if p.GroupCount && d.oneIn(2) {
		p.OrderBy = append(p.OrderBy, Order{Name: "count", Descending: d.oneIn(2)})
	}
	for _, name := range subset(d, p.Return) {
		p.OrderBy = append(p.OrderBy, Order{name, "rank", d.oneIn(2)})
	}
	return p
}

// joinedPairs lists the ends of every walk that satisfies e.
func (w world) joinedPairs(e PatternEdge, symmetric map[string]bool) map[[2]*Node]bool {
	arcs := w.arcs(Steps{e.Direction, strings.Fields(e.Type), symmetric})
	pairs, walks := map[[2]*Node]bool{}, map[[2]*Node]bool{}
	for _, n := range w.nodes {
		walks[[2]*Node{n, n}] = true
	}
	for length := range e.MaxHops + 1 {
		if length >= e.MinHops {
			maps.Copy(pairs, walks)
		}
		longer := map[[2]*Node]bool{}
		for ends := range walks {
			for _, a := range arcs {
				if a.from == ends[1] && (e.Where == "" || e.Where == a.edge.Properties) {
					longer[[2]*Node{ends[0], a.to}] = true
				}
			}
		}
		walks = longer
	}
	return pairs
}

// wholeRow is a row padded with nil, so that it can key a map.
type wholeRow [5]*Node

// bindings tries every node for every name, and counts the successes by row.
func (w world) bindings(p Pattern, returned []string) map[wholeRow]int {
	var pairs []map[[2]*Node]bool
	for _, e := range p.Edges {
		pairs = append(pairs, w.joinedPairs(e, p.Symmetric))
	}
	counts, bound := map[wholeRow]int{}, map[string]*Node{}
	var assign func(rest []PatternNode)
	assign = func(rest []PatternNode) {
		if len(rest) > 0 {
			for _, n := range w.nodes {
				if x := rest[0]; cmp.Or(x.ID, n.ID) == n.ID && cmp.Or(x.Type, n.Type) == n.Type &&
					cmp.Or(x.Where, n.Properties) == n.Properties && (x.Label == "" || n.Labels != "") {
					bound[x.Name] = n
					assign(rest[1:])
				}
			}
			return
		}
		for i, e := range p.Edges {
			if !pairs[i][[2]*Node{bound[e.From], bound[e.To]}] {
				return
			}
		}
		var row wholeRow
		for i, name := range returned {
			row[i] = bound[name]
		}
		counts[row]++
	}
	assign(p.Nodes)
	return counts
}

func (w world) matches(p Pattern) Matches {
	want := Matches{Names: p.Return}
	if len(p.Return) == 0 {
		want.Names = []string{"a", "b", "c", "d", "e"}[:len(p.Nodes)]
	}
	counts, width := w.bindings(p, want.Names), len(want.Names)
	want.Total = len(counts)
	if p.CountOnly {
		return want
	}
	rows := slices.SortedFunc(maps.Keys(counts), func(a, b wholeRow) int { return slices.CompareFunc(a[:width], b[:width], CompareNodes) })
	for _, o := range slices.Backward(p.OrderBy) {
		sign := map[bool]int{false: 1, true: -1}[o.Descending]
		key := func(row wholeRow) int {
			if o.Name == "count" {
				return sign * counts[row]
			}
			if digit := row[slices.Index(want.Names, o.Name)].Text("rank"); digit != "" {
				return sign * int(digit[0])
			}
			return math.MaxInt
		}
		slices.SortStableFunc(rows, func(a, b wholeRow) int { return cmp.Compare(key(a), key(b)) })
	}
	want.HasMore = p.Offset+p.Limit < len(rows)
	for _, row := range rows[min(p.Offset, len(rows)):min(p.Offset+p.Limit, len(rows))] {
		want.Rows = append(want.Rows, row[:width])
		if p.GroupCount {
			want.Counts = append(want.Counts, counts[row])
		}
	}
	return want
}

func describe(m Matches) string {
	var rows [][]string
	for _, row := range m.Rows {
		rows = append(rows, ids(row))
	}
	return fmt.Sprintln(m.Names, rows, m.Counts, m.Total, m.HasMore, m.Cut)
}

func TestMatchAgreesWithBruteForce(t *testing.T) {
	const seeds = 4000
	withRows := 0
	for seed := range seeds {
		d := newDice(seed)
		w, p := d.world(6, 6+d.IntN(24)), d.pattern(6)
		got, err := w.view.Match(t.Context(), p)
		if want := describe(w.matches(p)); err != nil || describe(got) != want {
			t.Fatalf("seed %d, %+v: %v\n got %swant %s", seed, p, err, describe(got), want)
		}
		withRows += min(got.Total, 1)
	}
	if withRows < seeds/3 {
		t.Errorf("only %d patterns matched anything", withRows)
	}
}

func TestMatchRefusesBadPatterns(t *testing.T) {
	nodes := []PatternNode{{Name: "person"}, {Name: "project"}}
	edge := func(e PatternEdge) Pattern { return Pattern{Nodes: nodes, Edges: []PatternEdge{e}} }
	for words, p := range map[string]Pattern{
		"no nodes":                    {},
		`are called "a"`:              {Nodes: []PatternNode{{Name: "a"}, {Name: "a"}}},
		"negative":                    {Nodes: nodes, Offset: -1},
		`edges[0]: "persn" is not`:    edge(PatternEdge{From: "persn", To: "project"}),
		`Did you mean "project"`:      edge(PatternEdge{From: "person", To: "proj"}),
		"max_hops is 11":              edge(PatternEdge{MaxHops: 11}),
		"min_hops is 2":               edge(PatternEdge{MinHops: 2, MaxHops: 1}),
		"not a direction":             edge(PatternEdge{Direction: "up"}),
		"needs a list":                edge(PatternEdge{From: "person", To: "person", Where: `{"a":{"in":1}}`}),
		`return: "people"`:            {Nodes: nodes, Return: []string{"people"}},
		`order_by: "people"`:          {Nodes: nodes, OrderBy: []Order{{Name: "people"}}},
		"Add it to return":            {Nodes: nodes, Return: []string{"person"}, OrderBy: []Order{{Name: "project"}}},
		"rows have no count to order": {Nodes: nodes, OrderBy: []Order{{Name: "count"}}},
	} {
		_, err := star(1).Match(t.Context(), p)
		wantFault(t, err, fault.InvalidArgument, words)
	}
	_, err := star(1).Match(t.Context(), Pattern{Nodes: make([]PatternNode, maxPatternNodes+1)})
	wantFault(t, err, fault.TooLarge, "may have 20 nodes")
	_, err = star(1).Match(t.Context(), Pattern{Nodes: nodes[:1], OrderBy: slices.Repeat([]Order{{Name: "person"}}, maxOrders+1)})
	wantFault(t, err, fault.TooLarge, "more than 10 keys")
}
