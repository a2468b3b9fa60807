// Package chat keeps conversations: each as a _chat node, with a _message node
// for each thing said. Hooks and imports both store through it, so that what
// comes by both ways is stored once.
package chat

import (
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Transcript is a chat, or a part of one, as its source gives it.
type Transcript struct {
	// ID is the source's own id of the chat, such as a client's session id.
	ID string `json:"id"`
	// Client is the program in which it was held, such as claude-code or chatgpt.
	Client string `json:"client,omitempty"`
	Title  string `json:"title,omitempty"`
	// Folder is the folder in which it was held. It may no longer exist.
	Folder   string    `json:"folder,omitempty"`
	Messages []Message `json:"messages"`
}

// Message is one thing said.
type Message struct {
	// ID becomes the id of the node. Most sources leave it empty.
	ID   string      `json:"id,omitempty"`
	Role string      `json:"role"` // graph.RoleUser or graph.RoleAssistant
	Text string      `json:"text"`
	At   moment.Time `json:"at,omitzero"`
}

// PropertyKeys returns the names of the properties of chats and messages.
func PropertyKeys() []string {
	return []string{"client", "title", "folder", "role", "text", graph.CapturedKey, graph.RepeatsKey}
}

var chats = memory.NewIndex(func(n *graph.Node) []string {
	if n.Type == graph.Chat {
		return []string{graph.Chat}
	}
	return nil
})

// All returns every chat, in the order in which they were stored.
func All(s *memory.State) []*graph.Node { return chats.Find(s, graph.Chat) }
