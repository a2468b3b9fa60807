package engine

import (
	"cmp"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/shrink"
)

// Cards shows nodes as a person reads them. An id that was merged leads to its heir.
var Cards = reading(Traits{Name: "cards", Operator: true}, (*call).cards)

// Class is what a person calls a node.
type Class string

// The classes. A thing is any node that is none of the others.
const (
	FactClass    Class = "fact"
	ThingClass   Class = "thing"
	NoteClass    Class = "note"
	PassageClass Class = "passage"
	ChatClass    Class = "chat"
	MessageClass Class = "message"
)

// Ref is enough of a node to name it and to link to it.
type Ref struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Class Class  `json:"class" arg:"enum=fact|thing|note|passage|chat|message"`
	Name  string `json:"name" doc:"Its name, or the start of its text"`
}

// Card is a node with what a person needs in order to judge it. Every list of the page shows cards.
type Card struct {
	Node
	Class    Class  `json:"class" arg:"enum=fact|thing|note|passage|chat|message"`
	Name     string `json:"name" doc:"Its name, or the start of its text"`
	Subjects []Ref  `json:"subjects,omitempty" doc:"What a fact is about"`
	Project  *Ref   `json:"project,omitempty"`
	Origin   *Ref   `json:"origin,omitempty" doc:"The note or chat that it is part of, or was drawn from"`
	Client   string `json:"client,omitempty" doc:"The program that stored it, or in which a chat was held"`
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
		if n := cmp.Or(v.Node(id), edit.Heir(v.state, id)); n != nil {
			reply.Cards = append(reply.Cards, v.card(n))
		}
	}
	return reply, nil
}

func (v view) card(n *graph.Node) Card {
	ref := refOf(n)
	card := Card{Node: v.show(n), Class: ref.Class, Name: ref.Name}
	if n.Type == graph.Fact {
		card.Subjects = lists.Map(card.About, func(id string) Ref { return refOf(v.Node(id)) })
		card.Project = v.refTo(facts.StoredIn(v.Graph, n))
		card.Origin = v.refTo(n.Text("source"))
	}
	return card
}

// refTo returns nil if no node has the id.
func (v view) refTo(id string) *Ref {
	if n := v.Node(id); n != nil {
		return new(refOf(n))
	}
	return nil
}

func refOf(n *graph.Node) Ref {
	const longest = 120
	name := cmp.Or(n.Name(), strings.Join(strings.Fields(shrink.Text(n.Text("text"), longest)), " "), n.ID)
	return Ref{ID: n.ID, Type: n.Type, Class: classOf(n), Name: name}
}

func classOf(n *graph.Node) Class {
	switch n.Type {
	case graph.Fact:
		return FactClass
	case graph.Document:
		return NoteClass
	case graph.Passage:
		return PassageClass
	case graph.Chat:
		return ChatClass
	case graph.Message:
		return MessageClass
	}
	return ThingClass
}
