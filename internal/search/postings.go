package search

import (
	"cmp"
	"math"
	"slices"

	"loregraph/internal/graph"
)

// posting says that a node holds a term.
type posting struct {
	node    graph.Handle
	length  uint16 // the node's, kept here so that scoring reads one array
	count   uint8  // occurrences, weighted by field; 0 while blank
	inLabel bool
}

// postingBound is an upper bound: no posting that a term has ever had scores more than it would.
type postingBound struct {
	length  uint16
	count   uint8
	inLabel bool
}

func comparePosting(p posting, h graph.Handle) int { return cmp.Compare(p.node, h) }

// post enters analysed nodes, whose handles are sorted, in the postings.
func (x *Index) post(handles []graph.Handle) {
	disordered := map[termID]int{} // for each list that is no longer sorted: where its new postings start
	for _, h := range handles {
		length := x.profiles[h].length
		for _, t := range x.documents[h].tokens {
			term := x.entries[t.word()].term
			p, top := x.postingFor(term, h, disordered), &x.bounds[term]
			p.count = uint8(min(int(p.count)+fieldCounts[t.field()], math.MaxUint8))
			p.length = length
			p.inLabel = p.inLabel || t.field() == inLabel
			*top = postingBound{min(top.length, length), max(top.count, p.count), top.inLabel || p.inLabel}
		}
	}
	for term, split := range disordered {
		mergeTail(x.postings[term], split, func(a, b posting) int { return cmp.Compare(a.node, b.node) })
	}
}

// postingFor returns a node's posting, which it adds at the end if there is none.
func (x *Index) postingFor(term termID, h graph.Handle, disordered map[termID]int) *posting {
	list := x.postings[term]
	n := len(list)
	if n > 0 && list[n-1].node == h {
		return &list[n-1]
	}
	if sorted, known := disordered[term]; known || (n > 0 && list[n-1].node > h) {
		sorted = cmp.Or(sorted, n)
		if i, ok := slices.BinarySearchFunc(list[:sorted], h, comparePosting); ok {
			return &list[i]
		}
		disordered[term] = sorted
	}
	x.postings[term] = append(list, posting{node: h})
	return &x.postings[term][n]
}

// blank empties a posting but keeps its place. An edit leaves most words as
// they were, and taking a common one out and in again would move a long list twice.
func (x *Index) blank(term termID, h graph.Handle, blanked groups[termID, graph.Handle]) {
	if done := blanked[term]; len(done) == 0 || done[len(done)-1] != h {
		i, _ := slices.BinarySearchFunc(x.postings[term], h, comparePosting)
		x.postings[term][i] = posting{node: h}
		blanked.put(term, h)
	}
}

// sweep removes the postings that are still blank.
func (x *Index) sweep(blanked groups[termID, graph.Handle]) {
	for term, handles := range blanked {
		list := x.postings[term]
		x.postings[term] = without(list, slices.DeleteFunc(handles, func(h graph.Handle) bool {
			i, ok := slices.BinarySearchFunc(list, h, comparePosting)
			return !ok || list[i].count > 0
		}), comparePosting)
	}
}
