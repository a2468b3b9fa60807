package engine

import (
	"path/filepath"

	"loregraph/internal/chat"
	"loregraph/internal/document"
)

// Imported counts the chats and notes of the memory by where they came from.
var Imported = operation(Traits{Name: "imported", Operator: true}, (*call).imported)

// ImportedReply lets a list of what can be imported show what the memory has already.
type ImportedReply struct {
	// Chats counts by client, and then by the folder in which a chat began.
	Chats map[string]map[string]int `json:"chats"`
	// Notes counts by the folder that was imported, and also by each note's own path.
	Notes map[string]int `json:"notes"`
}

func (c *call) imported(None) (ImportedReply, error) {
	reply := ImportedReply{Chats: map[string]map[string]int{}, Notes: map[string]int{}}
	err := c.read(When{}, func(v view) error {
		for _, n := range chat.All(v.state) {
			client := n.Text("client")
			if reply.Chats[client] == nil {
				reply.Chats[client] = map[string]int{}
			}
			reply.Chats[client][n.Text("folder")]++
		}
		for _, n := range v.state.Graph.Nodes() {
			if document.StoredHash(n) != "" && n.Text("folder") != "" && !document.IsWithdrawn(n) {
				reply.Notes[n.Text("folder")]++
				reply.Notes[filepath.Join(n.Text("folder"), n.Text("file"))]++
			}
		}
		return nil
	})
	return reply, err
}
