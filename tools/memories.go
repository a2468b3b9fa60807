package tools

import (
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
)

// ListMemories needs no open memory, so it has no operation in the engine.
var ListMemories = toolkit.NewLocal("list_memories", toolkit.Spec{
	Title: "List memories", Set: toolkit.Default,
	Description: `Names for the memory argument. Example: {}`,
}, listMemories)

type memoryInfo struct {
	Name    string `json:"name"`
	Bytes   *int64 `json:"bytes,omitempty" doc:"Absent in PostgreSQL"`
	Current bool   `json:"current,omitempty" doc:"The one used when no memory is named"`
}

type memoriesReply struct {
	Memories []memoryInfo `json:"memories"`
}

func listMemories(hub *owner.Hub) (reply memoriesReply, err error) {
	reachable, err := hub.Reachable()
	for i, loc := range reachable {
		reply.Memories = append(reply.Memories, memoryInfo{Name: loc.Name, Bytes: loc.Size(), Current: i == 0})
	}
	return reply, err
}
