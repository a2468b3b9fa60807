package engine

import (
	"maps"
	"sync"
	"unique"

	"loregraph/internal/graph"
)

// authors knows which client stored each node. Only the journal has that, so
// it is read once, when the page first asks, and from then on only what is new.
type authors struct {
	// reading is held while the journal is read, and guards seq. Reads of the graph never wait for it.
	reading sync.Mutex
	seq     int64

	mu      sync.RWMutex
	clients map[string]unique.Handle[string] // by node id
}

// catchUpOnAuthors must not be called during a read or a write.
func (c *call) catchUpOnAuthors() {
	if c.services == nil {
		return
	}
	a := &c.authors
	a.reading.Lock()
	defer a.reading.Unlock()
	added := map[string]unique.Handle[string]{}
	seq, err := c.memory.Authors(c.ctx, a.seq, func(id, client string) { added[id] = unique.Make(client) })
	if err != nil { // the graph can still be read while its database is away
		c.memory.Log().Debug("the clients that stored the latest nodes are unknown", "error", err)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seq = seq
	if a.clients == nil {
		a.clients = added
	} else {
		maps.Copy(a.clients, added)
	}
}

// clientOf returns the program that stored a node, or in which a chat was held. It is empty if that is unknown.
func (v view) clientOf(n *graph.Node) string {
	if n.IsChatOrMessage() {
		if chat := v.chatAt(n); chat != nil {
			return chat.Text("client")
		}
	}
	if v.authors == nil {
		return ""
	}
	v.authors.mu.RLock()
	defer v.authors.mu.RUnlock()
	if client, ok := v.authors.clients[n.ID]; ok {
		return client.Value()
	}
	return ""
}
