package cluster

import (
	"math/rand/v2"
	"slices"
	"testing"

	"loregraph/internal/lists"
)

// planted makes groups of equal size, with one tie in ten leading anywhere.
func planted(groups, size int) (edges []Edge) {
	random := rand.New(rand.NewPCG(3, 4))
	for a := range groups * size {
		for range 5 {
			b := a/size*size + random.IntN(size)
			if random.IntN(10) == 0 {
				b = random.IntN(groups * size)
			}
			edges = append(edges, Edge{a, b})
		}
	}
	return edges
}

func TestPlantedGroupsAreFoundAlikeEveryTime(t *testing.T) {
	for _, c := range []struct{ groups, size int }{{8, 30}, {25, 400}} {
		edges := planted(c.groups, c.size)
		first, err := Split(t.Context(), c.groups*c.size, edges)
		if err != nil {
			t.Fatal(err)
		}
		slices.Reverse(edges)
		if again, _ := Split(t.Context(), c.groups*c.size, edges); !slices.Equal(first, again) {
			t.Errorf("%v: a second run differs", c)
		}
		right, found := 0, map[int]bool{}
		for group := range slices.Chunk(first, c.size) {
			usual := slices.Sorted(slices.Values(group))[c.size/2]
			found[usual] = true
			right += len(slices.DeleteFunc(slices.Clone(group), func(g int) bool { return g != usual }))
		}
		if len(found) != c.groups || right < len(first)*95/100 {
			t.Errorf("%v: %d communities, and %d of %d members in their own", c, len(found), right, len(first))
		}
	}
}

func TestMembersWithNoTiesStayApart(t *testing.T) {
	for members := range 4 {
		if groups, err := Split(t.Context(), members, nil); err != nil || !slices.Equal(groups, lists.Indexes(members)) {
			t.Errorf("%d members: %v, %v", members, groups, err)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	edges := planted(100, 1000)
	for b.Loop() {
		if _, err := Split(b.Context(), 100_000, edges); err != nil {
			b.Fatal(err)
		}
	}
}
