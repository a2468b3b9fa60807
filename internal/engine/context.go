package engine

import (
	"sync"

	"loregraph/internal/edit"
	"loregraph/internal/memory"
)

// SetContext names the node that a caller is working on, or reads it.
var SetContext = operation(Traits{Name: "set_context", Writes: true}, (*call).setContext)

const contextSpace = "context"

// contexts holds the context of each caller, by its ContextKey.
type contexts struct {
	scope *memory.Scope
	mu    sync.Mutex
	ids   map[string]string
}

func startContexts(scope *memory.Scope) (*contexts, error) {
	c := &contexts{scope: scope, ids: map[string]string{}}
	err := scope.Track(contextSpace, &c.mu, func(entries []memory.Extra) {
		clear(c.ids)
		for _, e := range entries {
			c.ids[e.Key] = e.NodeID
		}
	})
	return c, err
}

// contextID returns the id of the caller's context, or nothing.
func (c *call) contextID() (string, error) {
	c.contexts.mu.Lock()
	id := c.contexts.ids[c.who.ContextKey]
	c.contexts.mu.Unlock()
	err := c.memory.Read(func(s *memory.State) error {
		if heir := edit.Heir(s, id); heir != nil {
			id = heir.ID
		}
		return nil
	})
	return id, err
}

// SetContextRequest reads the context if ID is nil, and clears it if ID is "".
type SetContextRequest struct {
	ID *string `json:"id"`
}

// SetContextReply shows the context now in force.
type SetContextReply struct {
	Context *string `json:"context" doc:"The id of the context, or null"`
	Node    *Node   `json:"node,omitempty"`
}

func (c *call) setContext(req SetContextRequest) (reply SetContextReply, err error) {
	id, err := c.contextID()
	if err != nil {
		return reply, err
	}
	if req.ID != nil {
		id = *req.ID
	}
	err = c.read(When{}, func(v view) error {
		id = c.resolve(v, id)
		if n := v.Node(id); n != nil {
			reply = SetContextReply{Context: &n.ID, Node: new(v.show(n))}
		} else if req.ID != nil && id != "" {
			return edit.NoNode(id)
		}
		return nil
	})
	if err != nil || req.ID == nil {
		return reply, err
	}
	c.contexts.mu.Lock()
	defer c.contexts.mu.Unlock()
	if err := c.contexts.scope.SaveExtras(c.ctx, memory.Extra{Space: contextSpace, Key: c.who.ContextKey, NodeID: id, Value: []byte(id)}); err != nil {
		return reply, err
	}
	c.contexts.ids[c.who.ContextKey] = id
	return reply, nil
}
