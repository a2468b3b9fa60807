package match

import (
	"cmp"
	"math/bits"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

const (
	largestBlock = 10 // a key that more records share says too little
	rareValue    = 6  // a value is rare if at most so many records have it
	window       = 3  // among many records with one name, each is compared with so many others
)

// entry files a record under a key. Only records with a key in common are compared.
type entry struct {
	key    uint64
	record int32
	whole  bool // the key is a whole name
}

// indexPair is two records by their numbers, the lower first.
type indexPair uint64

func pairOf(a, b int32) indexPair { return indexPair(min(a, b))<<32 | indexPair(max(a, b)) }

func (c indexPair) records() (a, b int) { return int(c >> 32), int(uint32(c)) }

// pairsByKey returns the pairs that share a rare key. Each entry yields a bounded number.
func pairsByKey(entries []entry) (found []indexPair) {
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.record, b.record)
	})
	for len(entries) > 0 {
		size := 1
		for size < len(entries) && entries[size].key == entries[0].key {
			size++
		}
		block, followers := entries[:size], largestBlock
		entries = entries[size:]
		if size > largestBlock { // only whole names count, and each meets just the next few
			block = slices.DeleteFunc(block, func(e entry) bool { return !e.whole })
			followers = window
		}
		for i, a := range block {
			for _, b := range block[i+1 : min(len(block), i+1+followers)] {
				if a.record != b.record {
					found = append(found, pairOf(a.record, b.record))
				}
			}
		}
	}
	return found
}

// keys calls emit with each key of a record.
func (m *Matcher) keys(r *record, emit func(key uint64, whole bool)) {
	for _, f := range r.fields {
		if holders := m.valueCounts[f.valueHash]; holders > 1 && holders <= rareValue {
			emit(f.valueHash, false)
		}
	}
	for _, n := range r.names {
		emit(hash(n.joined), true)
		// Sums of hashes make keys that ignore the order of words.
		scope := mix(hash(r.family), hash(n.numbers))
		all := scope
		for _, word := range n.words {
			all += hash(word)
		}
		emit(all, true)
		if n.acronym() != "" {
			emit(scope+hash(n.acronym()), false)
		}
		if len(n.words) == 1 {
			typoKeys(n.joined, func(key uint64) { emit(scope+key, false) })
			continue
		}
		const mostWords = 8
		for _, word := range n.words[:min(len(n.words), mostWords)] {
			if IsNumber(word) {
				continue
			}
			// A word with a typo still has the right start or the right end.
			rest := all - hash(word)
			emit(rest, false)
			emit(rest+hash(initial(word)), false)
			if len(word) > 3 {
				emit(rest+mix(1, hash(word[:3])), false)
				emit(rest+mix(2, hash(word[len(word)-2:])), false)
			}
		}
	}
}

// typoKeys yields keys of which two words share one if they are a typo apart, or begin alike.
func typoKeys(word string, yield func(uint64)) {
	const shortest, stem, longest = 4, 6, 40
	if len(word) < shortest || len(word) > longest {
		return
	}
	for i := range word {
		yield(hash(word[:i] + word[i+len(initial(word[i:])):]))
	}
	if len(word) >= stem {
		yield(mix(1, hash(word[:stem])))
	}
}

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
	for _, c := range lists.SortedSet(pairsByKey(entries)) {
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

func (m *Matcher) candidates(view graph.View, records []*record) []indexPair {
	entries := make([]entry, 0, 12*len(records))
	identities := map[string]bool{}
	for name := range view.EdgeTypes() {
		identities[name] = m.isIdentityEdge(name)
	}
	for i, r := range records {
		m.keys(r, func(key uint64, whole bool) { entries = append(entries, entry{key, int32(i), whole}) })
		for _, l := range slices.Concat(view.Links(r.ID)) {
			if identities[l.Edge.Type] { // both ends get the edge's id as a key, and so are compared
				entries = append(entries, entry{mix(3, hash(l.Edge.ID)), int32(i), false})
			}
		}
	}
	return pairsByKey(entries)
}
