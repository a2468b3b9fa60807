package engine

import (
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/markdown"
	"loregraph/internal/shrink"
)

// ReadMessages gives one page of a chat, each message as HTML.
var ReadMessages = operation(Traits{Name: "read_messages", Operator: true}, (*call).readMessages)

// ReadMessagesRequest names a chat, or a message that must be shown whole.
type ReadMessagesRequest struct {
	ID   string `json:"id" arg:"required,literal"`
	Page int    `json:"page" arg:"min=0" doc:"From 1. Without it, the page that has the message"`
	Times
}

// ReadMessagesReply is a page of a chat. It is empty if the chat has just gone, which ReadItem explains.
type ReadMessagesReply struct {
	Messages []RenderedMessage `json:"messages"`
	Page     int               `json:"page"`
	Pages    int               `json:"pages"`
}

// RenderedMessage is a message for a person to read.
type RenderedMessage struct {
	Card  Card          `json:"card" doc:"Without the property text"`
	HTML  string        `json:"html"`
	Cut   bool          `json:"cut,omitempty" doc:"This is only its start"`
	Facts []display.Ref `json:"facts,omitempty" doc:"Those that were drawn from it"`
}

func (c *call) readMessages(req ReadMessagesRequest) (reply ReadMessagesReply, err error) {
	const perPage, longest = 50, 12_000
	var page []*graph.Node
	err = c.read(req.times(), func(v view) error {
		n := v.Node(req.ID)
		own := v.chatAt(n)
		if own == nil {
			reply = ReadMessagesReply{Messages: []RenderedMessage{}, Page: 1, Pages: 1}
			return nil
		}
		all := v.messagesOf(own)
		reply = ReadMessagesReply{Pages: max(1, (len(all)+perPage-1)/perPage)}
		reply.Page = max(slices.Index(all, n), 0)/perPage + 1
		if req.Page > 0 {
			reply.Page = min(req.Page, reply.Pages)
		}
		page, _ = pageOf(all, (reply.Page-1)*perPage, perPage)
		reply.Messages = each(page, func(m *graph.Node) RenderedMessage {
			return RenderedMessage{Card: v.card(m), Facts: lists.Map(chat.Citing(v.state, m.ID), display.RefOf)}
		})
		return nil
	})
	// Writes need not wait for the rendering.
	for i, n := range page {
		m, said := &reply.Messages[i], n.Text("text")
		if len(said) > longest && n.ID != req.ID {
			said, m.Cut = shrink.Text(said, longest/2), true
		}
		if display.IsPrompt(n) {
			m.HTML = markdown.Prompt(said)
		} else {
			m.HTML = markdown.Message(said)
		}
		m.Card.Properties = m.Card.Properties.Without("text")
	}
	return reply, err
}
