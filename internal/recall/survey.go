package recall

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/community"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/search"
)

// communityType is the type of an item that sums up a community. Its id is that of
// the best linked member.
const communityType = "_community"

// rankedCommunity is a community with the hits that fall in it.
type rankedCommunity struct {
	community.Community
	hits  []*graph.Node
	score float64
}

// Survey builds an answer that is broad rather than deep: a line for each
// community, and then a few members of each in turn. Those that the question
// touches come first, and then the largest.
func Survey(view graph.View, partition *community.Partition, q Question, results ...search.Result) Answer {
	const rounds = 6
	b := newBuilder(view, q)
	hits := WorthShowing(fuse(results))
	b.Unguided = len(hits) == 0
	ranked := rankCommunities(partition, hits)
	for i, r := range ranked {
		if b.Tokens > q.Budget/3 || !b.add(r.summary()) {
			b.More, b.OverBudget = len(ranked)-i, true
			ranked = ranked[:i]
			break
		}
	}
	// Each source gives one node in a round. The best hits count even if they are in no community.
	sources := [][]*graph.Node{lists.Map(hits, func(hit search.Hit) *graph.Node { return hit.Node })}
	for _, r := range ranked {
		sources = append(sources, lists.Unique(slices.Concat(r.hits, newest(r.Members, rounds/2), r.Key)))
	}
	sources = append(sources, newest(partition.Unlinked, rounds))
	for round := range rounds {
		for _, list := range sources {
			if round >= len(list) {
				continue
			}
			// By id, since a write may have changed the node after the partition was made.
			if n := view.Node(list[round].ID); view.Shows(n) {
				b.count(b.addNode(n, nil))
			}
		}
	}
	b.Found = len(partition.Communities)+len(partition.Unlinked) > 0
	return b.Answer
}

func rankCommunities(partition *community.Partition, hits []search.Hit) []rankedCommunity {
	places := map[string]int{}
	for i, hit := range hits {
		places[hit.Node.ID] = i
	}
	ranked := make([]rankedCommunity, len(partition.Communities))
	for i, c := range partition.Communities {
		r := rankedCommunity{Community: c}
		for _, n := range c.Members {
			if place, ok := places[n.ID]; ok {
				r.hits = append(r.hits, n)
				r.score += hits[place].Score
			}
		}
		slices.SortFunc(r.hits, func(x, y *graph.Node) int { return cmp.Compare(places[x.ID], places[y.ID]) })
		ranked[i] = r
	}
	slices.SortStableFunc(ranked, func(x, y rankedCommunity) int { return cmp.Compare(y.score, x.score) })
	return ranked
}

func (r rankedCommunity) summary() Item {
	item := Item{ID: r.Key[0].ID, Type: communityType, Text: fmt.Sprintf("%s: a group of %d linked nodes", r.Label, len(r.Members))}
	item.About = lists.Map(r.Key, graph.NodeID)
	for _, n := range r.Members {
		item.StoredAt = max(item.StoredAt, n.UpdatedAt.Seconds())
	}
	return item
}

func newest(nodes []*graph.Node, most int) []*graph.Node {
	top := graph.NewTop(most, func(x, y *graph.Node) int { return graph.CompareNodes(y, x) })
	for _, n := range nodes {
		top.Add(n)
	}
	return top.Sorted()
}
