// Package search finds and ranks nodes by their words. It keeps an inverted index in
// step with the graph, and scores with BM25 and the signals in signals.go.
//
// Index.Search goes through these steps: read the question (question.go), score the
// nodes that hold its words (match.go), add costlier evidence for the best of them
// (rank.go, candidates.go), and measure how much of the question each meets (coverage.go).
package search

import (
	"cmp"
	"slices"
	"sync/atomic"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// document is what the index keeps of a node beside its profile.
type document struct {
	node     *graph.Node
	tokens   []token
	session  string
	language language
}

// Index answers searches of one graph. Any number of searches may run at once, but none during Follow.
type Index struct {
	vocabulary
	ofTalk      bool          // it holds the chats and messages, and else all other nodes
	documents   []document    // by handle
	profiles    []profile     // by handle
	symbols     []symbolSet   // by handle
	updated     []moment.Time // by handle
	names       nameTable
	roles       nameTable // by phraseKey
	people      atomic.Pointer[people]
	sessions    groups[string, graph.Handle] // each session's facts in the order stored
	spokenIn    map[string]int               // by session: how many of its facts sound like talk
	chatsIn     map[string]int               // by project: how many chats were held in it
	nodeCount   int
	totalLength int
	inLanguage  [len(languages)]int // how many nodes
	leastSaving int                 // the constant of that name, unless a test turns pruning on or off
}

// NewIndex indexes every node of g but the chats and their messages.
func NewIndex(g *graph.Graph) *Index { return newIndex(g, false) }

func newIndex(g *graph.Graph, ofTalk bool) *Index {
	x := &Index{ofTalk: ofTalk, leastSaving: leastSaving, sessions: groups[string, graph.Handle]{}, spokenIn: map[string]int{}, chatsIn: map[string]int{}}
	handles := make([]graph.Handle, 0, g.NodeCount())
	for h, n := range g.Nodes() {
		if x.holds(n) {
			handles = append(handles, h)
		}
		if n.Type == graph.Chat {
			for _, l := range g.Out(h) {
				x.countChat(l.Edge, 1)
			}
		}
	}
	x.add(g, handles)
	x.peopleBy(nil) // built now by the conventional type names, which fits most schemas, so that the first search is quick
	return x
}

func (x *Index) holds(n *graph.Node) bool { return n != nil && n.IsChatOrMessage() == x.ofTalk }

// countChat adds an edge to chatsIn (by is 1) or subtracts it (-1), if it says where a chat was held.
func (x *Index) countChat(e *graph.Edge, by int) {
	if e != nil && e.Type == graph.HeldIn {
		x.chatsIn[e.TargetID] += by
	}
}

// linkCount counts the edges that lead to a node, without those of chats: a project's facts must rank the same with and without them.
func (s *search) linkCount(h graph.Handle) int {
	return len(s.view.In(h)) - s.chatsIn[s.view.At(h).ID]
}

// Follow brings the index in step with g, to which d has just been applied.
func (x *Index) Follow(g *graph.Graph, d graph.Delta) {
	var old, current []graph.Handle
	changed := func(id string) {
		h, _ := g.Handle(id)
		if int(h) < len(x.documents) && x.documents[h].node != nil {
			old = append(old, h)
		}
		if x.holds(g.At(h)) {
			current = append(current, h)
		}
	}
	for _, p := range d.Nodes {
		changed(p.Latest().ID)
	}
	for _, p := range d.Edges {
		if e := p.Latest(); x.ofTalk && e.Type == graph.MessageOf {
			changed(e.SourceID)
		}
		x.countChat(p.Before, -1)
		x.countChat(p.After, 1)
	}
	old, current = lists.SortedSet(old), lists.SortedSet(current)
	people := x.people.Load()
	people.names.remove(people.nameEntries(x.documents, slices.Values(old)))
	blanked := x.remove(old)
	x.add(g, current)
	people.names.add(people.nameEntries(x.documents, slices.Values(current)))
	x.sweep(blanked)
	for _, p := range d.Edges {
		for _, e := range [...]*graph.Edge{p.Before, p.After} {
			if e != nil && !x.ofTalk && graph.IsFactLink(e.Type) {
				h, _ := g.Handle(e.SourceID)
				x.profiles[h].noteSubjects(g, h)
			}
		}
	}
	// Unused words are dropped in one batch, once there are many of them.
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
	names, roles := x.analyzeAll(g, handles)
	if x.nodeCount == 0 && len(handles) > 1 {
		x.reserve(len(handles))
	}
	steps := []func(){
		func() { x.post(handles) },
		func() {
			x.names.add(names)
			x.roles.add(roles)
			x.sessions.add(x.tally(handles, 1), x.compareInSession)
		},
	}
	inParallel(len(steps), len(handles) > leastPerWorker, func(i int) { steps[i]() })
}

// extended grows a table to size, with spare room so that the first write after a start copies nothing.
func extended[T any](table []T, size int) []T {
	if size > cap(table) {
		table = slices.Grow(table, size+size/16-len(table))
	}
	return table[:size]
}

// remove forgets the nodes at handles, which are sorted. It blanks their postings, for sweep to remove.
func (x *Index) remove(handles []graph.Handle) (blanked groups[termID, graph.Handle]) {
	x.sessions.remove(x.tally(handles, -1), x.compareInSession)
	blanked = groups[termID, graph.Handle]{}
	var names, roles []nameEntry
	for _, h := range handles {
		for _, t := range x.documents[h].tokens {
			x.use(t.word(), -1)
			x.blank(x.entries[t.word()].term, h, blanked)
		}
		names = appendNameEntries(names, h, nameKeys(x.documents[h].node))
		roles = appendNameEntries(roles, h, roleKeys(x.documents[h].node))
		x.documents[h], x.profiles[h] = document{}, profile{}
	}
	x.names.remove(names)
	x.roles.remove(roles)
	return blanked
}

// tally adds nodes to the totals (by is 1) or subtracts them (-1), and returns them grouped by session.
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
		if d.session != "" && x.profiles[h].traits&spoken != 0 {
			x.spokenIn[d.session] += by
			if x.spokenIn[d.session] == 0 {
				delete(x.spokenIn, d.session)
			}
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
