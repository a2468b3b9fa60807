package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	edgesPerNode = 3
	vocabulary   = 30_000
)

// corpus is the graph that every server is given. Any item can be made again
// from its number, so nothing is kept in RAM.
type corpus struct{ size int }

type item struct{ id, kind, name, summary string }

type relation struct{ from, kind, to string }

var (
	nodeKinds = []string{"concept", "topic", "technology", "project"}
	edgeKinds = [edgesPerNode]string{"relates_to", "uses", "part_of"}
	syllables = strings.Fields("ba ke di lo mu na re si to vu fa go hi ju pe za wo ny ca xi bro tla ski dru men par sol tin gor lum vex nor")
)

func word(n int) string {
	base := len(syllables)
	return syllables[n%base] + syllables[n/base%base] + syllables[n/base/base%base]
}

func nodeID(i int) string { return fmt.Sprintf("n%07d", i) }

// node has a name of two random words, and a summary whose words follow Zipf's law as in real text.
func (corpus) node(i int) item {
	r := rand.New(rand.NewPCG(1, uint64(i)))
	zipf := rand.NewZipf(r, 1.1, 2, vocabulary-1)
	words := make([]string, 12)
	for w := range words {
		words[w] = word(int(zipf.Uint64()))
	}
	return item{nodeID(i), nodeKinds[i%len(nodeKinds)], word(r.IntN(vocabulary)) + " " + word(r.IntN(vocabulary)), strings.Join(words, " ")}
}

func (c corpus) edges(i int) (out [edgesPerNode]relation) {
	r := rand.New(rand.NewPCG(2, uint64(i)))
	for k, kind := range edgeKinds {
		out[k] = relation{nodeID(i), kind, nodeID((i + 1 + r.IntN(c.size-1)) % c.size)}
	}
	return out
}

// sample returns the node for the nth call of a kind.
func (c corpus) sample(n int) item { return c.node(rand.New(rand.NewPCG(3, uint64(n))).IntN(c.size)) }
