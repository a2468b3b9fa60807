package chat

import (
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

var bySource = memory.NewIndex(func(n *graph.Node) []string {
	if n.Type != graph.Fact || n.Text("source") == "" {
		return nil
	}
	return []string{strings.TrimSpace(n.Text("source"))}
})

// Citing returns the facts that have a chat or a message as their source, also those that have ended.
func Citing(s *memory.State, id string) []*graph.Node { return bySource.Find(s, id) }
