package memory

import (
	"cmp"

	"loregraph/internal/graph"
)

// WithoutChats returns the state less its chats, its messages and their edges. Those may be
// a hundred times as many as the rest, and would drown and slow whatever goes through it all.
// It is built when first asked for, and then follows the changes. Its handles and indexes are its own.
func (s *State) WithoutChats() *State {
	if types := s.Graph.NodeTypes(); types[graph.Chat]+types[graph.Message] == 0 {
		return s
	}
	s.buildChatless.Do(func() {
		var all graph.Delta
		for _, n := range s.Graph.Nodes() {
			if !n.IsChatOrMessage() {
				all.Nodes = append(all.Nodes, graph.Pair[graph.Node]{After: n})
			}
		}
		for h := range graph.Handle(s.Graph.Handles()) {
			for _, l := range s.Graph.Out(h) {
				if !s.Graph.At(h).IsChatOrMessage() && !s.Graph.At(l.Other).IsChatOrMessage() {
					all.Edges = append(all.Edges, graph.Pair[graph.Edge]{After: l.Edge})
				}
			}
		}
		s.chatless = &State{Graph: graph.New(nil, nil), Schema: s.Schema, Seq: s.Seq, at: s.at, began: s.began}
		s.chatless.Graph.Apply(all)
	})
	return s.chatless
}

// OnlyChatsSince reports whether nothing but chats has changed after the change seq.
func (s *State) OnlyChatsSince(seq int64) bool { return s.Seq-s.chatChanges <= seq && seq <= s.Seq }

// withoutChats returns what a delta does to the state without chats. g has not taken it yet.
func withoutChats(g *graph.Graph, d graph.Delta) (rest graph.Delta) {
	written := map[string]*graph.Node{}
	for _, p := range d.Nodes {
		written[p.Latest().ID] = p.After
		if p.Before.IsChatOrMessage() {
			p.Before = nil
		}
		if p.After.IsChatOrMessage() {
			p.After = nil
		}
		if p.Latest() != nil {
			rest.Nodes = append(rest.Nodes, p)
		}
	}
	wasChat := func(id string) bool { return g.Node(id).IsChatOrMessage() }
	isChat := func(id string) bool { return cmp.Or(written[id], g.Node(id)).IsChatOrMessage() }
	for _, p := range d.Edges {
		if e := p.Before; e != nil && (wasChat(e.SourceID) || wasChat(e.TargetID)) {
			p.Before = nil
		}
		if e := p.After; e != nil && (isChat(e.SourceID) || isChat(e.TargetID)) {
			p.After = nil
		}
		if p.Latest() != nil {
			rest.Edges = append(rest.Edges, p)
		}
	}
	return rest
}
