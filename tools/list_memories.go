package tools

import "loregraph/internal/location"

func init() {
	register(plain(Tool{
		Name: "list_memories", Title: "List memories", set: defaultSet, Local: true,
		Description: `List the memories that this server can reach. Where tools take a memory argument, it picks one. Example: {}`,
	}, listMemories))
}

type memoryInfo struct {
	Name    string `json:"name"`
	Bytes   *int64 `json:"bytes,omitempty" doc:"Absent in PostgreSQL"`
	Current bool   `json:"current,omitempty" doc:"The one used when no memory is named"`
}

type listMemoriesOutput struct {
	Memories []memoryInfo `json:"memories"`
}

func listMemories(e *env, _ struct{}) (listMemoriesOutput, error) {
	reachable, err := e.call.Reachable()
	return listMemoriesOutput{each(reachable, func(loc location.Location) memoryInfo {
		return memoryInfo{Name: loc.Name, Bytes: loc.Size(), Current: loc == reachable[0]}
	})}, err
}
