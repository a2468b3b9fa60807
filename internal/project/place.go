package project

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/schema"
)

// Scope says whose a node is. Where a node has several, the greatest counts.
type Scope uint8

// The scopes.
const (
	notKnown Scope = iota
	Everywhere
	Other
	Own // the reader's, a part of it, or one that it is a part of
)

// Place is where a node belongs.
type Place struct {
	Scope
	Project graph.Handle // unset if it holds everywhere
}

// Places works out to which project nodes belong, by the rules in docs/projects.md.
type Places struct {
	view  graph.View
	known []Place // by handle
	// contains are the edge types that make their source a part of their target.
	contains []string
}

// NewPlaces returns the places as seen from the project own, which may be nil.
func NewPlaces(state *memory.State, view graph.View, own *graph.Node) *Places {
	p := &Places{view: view, known: make([]Place, view.Handles())}
	for name := range view.EdgeTypes() {
		if name == graph.PassageOf || name == graph.NoteOf || state.Schema.Means(schema.Edge, name, schema.Containment) {
			p.contains = append(p.contains, name)
		}
	}
	aroundOwn := p.wholes(own)
	for _, n := range All(state) {
		h, _ := view.Handle(n.ID)
		p.known[h] = Place{Other, h}
		if aroundOwn[n] || p.wholes(n)[own] {
			p.known[h].Scope = Own
		}
	}
	return p
}

func (p *Places) leadsToWhole(l graph.Link) bool {
	return slices.Contains(p.contains, l.Edge.Type) && p.view.ShowsEdge(l.Edge)
}

// wholes returns a node and all that it is a part of.
func (p *Places) wholes(n *graph.Node) map[*graph.Node]bool {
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

// OfThing returns the place of the nearest projects that contain a node.
func (p *Places) OfThing(h graph.Handle) Place {
	if p.known[h].Scope == notKnown {
		p.known[h].Scope = Everywhere // set first, since containment may run in a circle
		for _, l := range p.view.Out(h) {
			if len(p.contains) > 0 && p.leadsToWhole(l) {
				p.known[h] = greater(p.known[h], p.OfThing(l.Other))
			}
		}
	}
	return p.known[h]
}

// OfLinked returns the place of a fact or a chat: that of its subjects, or else where it was stored or held.
func (p *Places) OfLinked(h graph.Handle) Place {
	bySubject, byFolder := Place{Scope: Everywhere}, Place{Scope: Everywhere}
	for _, l := range p.view.Out(h) {
		other := p.OfThing(l.Other)
		if other.Scope == Everywhere {
			continue
		}
		switch l.Edge.Type {
		case graph.About:
			bySubject = greater(bySubject, other)
		case graph.StoredIn, graph.HeldIn:
			byFolder = other
		}
	}
	if bySubject.Scope == Everywhere {
		return byFolder
	}
	return bySubject
}

func greater(a, b Place) Place {
	if b.Scope > a.Scope {
		return b
	}
	return a
}

// Of returns the place of any node.
func (p *Places) Of(n *graph.Node) Place {
	if n.Type == graph.Message {
		n = cmp.Or(p.view.ChatOf(n), n)
	}
	h, _ := p.view.Handle(n.ID)
	if n.Type == graph.Fact || n.Type == graph.Chat {
		return p.OfLinked(h)
	}
	return p.OfThing(h)
}

// ProjectOf returns the project of a node, which may be the node itself, or nil.
func (p *Places) ProjectOf(n *graph.Node) *graph.Node {
	if place := p.Of(n); place.Scope != Everywhere {
		return p.view.At(place.Project)
	}
	return nil
}
