// Package community divides a memory into groups of closely linked nodes.
package community

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"loregraph/internal/community/cluster"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/snapshot"
)

// Community is a group of nodes that are linked more to each other than to the rest.
type Community struct {
	Label string // the names of its first key members
	// Members has things first and facts and passages last, each part by its
	// number of links within the community. Key is the first few things.
	Members, Key []*graph.Node
}

// Partition is what holds now, divided into communities. Callers share it, and must not alter it.
type Partition struct {
	Communities []Community   // largest first
	Unlinked    []*graph.Node // in no community; oldest first
}

// Finder finds the communities of one memory, and keeps them until it changes.
type Finder struct {
	memory *memory.Memory
	lock   *semaphore.Weighted // guards the rest; unlike a mutex, it lets a caller give up waiting
	cached *Partition
	expiry snapshot.Expiry
}

// NewFinder returns a Finder that has done no work yet.
func NewFinder(m *memory.Memory) *Finder { return &Finder{memory: m, lock: semaphore.NewWeighted(1)} }

// Communities returns the present partition. Don't call it inside Read or Update.
func (f *Finder) Communities(ctx context.Context) (*Partition, error) {
	if err := f.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer f.lock.Release(1)
	if f.cached != nil && f.expiry.Fresh(f.memory) {
		return f.cached, nil
	}
	state, now, err := snapshot.Take(ctx, f.memory, 0)
	if err != nil {
		return nil, err
	}
	f.expiry = snapshot.ExpiryOf(state, now)
	f.cached, err = divide(ctx, graph.View{Graph: state.Graph, ValidAt: now})
	return f.cached, err
}

func divide(ctx context.Context, view graph.View) (*Partition, error) {
	// Members are numbered by age, since handles differ after a restart.
	nodes := slices.DeleteFunc(view.SortedNodes(), func(n *graph.Node) bool { return !view.Shows(n) || n.ID == graph.BootstrapID })
	numbers := make([]int, view.Handles()) // by handle: the member's number plus one, or 0 for a node that is left out
	for i, n := range nodes {
		h, _ := view.Handle(n.ID)
		numbers[h] = i + 1
	}
	var edges []cluster.Edge
	for h := range view.Nodes() {
		for _, l := range view.Out(h) {
			if l.Other != h && numbers[h] > 0 && numbers[l.Other] > 0 && view.ShowsEdge(l.Edge) {
				edges = append(edges, cluster.Edge{A: numbers[h] - 1, B: numbers[l.Other] - 1})
			}
		}
	}
	groups, err := cluster.Split(ctx, len(nodes), edges)
	if err != nil {
		return nil, err
	}
	links := make([]int, len(nodes))     // by member: its links within its own community
	members := make([][]int, len(nodes)) // by community
	for _, e := range edges {
		if groups[e.A] == groups[e.B] {
			links[e.A]++
			links[e.B]++
		}
	}
	for i, g := range groups {
		members[g] = append(members[g], i)
	}
	partition := &Partition{}
	for i, g := range groups {
		switch group := members[g]; {
		case len(group) == 1:
			partition.Unlinked = append(partition.Unlinked, nodes[i])
		case len(group) > 1:
			slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(links[b], links[a]) })
			partition.Communities = append(partition.Communities, newCommunity(nodes, group))
			members[g] = nil // its other members must not add it again
		}
	}
	slices.SortStableFunc(partition.Communities, func(a, b Community) int { return cmp.Compare(len(b.Members), len(a.Members)) })
	return partition, nil
}

func newCommunity(nodes []*graph.Node, group []int) Community {
	const keyMembers, named = 5, 3
	members := lists.Map(group, func(i int) *graph.Node { return nodes[i] })
	statements := lists.Filter(members, (*graph.Node).IsStatement)
	things := slices.DeleteFunc(members, (*graph.Node).IsStatement)
	c := Community{Members: slices.Concat(things, statements)}
	c.Key = c.Members[:min(keyMembers, cmp.Or(len(things), len(statements)))]
	names := lists.Map(c.Key[:min(named, len(c.Key))], (*graph.Node).ShortName)
	c.Label = strings.Join(names, ", ")
	return c
}
