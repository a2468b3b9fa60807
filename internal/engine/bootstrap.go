package engine

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// Bootstrap returns what a chat starts with.
var Bootstrap = operation(Traits{Name: "bootstrap"}, (*call).bootstrap)

// BootstrapReply has the agent's own note, or a message on how to write it.
type BootstrapReply struct {
	Bootstrap *Node    `json:"bootstrap,omitempty"`
	Message   string   `json:"message,omitempty"`
	Pinned    []Node   `json:"pinned,omitempty"`
	Context   *Mention `json:"context,omitempty"`
}

// Succeeded is false until the note is written, though that is no error.
func (r BootstrapReply) Succeeded() bool { return r.Bootstrap != nil }

const howToBootstrap = `This memory has no bootstrap note yet. Ask the user who they are and how they want you to work, then store it with ` +
	`add_node {"id": "_bootstrap", "type": "note", "properties": {"user": "…", "rules": "…"}}. The setup prompt walks through it.`

func (c *call) bootstrap(None) (reply BootstrapReply, err error) {
	contextID, err := c.contextID()
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		if n := v.Node(graph.BootstrapID); n != nil {
			reply.Bootstrap = new(v.show(n))
		} else {
			reply.Message = howToBootstrap
		}
		if n := v.Node(contextID); n != nil {
			reply.Context = new(mentionOf(n))
		}
		reply.Pinned = c.pinned(v)
		return nil
	})
	return reply, err
}

var pinnedNodes = memory.NewIndex(func(n *graph.Node) []string {
	if n.HasLabel(graph.Pinned) && n.ID != graph.BootstrapID {
		return []string{graph.Pinned}
	}
	return nil
})

// pinned returns the newest pinned nodes that fit a small budget, since every chat pays for them.
func (c *call) pinned(v view) []Node {
	const budget, eachAtMost = 4000, 600
	all := slices.DeleteFunc(pinnedNodes.Find(v.state, graph.Pinned), func(n *graph.Node) bool { return !v.Shows(n) })
	var shown []Node
	spent := 0
	for _, n := range slices.Backward(all) {
		item := v.show(n)
		item.Properties = rawjson.Object(shrink.Value(rawjson.Value(n.Properties), eachAtMost))
		text, _ := rawjson.Marshal(item) // it was stored, so it encodes
		spent += len(text)
		if spent > budget {
			c.warn(`%d more pinned nodes did not fit; search {"query": "", "label": "pinned"} lists all`, len(all)-len(shown))
			break
		}
		shown = append(shown, item)
	}
	return shown
}
