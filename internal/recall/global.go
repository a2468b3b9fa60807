package recall

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/community"
	"loregraph/internal/graph"
	"loregraph/internal/search"
)

// communityType is the type of an item that sums up a community. Its id is that of
// the best linked member.
const communityType = "_community"

// theme is a community with the hits that fall in it.
type theme struct {
	community.Community
	hits  []*graph.Node
	score float64
}

// Survey builds an answer that is broad rather than deep: a line for each
// community, and then a few members of each in turn. Those that the question
// touches come first, and then the largest.
func Survey(view graph.View, partition *community.Partition, question string, found search.Result, budget int) Answer {
	const rounds = 6
	g := newGathering(view, question, budget)
	themes := themesOf(partition, found)
	for i, t := range themes {
		if g.Tokens > budget/3 || !g.add(t.summary()) {
			themes, g.More = themes[:i], true
			break
		}
	}
	var lists [][]*graph.Node
	for _, t := range themes {
		lists = append(lists, t.samples(rounds))
	}
	lists = append(lists, newest(partition.Unlinked, rounds))
	if found.Found() { // the best hits count even if they are in no community
		lists = slices.Insert(lists, 0, strongHits(found))
	}
	for round := range rounds {
		for _, list := range lists {
			if round < len(list) {
				g.addNode(view.Node(list[round].ID)) // the partition may be a write behind
			}
		}
	}
	g.Found = len(partition.Communities)+len(partition.Unlinked) > 0
	return g.Answer
}

func themesOf(partition *community.Partition, found search.Result) []theme {
	places := map[string]int{}
	if found.Found() {
		for i, hit := range found.Hits {
			places[hit.Node.ID] = i
		}
	}
	themes := make([]theme, len(partition.Communities))
	for i, c := range partition.Communities {
		t := theme{Community: c}
		for _, n := range c.Members {
			if place, ok := places[n.ID]; ok {
				t.hits, t.score = append(t.hits, n), t.score+found.Hits[place].Score
			}
		}
		slices.SortFunc(t.hits, func(a, b *graph.Node) int { return cmp.Compare(places[a.ID], places[b.ID]) })
		themes[i] = t
	}
	slices.SortStableFunc(themes, func(a, b theme) int { return cmp.Compare(b.score, a.score) })
	return themes
}

func (t theme) summary() Item {
	item := Item{ID: t.Key[0].ID, Type: communityType, Text: fmt.Sprintf("%s: a group of %d linked nodes", t.Label, len(t.Members))}
	for _, n := range t.Key {
		item.About = append(item.About, n.ID)
	}
	for _, n := range t.Members {
		item.StoredAt = max(item.StoredAt, n.UpdatedAt.Seconds())
	}
	return item
}

// samples returns the members to show: hits, the newest, and the key members.
func (t theme) samples(most int) []*graph.Node {
	var samples []*graph.Node
	for _, n := range slices.Concat(t.hits, newest(t.Members, most/2), t.Key) {
		if len(samples) < most && !slices.Contains(samples, n) {
			samples = append(samples, n)
		}
	}
	return samples
}

func newest(nodes []*graph.Node, most int) []*graph.Node {
	top := graph.NewTop(most, func(a, b *graph.Node) int { return graph.CompareNodes(b, a) })
	for _, n := range nodes {
		top.Add(n)
	}
	return top.Sorted()
}
