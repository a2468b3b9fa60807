package vector

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"loregraph/internal/embed/kernel"
	"loregraph/internal/graph"
)

// blockRows is the number of vectors in a block. Blocks let the index grow
// without copying it.
const blockRows = 512

// Index holds one model's vectors by node id, and searches all of them: nothing
// to tune, and no neighbour missed. The zero value is empty and ready. It is
// safe for concurrent use.
type Index struct {
	mu         sync.RWMutex
	dimensions int
	places     map[string]int
	ids        []string
	scales     []float32
	blocks     [][]byte
}

// Match is a node and its cosine with the query.
type Match struct {
	ID    string
	Score float32
}

// Dimensions returns the size of the vectors, or 0 if there are none.
func (x *Index) Dimensions() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if len(x.ids) == 0 {
		return 0
	}
	return x.dimensions
}

// Set stores a copy of what Encode returned. It reports false for damaged bytes,
// and for a vector of another size than those in the index.
func (x *Index) Set(id string, encoded []byte) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	row, scale, ok := unpack(encoded)
	if len(x.ids) == 0 {
		x.dimensions = len(row)
		x.places = map[string]int{}
	}
	if !ok || len(row) != x.dimensions {
		return false
	}
	at, found := x.places[id]
	if !found {
		at = len(x.ids)
		x.places[id] = at
		x.ids, x.scales = append(x.ids, id), append(x.scales, 0)
		if at%blockRows == 0 {
			x.blocks = append(x.blocks, make([]byte, blockRows*x.dimensions))
		}
	}
	x.scales[at] = scale
	copy(x.row(at), row)
	return true
}

// Delete removes the vector of id, if there is one.
func (x *Index) Delete(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	at, found := x.places[id]
	if !found {
		return
	}
	last := len(x.ids) - 1
	copy(x.row(at), x.row(last))
	x.ids[at], x.scales[at] = x.ids[last], x.scales[last]
	x.places[x.ids[at]] = at
	delete(x.places, id)
	x.ids, x.scales = slices.Delete(x.ids, last, last+1), x.scales[:last]
	x.blocks = slices.Delete(x.blocks, (last+blockRows-1)/blockRows, len(x.blocks))
}

// Get returns the vector of id at unit length, or nil. Its dot product with a
// query is their cosine, and it can serve as a query itself.
func (x *Index) Get(id string) []float32 {
	x.mu.RLock()
	defer x.mu.RUnlock()
	at, found := x.places[id]
	if !found {
		return nil
	}
	v := make([]float32, x.dimensions)
	for i, b := range x.row(at) {
		v[i] = float32(int8(b)) * x.scales[at]
	}
	return v
}

// Nearest returns the k best matches that keep accepts, best first and equals
// by id. keep may be nil. It is asked only about nodes that could still be among
// the best, and must not use the index. Nothing is near a query of another size, or of no direction.
func (x *Index) Nearest(query []float32, k int, keep func(id string) bool) []Match {
	x.mu.RLock()
	defer x.mu.RUnlock()
	query = slices.Clone(query)
	if k <= 0 || len(query) != x.dimensions || !Normalize(query) {
		return nil
	}
	rounded := make([]int16, len(query))
	for i, v := range query {
		rounded[i] = int16(math.Round(float64(v) * math.MaxInt16))
	}
	top := graph.NewTop(k, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
	})
	floor, added := float32(math.Inf(-1)), 0
	buffer := make([]int32, blockRows)
	for b, block := range x.blocks {
		start := b * blockRows
		dots := buffer[:min(blockRows, len(x.ids)-start)]
		kernel.Dots(dots, rounded, block)
		for i, dot := range dots {
			score := float32(dot) * x.scales[start+i] * (1.0 / math.MaxInt16)
			if score < floor || (keep != nil && !keep(x.ids[start+i])) {
				continue
			}
			top.Add(Match{ID: x.ids[start+i], Score: score})
			added++
			if added >= k {
				floor = top.Last().Score
			}
		}
	}
	return top.Sorted()
}

func (x *Index) row(at int) []byte {
	return x.blocks[at/blockRows][at%blockRows*x.dimensions:][:x.dimensions]
}
