package graph

import (
	"cmp"
	"slices"
)

// The types in which chats are kept.
const (
	Chat      = "_chat"       // node type: one conversation with an assistant
	Message   = "_message"    // node type: one thing said, with properties role and text, and its time in valid_from
	MessageOf = "_message_of" // edge type: from a message to its chat
	HeldIn    = "_held_in"    // edge type: from a chat to the project in whose folder it was held
)

// The roles of a message.
const (
	RoleUser      = "user"
	RoleAssistant = "assistant"
)

// The hidden properties of chats. Each holds a time, as the number of a moment.Time.
const (
	// CapturedKey is when a hook captured a message. One that was only imported lacks it.
	CapturedKey = "_captured"
	// RepeatsKey is the time up to which a resumed or forked chat repeats the messages of another.
	RepeatsKey = "_repeats_until"
)

// IsChatOrMessage reports whether there is a node, and it is a chat or a message.
func (n *Node) IsChatOrMessage() bool { return n != nil && (n.Type == Chat || n.Type == Message) }

// CompareMessages orders messages as they were said. Those of one time keep the order in which they were stored.
func CompareMessages(a, b *Node) int {
	return cmp.Or(cmp.Compare(a.ValidFrom, b.ValidFrom), CompareNodes(a, b))
}

// ChatOf returns the chat of a message, or nil.
func (g *Graph) ChatOf(message *Node) *Node { return g.target(message, MessageOf) }

// ProjectOfChat returns the project in which a chat was held, or nil.
func (g *Graph) ProjectOfChat(chat *Node) *Node { return g.target(chat, HeldIn) }

func (g *Graph) target(source *Node, edgeType string) *Node {
	out, _ := g.Links(source.ID)
	for _, l := range out {
		if l.Edge.Type == edgeType {
			return g.At(l.Other)
		}
	}
	return nil
}

// Messages returns the messages of a chat, in order.
func (g *Graph) Messages(chat *Node) (messages []*Node) {
	_, in := g.Links(chat.ID)
	for _, l := range in {
		if n := g.At(l.Other); n != nil && l.Edge.Type == MessageOf {
			messages = append(messages, n)
		}
	}
	slices.SortFunc(messages, CompareMessages)
	return messages
}
