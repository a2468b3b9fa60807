package briefing

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/schema"
)

// scope says whose a node is. Where a node has several, the greatest counts.
type scope uint8

const (
	notKnown scope = iota
	everywhere
	otherProject
	thisProject // the reader's, a part of it, or one that it is a part of
)

// place is where a node belongs.
type place struct {
	scope
	project graph.Handle // unset if it holds everywhere
}

// places works out to which project nodes belong, by the rules in docs/projects.md.
type places struct {
	view  graph.View
	known []place // by handle
	// contains are the edge types that make their source a part of their target.
	contains []string
}

func newPlaces(state *memory.State, view graph.View, own *graph.Node) *places {
	p := &places{view: view, known: make([]place, view.Handles())}
	for name := range view.EdgeTypes() {
		if name == graph.PassageOf || state.Schema.Means(schema.Edge, name, schema.Containment) {
			p.contains = append(p.contains, name)
		}
	}
	aroundOwn := p.wholes(own)
	for _, n := range project.All(state) {
		h, _ := view.Handle(n.ID)
		p.known[h] = place{otherProject, h}
		if aroundOwn[n] || p.wholes(n)[own] {
			p.known[h].scope = thisProject
		}
	}
	return p
}

func (p *places) leadsToWhole(l graph.Link) bool {
	return slices.Contains(p.contains, l.Edge.Type) && p.view.ShowsEdge(l.Edge)
}

// wholes returns a node and all that it is a part of.
func (p *places) wholes(n *graph.Node) map[*graph.Node]bool {
	found := map[*graph.Node]bool{}
	for queue := []*graph.Node{n}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; next != nil && !found[next] {
			found[next] = true
			out, _ := p.view.Links(next.ID)
			for _, l := range out {
				if p.leadsToWhole(l) {
					queue = append(queue, p.view.At(l.Other))
				}
			}
		}
	}
	return found
}

// ofThing returns the place of the nearest projects that contain a node.
func (p *places) ofThing(h graph.Handle) place {
	if p.known[h].scope == notKnown {
		p.known[h].scope = everywhere // set first, since containment may run in a circle
		for _, l := range p.view.Out(h) {
			if len(p.contains) > 0 && p.leadsToWhole(l) {
				p.known[h] = greater(p.known[h], p.ofThing(l.Other))
			}
		}
	}
	return p.known[h]
}

// ofLinked returns the place of a fact or a chat: that of its subjects, or else where it was stored or held.
func (p *places) ofLinked(h graph.Handle) place {
	bySubject, byFolder := place{scope: everywhere}, place{scope: everywhere}
	for _, l := range p.view.Out(h) {
		other := p.ofThing(l.Other)
		if other.scope == everywhere {
			continue
		}
		switch l.Edge.Type {
		case graph.About:
			bySubject = greater(bySubject, other)
		case graph.StoredIn, graph.HeldIn:
			byFolder = other
		}
	}
	if bySubject.scope == everywhere {
		return byFolder
	}
	return bySubject
}

func greater(a, b place) place {
	if b.scope > a.scope {
		return b
	}
	return a
}

// of returns the place of any node.
func (p *places) of(n *graph.Node) place {
	if n.Type == graph.Message {
		n = cmp.Or(p.view.ChatOf(n), n)
	}
	h, _ := p.view.Handle(n.ID)
	if n.Type == graph.Fact || n.Type == graph.Chat {
		return p.ofLinked(h)
	}
	return p.ofThing(h)
}
