package graph

import (
	"context"
	"slices"
)

// Path is a way from one node to another.
type Path struct {
	Found bool
	Nodes []*Node
	Edges []*Edge // Edges[i] joins Nodes[i] and Nodes[i+1]
	Cut   bool    // the work budget ran out, so there may be a path after all
}

// FindPath returns a shortest path of at most maxDepth edges.
func (v View) FindPath(ctx context.Context, from, to string, steps Steps, maxDepth int) (Path, error) {
	if err := steps.Direction.validate(); err != nil {
		return Path{}, err
	}
	start, err := v.locate("start", from)
	if err != nil {
		return Path{}, err
	}
	end, err := v.locate("end", to)
	if err != nil {
		return Path{}, err
	}
	w := v.walker(v.newBudget(ctx), steps)
	ahead, behind := newFrontier(w, start), newFrontier(w.reversed(), end)
	defer ahead.seen.release()
	defer behind.seen.release()

	// Each side grows by a whole level at a time, so they first meet on a shortest path.
	meeting, met := start, start == end
	for length := 0; !met && length < maxDepth && ahead.moving() && behind.moving(); length++ {
		if ahead.cost <= behind.cost {
			meeting, met = ahead.advance(behind)
		} else {
			meeting, met = behind.advance(ahead)
		}
	}
	if !met {
		return Path{Cut: w.budget.spent()}, w.budget.err
	}
	path := Path{Found: true, Nodes: []*Node{v.At(meeting)}}
	ahead.retrace(meeting, &path)
	slices.Reverse(path.Nodes)
	slices.Reverse(path.Edges)
	behind.retrace(meeting, &path)
	return path, nil
}

// frontier is a breadth-first search from one end of a path.
type frontier struct {
	walker
	seen  *handleSet
	back  []Link // for each of seen.members, the step towards the origin
	level int    // where the last level begins in seen.members
	cost  int    // how many links that level has
}

func newFrontier(w walker, origin Handle) *frontier {
	s := &frontier{walker: w, seen: w.view.getSet(), back: []Link{{}}, cost: w.degree(origin)}
	s.seen.add(origin)
	return s
}

func (s *frontier) moving() bool { return s.level < len(s.seen.members) }

// advance adds one level, and stops at a node that the other side has seen.
func (s *frontier) advance(other *frontier) (meeting Handle, met bool) {
	level := s.seen.members[s.level:]
	s.level = len(s.seen.members)
	s.cost = 0
	// First look only for the other side. That fetches no edge or node, so the last
	// and widest level costs little.
	for _, h := range level {
		for l := range s.links(h, other.seen.has) {
			s.enter(h, l)
			return l.Other, true
		}
	}
	for _, h := range level {
		for l := range s.links(h, s.seen.lacks) {
			s.enter(h, l)
		}
	}
	return 0, false
}

func (s *frontier) enter(from Handle, l Link) {
	s.seen.add(l.Other)
	s.back = append(s.back, Link{l.Edge, from})
	s.cost += s.degree(l.Other)
}

// retrace extends path from h back to where the search began.
func (s *frontier) retrace(h Handle, path *Path) {
	for place := s.seen.places[h]; place != 0; {
		l := s.back[place]
		path.Nodes, path.Edges = append(path.Nodes, s.view.At(l.Other)), append(path.Edges, l.Edge)
		place = s.seen.places[l.Other]
	}
}
