package match

import (
	"math/bits"

	"loregraph/internal/graph"
)

// Vectors returns the embedding of a node, of length 1, or nil if it has none.
// A nil Vectors has none at all.
type Vectors func(id string) []float32

// closeMeaning is the similarity from which meaning counts as evidence.
const closeMeaning = 0.9

func (v Vectors) similarity(a, b string) (cosine float64) {
	if x, y := v(a), v(b); len(x) == len(y) {
		for i := range x {
			cosine += float64(x[i]) * float64(y[i])
		}
	}
	return cosine
}

// Close yields most pairs of nodes that are close in meaning, as indexes into nodes.
// It uses locality-sensitive hashing: each vector gives 256 bits, in 16 bands, and
// only nodes that agree in a whole band are compared.
func (v Vectors) Close(nodes []*graph.Node, yield func(a, b int, cosine float64)) {
	const bands, mostDiffering = 16, 56 // of the 256 bits
	if v == nil {
		return
	}
	var entries []entry
	signs := make([][4]uint64, len(nodes))
	width := min(16, max(2, bits.Len(uint(len(nodes))))) // so that few meet by chance
	for i, n := range nodes {
		vector := v(n.ID)
		if len(vector) == 0 {
			continue
		}
		for bit := range 256 {
			// The difference of two coordinates, since single ones lean to one side in most models.
			if vector[bit%len(vector)] > vector[(7*bit+bit/len(vector)+1)%len(vector)] {
				signs[i][bit/64] |= 1 << (bit % 64)
			}
		}
		for band := range uint64(bands) {
			entries = append(entries, entry{band<<16 | signs[i][band/4]>>(band%4*16)&(1<<width-1), int32(i), true})
		}
	}
	for _, c := range distinct(pairsByKey(entries)) {
		a, b := c.records()
		differing := 0
		for i := range signs[a] {
			differing += bits.OnesCount64(signs[a][i] ^ signs[b][i])
		}
		if differing > mostDiffering {
			continue
		}
		if cosine := v.similarity(nodes[a].ID, nodes[b].ID); cosine > closeMeaning {
			yield(a, b, cosine)
		}
	}
}
