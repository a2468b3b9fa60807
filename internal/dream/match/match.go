// Package match finds nodes that may be the same thing. It compares only those
// that share a rare key, and adds up the evidence for and against each pair.
package match

import (
	"context"
	"math"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/schema"
)

// Pair is two nodes that are probably one thing.
type Pair struct {
	A, B      *graph.Node
	Score     float64 // above 0.5, at most 0.99
	ambiguity float64 // the weight that their names lose, because other nodes have similar ones
	cosine    float64 // if they are close in meaning
}

// column counts the values of one property of one type.
type column struct{ values, distinct int32 }

// Matcher knows how common each word and value is in one memory.
type Matcher struct {
	schema      *schema.Schema
	family      func(typeName string) string
	words       map[uint64]int32
	valueCounts map[uint64]int32
	columns     map[uint64]column
}

// New returns a Matcher. family gives all the spellings of a type one name.
func New(s *schema.Schema, family func(typeName string) string) *Matcher {
	return &Matcher{s, family, map[uint64]int32{}, map[uint64]int32{}, map[uint64]column{}}
}

// Pairs returns the likely duplicates among nodes, which come oldest first. Call it once.
func (m *Matcher) Pairs(ctx context.Context, view graph.View, nodes []*graph.Node, vectors Vectors) ([]Pair, error) {
	records := make([]*record, len(nodes))
	for i, n := range nodes {
		records[i] = m.record(n)
		m.count(records[i])
	}
	candidates := m.candidates(view, records)
	cosines := map[indexPair]float64{}
	vectors.Close(nodes, func(a, b int, cosine float64) {
		c := pairOf(int32(a), int32(b))
		candidates = append(candidates, c)
		cosines[c] = cosine
	})
	candidates = lists.SortedSet(candidates)
	nameClues := make([]clue, len(candidates))
	lookalikes := make([]int, len(records)) // by record: how many others have a similar name
	for i, c := range candidates {
		a, b := c.records()
		nameClues[i] = m.nameClue(records[a], records[b])
		if nameClues[i].weight > 0 && records[a].family == records[b].family {
			lookalikes[a]++
			lookalikes[b]++
		}
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	var pairs []Pair
	for i, c := range candidates {
		a, b := c.records()
		names := nameClues[i]
		if names == neverSame {
			continue
		}
		// "J. Ruiz" says little where José and Juan Ruiz both fit.
		ambiguity := 2 * math.Log(float64(max(1, lookalikes[a], lookalikes[b])))
		if names.weight >= reordered.weight {
			ambiguity /= 3
		}
		t := evidence{weight: names.weight - ambiguity}
		m.weigh(&t, view, records[a], records[b], names, cosines[c])
		if t.weight > 0 {
			pairs = append(pairs, Pair{nodes[a], nodes[b], min(0.99, 1/(1+math.Exp(-t.weight/2))), ambiguity, cosines[c]})
		}
	}
	return pairs, ctx.Err()
}

// Explain judges a pair again as the view has it, and gives the evidence if it still holds.
func (m *Matcher) Explain(view graph.View, p Pair) (text string, holds bool) {
	const most = 6
	a, b := m.record(view.Node(p.A.ID)), m.record(view.Node(p.B.ID))
	names := m.nameClue(a, b)
	t := evidence{weight: names.weight - p.ambiguity, explain: true}
	if names.weight > otherWord.weight && names.text != "" {
		t.pros = []string{names.text}
	} else if names.text != "" {
		t.cons = []string{names.text}
	}
	m.weigh(&t, view, a, b, names, p.cosine)
	text = strings.Join(t.pros[:min(most, len(t.pros))], ", ")
	if len(t.cons) > 0 {
		text += "; against it: " + strings.Join(t.cons[:min(most, len(t.cons))], ", ")
	}
	return text, t.weight > 0
}

func (m *Matcher) count(r *record) {
	if len(r.names) > 0 {
		for _, word := range r.names[0].words {
			m.words[hash(word)]++
		}
	}
	for _, f := range r.fields {
		c := m.columns[f.column]
		m.valueCounts[f.valueHash]++
		if m.valueCounts[f.valueHash] == 1 {
			c.distinct++
		}
		c.values++
		m.columns[f.column] = c
	}
}
