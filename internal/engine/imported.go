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
	// Notes counts a note under its own path, and under each folder above it.
	Notes map[string]int `json:"notes"`
	// CameWith has the folders whose notes came in with a folder above them, and gives that folder.
	CameWith map[string]string `json:"came_with"`
}

func (c *call) imported(None) (ImportedReply, error) {
	reply := ImportedReply{Chats: map[string]map[string]int{}, Notes: map[string]int{}, CameWith: map[string]string{}}
	err := c.read(When{}, func(v view) error {
		for _, n := range chat.All(v.state) {
			client := n.Text("client")
			if reply.Chats[client] == nil {
				reply.Chats[client] = map[string]int{}
			}
			reply.Chats[client][n.Text("folder")]++
		}
		for _, n := range v.state.WithoutChats().Graph.Nodes() {
			if document.StoredHash(n) != "" && n.Text("folder") != "" && !document.IsWithdrawn(n) {
				reply.addNote(n.Text("folder"), n.Text("file"))
			}
		}
		return nil
	})
	return reply, err
}

func (r ImportedReply) addNote(imported, file string) {
	path := filepath.Join(imported, file)
	r.Notes[path]++
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		r.Notes[folder]++
		if len(folder) > len(imported) {
			r.CameWith[folder] = imported
		}
	}
}
