// Package search finds and ranks nodes: it analyses their text, keeps an
// inverted index in step with the graph, and weighs what the graph knows.
package search

import (
	"cmp"
	"slices"
	"sync/atomic"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// document is what the index keeps of a node beside its profile.
type document struct {
	node     *graph.Node
	tokens   []token
	session  string
	language language
}

// Index answers searches of one graph. Any number of searches may share it;
// Follow needs it alone.
type Index struct {
	vocabulary
	documents   []document    // by handle
	profiles    []profile     // by handle
	symbols     []symbolSet   // by handle
	updated     []moment.Time // by handle
	names       nameTable
	people      atomic.Pointer[people]
	sessions    groups[string, graph.Handle] // each session's facts in the order stored
	nodeCount   int
	totalLength int
	inLanguage  [len(languages)]int // how many nodes
	leastSaving int                 // tests set it, to compare pruning with none
}

// NewIndex indexes every node of g.
func NewIndex(g *graph.Graph) *Index {
	x := &Index{leastSaving: leastSaving, sessions: groups[string, graph.Handle]{}}
	handles := make([]graph.Handle, 0, g.NodeCount())
	for h := range g.Nodes() {
		handles = append(handles, h)
	}
	x.add(g, handles)
	x.peopleBy(nil) // which most schemas agree with, so that no search has to wait for it
	return x
}

// Follow brings the index in step with g, to which d has just been applied.
func (x *Index) Follow(g *graph.Graph, d graph.Delta) {
	var old, current []graph.Handle
	for _, p := range d.Nodes {
		h, _ := g.Handle(p.Latest().ID)
		if int(h) < len(x.documents) && x.documents[h].node != nil {
			old = append(old, h)
		}
		if g.At(h) != nil {
			current = append(current, h)
		}
	}
	slices.Sort(old)
	slices.Sort(current)
	people := x.people.Load()
	people.names.remove(people.namings(x.documents, slices.Values(old)))
	blanked := x.remove(old)
	x.add(g, current)
	people.names.add(people.namings(x.documents, slices.Values(current)))
	x.sweep(blanked)
	for _, p := range d.Edges {
		for _, e := range [...]*graph.Edge{p.Before, p.After} {
			if e != nil && e.Type == graph.About {
				h, _ := g.Handle(e.SourceID)
				x.profiles[h].noteSubjects(g, h)
			}
		}
	}
	// Words that fell out of use go all at once, when they outweigh the rest.
	if x.unused > 4096+x.nodeCount+len(x.entries)/2 {
		x.compact()
	}
}

// compact drops the words that no node uses. It reads no text again.
func (x *Index) compact() {
	ids := x.dropUnused()
	for i := range x.documents {
		renumber(x.documents[i].tokens, ids)
	}
}

// add indexes the nodes at handles, which are sorted.
func (x *Index) add(g *graph.Graph, handles []graph.Handle) {
	size := g.Handles()
	x.documents, x.profiles = extended(x.documents, size), extended(x.profiles, size)
	x.symbols, x.updated = extended(x.symbols, size), extended(x.updated, size)
	namings := x.analyzeAll(g, handles)
	if x.nodeCount == 0 && len(handles) > 1 {
		x.reserve(len(handles))
	}
	steps := []func(){
		func() { x.post(handles) },
		func() {
			x.names.add(namings)
			x.sessions.add(x.tally(handles, 1), x.compareStored)
		},
	}
	inParallel(len(steps), len(handles) > leastShare, func(i int) { steps[i]() })
}

// extended leaves room to spare, or the first write after a start would copy every table.
func extended[T any](table []T, size int) []T {
	if size > cap(table) {
		table = slices.Grow(table, size+size/16-len(table))
	}
	return table[:size]
}

// remove forgets the nodes at handles, which are sorted. It only blanks their postings.
func (x *Index) remove(handles []graph.Handle) (blanked groups[termID, graph.Handle]) {
	x.sessions.remove(x.tally(handles, -1), x.compareStored)
	blanked = groups[termID, graph.Handle]{}
	var namings []naming
	for _, h := range handles {
		for _, t := range x.documents[h].tokens {
			x.use(t.word(), -1)
			x.blank(x.entries[t.word()].term, h, blanked)
		}
		namings = appendNamings(namings, h, x.documents[h].node)
		x.documents[h], x.profiles[h] = document{}, profile{}
	}
	x.names.remove(namings)
	return blanked
}

// tally counts nodes in or out of the totals, and groups them by session.
func (x *Index) tally(handles []graph.Handle, by int) groups[string, graph.Handle] {
	sessions := groups[string, graph.Handle]{}
	for _, h := range handles {
		d := &x.documents[h]
		x.nodeCount += by
		x.totalLength += by * int(x.profiles[h].length)
		x.inLanguage[d.language] += by
		if d.session != "" {
			sessions.put(d.session, h)
		}
	}
	return sessions
}

// compareStored orders nodes oldest first, the same after a restart.
func (x *Index) compareStored(a, b graph.Handle) int {
	if order := cmp.Compare(x.profiles[a].created, x.profiles[b].created); order != 0 {
		return order
	}
	return cmp.Compare(x.documents[a].node.ID, x.documents[b].node.ID)
}
