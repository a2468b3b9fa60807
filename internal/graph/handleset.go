package graph

import "sync"

// handleSet is a set that remembers the order of its members. It empties in
// constant time, so a small question on a large graph stays cheap.
type handleSet struct {
	members []Handle
	places  []uint32 // by handle: its index in members; stale unless members has the handle there
}

var handleSets = sync.Pool{New: func() any { return new(handleSet) }}

// getSet returns an empty set from the pool that fits every handle of g.
func (g *Graph) getSet() *handleSet {
	s := handleSets.Get().(*handleSet)
	if size := g.Handles(); len(s.places) < size {
		s.places = make([]uint32, size+size/8) // room for the graph to grow
	}
	s.clear()
	return s
}

// release puts the set back in the pool. The set may be nil.
func (s *handleSet) release() {
	if s != nil {
		handleSets.Put(s)
	}
}

func (s *handleSet) clear() { s.members = s.members[:0] }

func (s *handleSet) has(h Handle) bool {
	place := s.places[h]
	return int(place) < len(s.members) && s.members[place] == h
}

func (s *handleSet) lacks(h Handle) bool { return !s.has(h) }

// add takes a handle that is not yet a member.
func (s *handleSet) add(h Handle) {
	s.places[h] = uint32(len(s.members))
	s.members = append(s.members, h)
}
