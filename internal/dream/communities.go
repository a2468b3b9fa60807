package dream

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"loregraph/internal/dream/cluster"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// Community is a group of nodes that are linked more to each other than to the rest.
type Community struct {
	Label string // the names of its first key members
	// Members has things first and facts and passages last, each part by its
	// number of links within the community. Key is the first few things.
	Members, Key []*graph.Node
}

// Atlas divides what holds now into communities. Callers share it, and must not alter it.
type Atlas struct {
	Communities []Community   // largest first
	Unlinked    []*graph.Node // in no community; oldest first
}

// Surveyor finds the communities of one memory.
type Surveyor struct {
	memory *memory.Memory
	turn
	atlas *Atlas
	life
}

// NewSurveyor returns a Surveyor that has done no work yet.
func NewSurveyor(m *memory.Memory) *Surveyor { return &Surveyor{memory: m, turn: newTurn()} }

// Communities returns the atlas of the memory, which is worked out once per
// change. Don't call it inside Read or Update.
func (s *Surveyor) Communities(ctx context.Context) (*Atlas, error) {
	if err := s.take(ctx); err != nil {
		return nil, err
	}
	defer s.give()
	if s.atlas != nil && s.lasts(s.memory) {
		return s.atlas, nil
	}
	state, now, err := snapshot(ctx, s.memory, 0)
	if err != nil {
		return nil, err
	}
	s.atlas, err = survey(ctx, graph.View{Graph: state.Graph, ValidAt: now})
	s.life = lifeOf(state, now)
	return s.atlas, err
}

func survey(ctx context.Context, view graph.View) (*Atlas, error) {
	// Members are numbered by age, since handles differ after a restart.
	nodes := slices.DeleteFunc(view.SortedNodes(), func(n *graph.Node) bool { return !view.Shows(n) || n.ID == graph.BootstrapID })
	numbers := make([]int, view.Handles()) // one above the member's number
	for i, n := range nodes {
		h, _ := view.Handle(n.ID)
		numbers[h] = i + 1
	}
	var ties []cluster.Tie
	for h := range view.Nodes() {
		for _, l := range view.Out(h) {
			if l.Other != h && numbers[h] > 0 && numbers[l.Other] > 0 && view.ShowsEdge(l.Edge) {
				ties = append(ties, cluster.Tie{A: numbers[h] - 1, B: numbers[l.Other] - 1})
			}
		}
	}
	groups, err := cluster.Split(ctx, len(nodes), ties)
	if err != nil {
		return nil, err
	}
	links, members := make([]int, len(nodes)), make([][]int, len(nodes))
	for _, t := range ties {
		if groups[t.A] == groups[t.B] {
			links[t.A]++
			links[t.B]++
		}
	}
	for i, g := range groups {
		members[g] = append(members[g], i)
	}
	atlas := &Atlas{}
	for i, g := range groups {
		switch group := members[g]; {
		case len(group) == 1:
			atlas.Unlinked = append(atlas.Unlinked, nodes[i])
		case len(group) > 1:
			slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(links[b], links[a]) })
			atlas.Communities, members[g] = append(atlas.Communities, newCommunity(nodes, group)), nil
		}
	}
	slices.SortStableFunc(atlas.Communities, func(a, b Community) int { return cmp.Compare(len(b.Members), len(a.Members)) })
	return atlas, nil
}

func newCommunity(nodes []*graph.Node, group []int) Community {
	const keyMembers, named = 5, 3
	var things, statements []*graph.Node
	for _, i := range group {
		if n := nodes[i]; n.Type == graph.Fact || n.Type == graph.Passage {
			statements = append(statements, n)
		} else {
			things = append(things, n)
		}
	}
	c := Community{Members: slices.Concat(things, statements)}
	c.Key = c.Members[:min(keyMembers, cmp.Or(len(things), len(statements)))]
	var names []string
	for _, n := range c.Key[:min(named, len(c.Key))] {
		names = append(names, caption(n))
	}
	c.Label = strings.Join(names, ", ")
	return c
}

// caption is what to call a node in a sentence.
func caption(n *graph.Node) string {
	const longest = 60
	text := cmp.Or(n.Name(), n.Text("text"), n.ID)
	if runes := []rune(text[:min(len(text), 4*longest+4)]); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
