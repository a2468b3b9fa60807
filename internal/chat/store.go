package chat

import (
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// Options say how a transcript is stored.
type Options struct {
	// Whole says that the transcript has the chat from its start, as in an import.
	// Otherwise its messages have just been said.
	Whole bool
	// Folder is the transcript's folder, which the caller has looked at before it took the writer's lock.
	Folder project.Folder
	// Secrets removes credentials. It is nil if they are to be kept.
	Secrets *secrets.Filter
	// Purged is what must stay out.
	Purged Purged
}

// Stored counts what Store did.
type Stored struct {
	Chats    int `json:"chats"`    // new ones
	Messages int `json:"messages"` // new ones
	Known    int `json:"known"`    // messages that were there already
	Purged   int `json:"purged"`   // messages that stay out
}

// Store adds the messages of a transcript that the memory lacks, and the chat if it is new.
func Store(change *memory.Change, t Transcript, o Options) (stored Stored, err error) {
	id := NodeID(t.ID)
	for _, m := range t.Messages {
		text := Clean(m.Text, o.Secrets)
		if text == "" {
			continue
		}
		if o.Purged.Holds(id, m.Role, text) {
			stored.Purged++
			continue
		}
		if change.Node(id) == nil {
			properties := rawjson.Empty.With("client", rawjson.String(t.Client))
			if _, err := change.SaveNode(graph.Node{ID: id, Type: graph.Chat, Properties: properties, Validity: graph.Validity{ValidFrom: m.At}}); err != nil {
				return stored, err
			}
			stored.Chats++
		}
		properties := rawjson.Empty.With("role", rawjson.String(m.Role)).With("text", rawjson.String(text))
		n, err := change.SaveNode(graph.Node{ID: m.ID, Type: graph.Message, Properties: properties, Validity: graph.Validity{ValidFrom: m.At}})
		if err != nil {
			return stored, err
		}
		if _, err := change.SaveEdge(graph.Edge{Type: graph.MessageOf, SourceID: n.ID, TargetID: id}); err != nil {
			return stored, err
		}
		stored.Messages++
	}
	return stored, nil
}
