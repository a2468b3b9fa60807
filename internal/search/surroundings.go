package search

import (
	"loregraph/internal/graph"
	"loregraph/schema"
)

// markSurroundings marks a node, its neighbours, whatever is part of it at any
// depth, and the facts about all these.
func (s *search) markSurroundings(id string, m mark) {
	root, ok := s.view.Handle(id)
	if !ok || s.view.At(root) == nil {
		return
	}
	// Nodes whose incoming edges are read, once for each role.
	type visit struct {
		node graph.Handle
		role mark
	}
	var visits []visit
	reach := func(h graph.Handle, role mark) {
		s.mark(h, m)
		if s.matches[h].marks&role == 0 {
			s.mark(h, role)
			visits = append(visits, visit{h, role})
		}
	}
	reach(root, isPart)
	for _, l := range s.view.Out(root) {
		if s.view.Follows(l) {
			reach(l.Other, isNeighbour)
		}
	}
	for i := 0; i < len(visits); i++ {
		v := visits[i]
		for _, l := range s.view.In(v.node) {
			p := &s.profiles[l.Other]
			switch {
			// By far the commonest case, a fact about this node, needs no look at the edge.
			case p.traits&manySubjects == 0 && p.subjects[0] == v.node && len(s.view.In(l.Other)) == 0:
				s.mark(l.Other, m)
			case !s.view.ShowsEdge(l.Edge) || !s.shows(l.Other):
			case v.role == isPart && s.query.Schema.Means(schema.Edge, l.Edge.Type, schema.Containment):
				reach(l.Other, isPart)
			case v.role == isPart && l.Edge.Type == graph.NoteOf:
				reach(l.Other, isPart)
			case v.node == root:
				reach(l.Other, isNeighbour)
			case graph.IsFactLink(l.Edge.Type), v.role == isPart && l.Edge.Type == graph.PassageOf:
				s.mark(l.Other, m)
			}
		}
	}
	for _, v := range visits {
		s.matches[v.node].marks &^= v.role
	}
}
