package engine

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"loregraph/internal/display"
	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/importer/vault"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// ReadItem gives the head of a node's own page, or says what became of the node.
var ReadItem = operation(Traits{Name: "read_item", Operator: true}, (*call).readItem)

// ReadItemRequest names any node.
type ReadItemRequest struct {
	ID string `json:"id" arg:"required,literal"`
	Times
}

// ReadItemReply has a Card, or else says why there is none.
type ReadItemReply struct {
	Card     *Card          `json:"card,omitempty" doc:"For a passage or a message, that of its note or chat"`
	Part     *Card          `json:"part,omitempty" doc:"The passage or message that was asked for"`
	Merged   bool           `json:"merged,omitempty" doc:"The id is that of a node that was merged into this one"`
	Values   rawjson.Object `json:"values,omitempty" doc:"The properties, less Loregraph's bookkeeping"`
	SetAside rawjson.Object `json:"set_aside,omitempty" doc:"By property, the values that lost in a merge"`
	Named    []NamedItem    `json:"named,omitempty" doc:"The values that stand for other nodes"`
	SaidAt   moment.Time    `json:"said_at,omitzero" doc:"When a fact that was drawn from a chat was said there"`

	Replaced    []Card `json:"replaced,omitempty"`
	ReplacedBy  []Card `json:"replaced_by,omitempty"`
	Contradicts []Card `json:"contradicts,omitempty"`

	Deleted *DeletedItem `json:"deleted,omitempty"`
	NotYet  bool         `json:"not_yet,omitempty" doc:"It was first stored after known_at"`
}

// NamedItem is a value that is a wikilink or an id, with the node that it stands for.
type NamedItem struct {
	Value string      `json:"value"`
	Ref   display.Ref `json:"ref"`
}

// DeletedItem is what a node was, and who deleted it.
type DeletedItem struct {
	Was    display.Ref `json:"was"`
	At     moment.Time `json:"at"`
	Client string      `json:"client"`
}

func (c *call) readItem(req ReadItemRequest) (reply ReadItemReply, err error) {
	err = c.read(req.times(), func(v view) error {
		heir := edit.Heir(v.state, req.ID)
		n := cmp.Or(heir, v.Node(req.ID))
		if n == nil && req.ID == graph.Me {
			n = edit.User(v.state)
		}
		if n != nil {
			reply = v.itemHead(n)
			reply.Merged = heir != nil
		}
		return nil
	})
	if err != nil || reply.Card != nil {
		return reply, err
	}
	return c.whatBecameOf(req)
}

func (v view) itemHead(n *graph.Node) (reply ReadItemReply) {
	if whole := v.readWithin(n); whole != n {
		reply.Part = new(v.card(n))
		n = whole
	}
	reply.Card = new(v.card(n))
	reply.Values = edit.Knowledge(n).Without(graph.SaidKey)
	reply.SetAside = rawjson.Object(n.Properties.Get(edit.MergedValues))
	reply.Named = v.namedByValues(n, reply.Values)
	if told := n.ToldAt(); told != n.CreatedAt {
		reply.SaidAt = told
	}
	out, in := v.Links(n.ID)
	reply.Replaced = v.cardsAcross(out, graph.Supersedes)
	reply.ReplacedBy = v.cardsAcross(in, graph.Supersedes)
	reply.Contradicts = v.cardsAcross(slices.Concat(out, in), graph.Contradicts)
	return reply
}

// readWithin returns the note of a passage, the chat of a message, and any other node itself.
func (v view) readWithin(n *graph.Node) *graph.Node {
	if n.Type == graph.Passage {
		return cmp.Or(document.Holding(v.Graph, n), n)
	}
	return cmp.Or(v.chatAt(n), n)
}

// cardsAcross returns the nodes at the far end of the links of a type, newest first.
func (v view) cardsAcross(links []graph.Link, edgeType string) []Card {
	var nodes []*graph.Node
	for _, l := range links {
		if n := v.At(l.Other); n != nil && l.Edge.Type == edgeType {
			nodes = append(nodes, n)
		}
	}
	return lists.Map(newestFirst(nodes, graph.CompareNodes), v.card)
}

func (v view) namedByValues(n *graph.Node, values rawjson.Object) (named []NamedItem) {
	follower := vault.NewFollower(v.Graph, n)
	for leaf := range rawjson.Value(values).Leaves() {
		value := leaf.Text()
		var other *graph.Node
		if link, size := document.WikilinkAt(value); size == len(value) && link.Target != "" {
			other, _ = follower.Follow(link)
		} else if uuid.Validate(value) == nil {
			other = v.Node(value)
		}
		if other != nil {
			named = append(named, NamedItem{value, display.RefOf(other)})
		}
	}
	return named
}

// whatBecameOf asks the journal about an id that no node has. Of one that was erased for good, it knows nothing.
func (c *call) whatBecameOf(req ReadItemRequest) (reply ReadItemReply, err error) {
	entries, err := c.memory.History(c.ctx, memory.Filter{ItemID: req.ID, ExactItem: true, Until: req.KnownAt, Limit: 1})
	if err != nil {
		return reply, err
	}
	if len(entries) == 0 {
		later, err := c.memory.Headers(c.ctx, memory.Filter{ItemID: req.ID, ExactItem: true, Limit: 1})
		return ReadItemReply{NotYet: len(later) > 0}, err
	}
	last := entries[0]
	for _, pair := range last.Nodes {
		if pair.After == nil && pair.Before.ID == req.ID {
			reply.Deleted = &DeletedItem{display.RefOf(pair.Before), last.At, last.Client}
		}
	}
	return reply, nil
}
