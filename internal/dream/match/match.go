// Package match finds nodes that may be the same thing. It compares only those
// that share a telling key, and adds up the evidence for and against each pair.
package match

import (
	"context"
	"math"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/schema"
)

// Pair is two nodes that are probably one thing.
type Pair struct {
	A, B   *graph.Node
	Score  float64 // above 0.5, at most 0.99
	doubt  float64 // what other candidates take from the likeness of their names
	cosine float64 // if they are close in meaning
}

type column struct{ cells, distinct int32 }

// Matcher knows how common each word and value is in one memory.
type Matcher struct {
	schema  *schema.Schema
	family  func(typeName string) string
	words   map[uint64]int32
	cells   map[uint64]int32
	columns map[uint64]column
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
	candidates, cosines := m.candidates(view, records), map[couple]float64{}
	vectors.Close(nodes, func(a, b int, cosine float64) {
		c := coupleOf(int32(a), int32(b))
		candidates, cosines[c] = append(candidates, c), cosine
	})
	candidates = distinct(candidates)
	likenesses, rivals := make([]clue, len(candidates)), make([]int, len(records))
	for i, c := range candidates {
		a, b := c.records()
		if likenesses[i] = m.likeness(records[a], records[b]); likenesses[i].weight > 0 && records[a].family == records[b].family {
			rivals[a]++
			rivals[b]++
		}
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	var pairs []Pair
	for i, c := range candidates {
		a, b := c.records()
		names := likenesses[i]
		if names == apart {
			continue
		}
		// "J. Ruiz" says little where José and Juan Ruiz both fit.
		doubt := 2 * math.Log(float64(max(1, rivals[a], rivals[b])))
		if names.weight >= reordered.weight {
			doubt /= 3
		}
		t := tally{weight: names.weight - doubt}
		if m.weigh(&t, view, records[a], records[b], names, cosines[c]); t.weight > 0 {
			pairs = append(pairs, Pair{nodes[a], nodes[b], min(0.99, 1/(1+math.Exp(-t.weight/2))), doubt, cosines[c]})
		}
	}
	return pairs, ctx.Err()
}

// Explain judges a pair again as the view has it, and gives the evidence if it still holds.
func (m *Matcher) Explain(view graph.View, p Pair) (evidence string, holds bool) {
	const most = 6
	a, b := m.record(view.Node(p.A.ID)), m.record(view.Node(p.B.ID))
	names := m.likeness(a, b)
	t := tally{weight: names.weight - p.doubt, explain: true}
	if names.weight > otherWord.weight && names.text != "" {
		t.pros = []string{names.text}
	} else {
		t.contras = slices.DeleteFunc([]string{names.text}, func(text string) bool { return text == "" })
	}
	m.weigh(&t, view, a, b, names, p.cosine)
	if evidence = strings.Join(t.pros[:min(most, len(t.pros))], ", "); len(t.contras) > 0 {
		evidence += "; against it: " + strings.Join(t.contras[:min(most, len(t.contras))], ", ")
	}
	return evidence, t.weight > 0
}

func (m *Matcher) count(r *record) {
	if len(r.names) > 0 {
		for _, word := range r.names[0].words {
			m.words[hash(word)]++
		}
	}
	for _, f := range r.fields {
		c := m.columns[f.column]
		if m.cells[f.cell]++; m.cells[f.cell] == 1 {
			c.distinct++
		}
		c.cells++
		m.columns[f.column] = c
	}
}

func (m *Matcher) candidates(view graph.View, records []*record) []couple {
	entries := make([]entry, 0, 12*len(records))
	for i, r := range records {
		m.keys(r, func(key uint64, whole bool) { entries = append(entries, entry{key, int32(i), whole}) })
	}
	identities := map[string]bool{}
	for name := range view.EdgeTypes() {
		identities[name] = m.saysSame(name)
	}
	for i, r := range records {
		out, in := view.Links(r.ID)
		for _, links := range [][]graph.Link{out, in} {
			for _, l := range links {
				if identities[l.Edge.Type] {
					entries = append(entries, entry{mix(3, hash(l.Edge.ID)), int32(i), false})
				}
			}
		}
	}
	return couples(entries)
}

func distinct(found []couple) []couple {
	slices.Sort(found)
	return slices.Compact(found)
}
