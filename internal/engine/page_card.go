package engine

import (
	"cmp"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// Cards shows nodes as a person reads them. An id that was merged leads to its heir.
var Cards = reading(Traits{Name: "cards", Operator: true}, (*call).cards)

// Card is a node with what a person needs in order to judge it. Every list of the page shows cards.
type Card struct {
	Node
	Class    display.Class `json:"class" arg:"enum=fact|thing|note|passage|chat|message"`
	Name     string        `json:"name" doc:"Its name, or the start of its text"`
	Subjects []display.Ref `json:"subjects,omitempty" doc:"What a fact is about"`
	Project  *display.Ref  `json:"project,omitempty"`
	Origin   *display.Ref  `json:"origin,omitempty" doc:"The note or chat that it is part of, or was drawn from"`
	Client   string        `json:"client,omitempty" doc:"The program that stored it, or in which a chat was held"`

	OriginPart string       `json:"origin_part,omitempty" doc:"The id of the passage or message in the origin"`
	Summary    string       `json:"summary,omitempty" doc:"The first words of a note or chat, or what tells a thing from its namesakes"`
	Folder     string       `json:"folder,omitempty" doc:"Where a note lies in its vault"`
	ReplacedBy *display.Ref `json:"replaced_by,omitempty" doc:"The fact that took the place of this one"`
	Facts      int          `json:"facts,omitempty" doc:"How many facts a thing's own page lists"`
	Messages   int          `json:"messages,omitempty" doc:"The size of a chat"`
	LastAt     moment.Time  `json:"last_at,omitzero" doc:"The time of a chat's latest message"`
	// AsOfChange lets an action on the card fail if the node has changed since.
	AsOfChange int64 `json:"as_of_change"`
}

// CardsRequest names the nodes.
type CardsRequest struct {
	IDs []string `json:"ids" arg:"literal"`
	Times
}

// CardsReply leaves out the ids that no node has.
type CardsReply struct {
	Cards []Card `json:"cards"`
	ReadPoint
}

func (c *call) cards(v view, req CardsRequest) (CardsReply, error) {
	reply := CardsReply{Cards: []Card{}, ReadPoint: ReadPoint{v.state.Seq}}
	for _, id := range req.IDs {
		if n := v.nodeOrHeir(id); n != nil {
			reply.Cards = append(reply.Cards, v.card(n))
		}
	}
	return reply, nil
}

func (v view) card(n *graph.Node) Card {
	ref := display.RefOf(n)
	card := Card{Node: v.show(n), Class: ref.Class, Name: ref.Name, Client: v.clientOf(n), AsOfChange: v.state.Seq}
	if own := v.projectOf(n); own != nil && own != n {
		card.Project = new(display.RefOf(own))
	}
	switch ref.Class {
	case display.FactClass:
		card.Subjects = lists.Map(lists.Filter(lists.Map(card.About, v.Node), isPresent), display.RefOf)
		v.noteOrigin(&card, v.Node(strings.TrimSpace(n.Text("source"))))
		if next := v.replacementOf(n); next != nil && card.Status == graph.Superseded {
			card.ReplacedBy = new(display.RefOf(next))
		}
	case display.ThingClass:
		card.Summary, card.Facts = v.summaryOfThing(n), v.countFacts(n)
	case display.NoteClass:
		card.Summary, card.Folder = v.summaryOfNote(n), folderOf(n)
	case display.ChatClass:
		messages := v.messagesOf(n)
		card.Messages, card.LastAt, card.Summary = len(messages), v.lastSaid(n), summaryOfChat(n, messages)
	case display.PassageClass, display.MessageClass:
		v.noteOrigin(&card, n)
	}
	return card
}

func isPresent(n *graph.Node) bool { return n != nil }

// projectOf returns the project that a node belongs to, or the first of several, or nil.
func (v view) projectOf(n *graph.Node) *graph.Node {
	if v.places == nil || v.Node(n.ID) == nil {
		return nil
	}
	return v.places().ProjectOf(n)
}

// noteOrigin sets where a card's words are from. The source may be nil.
func (v view) noteOrigin(card *Card, source *graph.Node) {
	if source == nil {
		return
	}
	whole := v.containerOf(source)
	if whole != nil && whole != source {
		card.OriginPart = source.ID
	}
	if origin := cmp.Or(whole, source); origin.ID != card.ID {
		card.Origin = new(display.RefOf(origin))
	}
}

// containerOf returns the note of a passage, the chat of a message, or else the node itself. It is nil if that is gone.
func (v view) containerOf(n *graph.Node) *graph.Node {
	if n.Type != graph.Passage && n.Type != graph.Message {
		return n
	}
	out, _ := v.Links(n.ID)
	for _, l := range out {
		if l.Edge.Type == graph.PassageOf || l.Edge.Type == graph.MessageOf {
			return v.At(l.Other)
		}
	}
	return nil
}

// sources returns the nodes that have an edge of a type to n.
func (v view) sources(n *graph.Node, edgeType string) (nodes []*graph.Node) {
	_, in := v.Links(n.ID)
	for _, l := range in {
		if other := v.At(l.Other); l.Edge.Type == edgeType && other != nil {
			nodes = append(nodes, other)
		}
	}
	return nodes
}

// replacementOf returns the fact that took the place of one, or nil.
func (v view) replacementOf(fact *graph.Node) *graph.Node {
	return cmp.Or(v.sources(fact, graph.Supersedes)...)
}

// lastSaid returns the time of a chat's latest message.
func (v view) lastSaid(chat *graph.Node) moment.Time {
	last := chat.ValidFrom
	for _, message := range v.sources(chat, graph.MessageOf) {
		if message.ValidFrom > last && v.Shows(message) {
			last = message.ValidFrom
		}
	}
	return cmp.Or(last, chat.CreatedAt)
}

// refTo returns nil if no node has the id.
func (v view) refTo(id string) *display.Ref {
	if n := v.Node(id); n != nil {
		return new(display.RefOf(n))
	}
	return nil
}

// nodeOrHeir returns the node that has an id, or that it was merged into, or nil.
func (v view) nodeOrHeir(id string) *graph.Node {
	return cmp.Or(v.Node(id), edit.Heir(v.state, id))
}
