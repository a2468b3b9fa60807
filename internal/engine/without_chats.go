package engine

import (
	"slices"

	"loregraph/internal/graph"
)

// ChatCounts are the chats and messages of a memory, which its other counts leave out.
type ChatCounts struct {
	Chats    int `json:"chats,omitempty"`
	Messages int `json:"messages,omitempty"`
}

func countChats(g *graph.Graph) ChatCounts {
	return ChatCounts{g.NodeTypes()[graph.Chat], g.NodeTypes()[graph.Message]}
}

// withoutChats returns the view less the chats, their messages and the edges of both.
func (v view) withoutChats() view {
	v.state = v.state.WithoutChats()
	v.Graph = v.state.Graph
	return v
}

// withChatsIfNamed is withoutChats, unless a request names a chat or a message, or one of their types.
// So an edge that somebody has drawn to a message is seen only from there, or by asking for that type.
func (v view) withChatsIfNamed(ids []string, types ...[]string) view {
	isChatType := func(name string) bool {
		return slices.Contains([]string{graph.Chat, graph.Message, graph.HeldIn, graph.MessageOf}, name)
	}
	if slices.ContainsFunc(ids, func(id string) bool { return v.Node(id).IsChatOrMessage() }) || slices.ContainsFunc(slices.Concat(types...), isChatType) {
		return v
	}
	return v.withoutChats()
}
