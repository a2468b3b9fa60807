package memory

import (
	"slices"

	"loregraph/internal/graph"
)

// Messages returns the messages of a chat, in order.
func (c *Change) Messages(chatID string) (messages []*graph.Node) {
	for _, e := range c.In(chatID) {
		if n := c.Node(e.SourceID); e.Type == graph.MessageOf && n != nil && n.Type == graph.Message {
			messages = append(messages, n)
		}
	}
	slices.SortFunc(messages, graph.CompareMessages)
	return slices.Compact(messages)
}

// ChatIDOf returns the id of a message's chat, or nothing.
func (c *Change) ChatIDOf(messageID string) string {
	for _, e := range c.Out(messageID) {
		if e.Type == graph.MessageOf {
			return e.TargetID
		}
	}
	return ""
}
