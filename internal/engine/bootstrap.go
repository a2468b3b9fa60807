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

// BootstrapRequest says how long the briefing may be.
type BootstrapRequest struct {
	Budget int `json:"budget" arg:"min=1,default=1000"`
}

// BootstrapReply has the briefing, and the agent's own note or a message on how to write it.
type BootstrapReply struct {
	Briefing  string   `json:"briefing" doc:"What a chat should know at its start, as text with ids"`
	Bootstrap *Node    `json:"bootstrap,omitempty"`
	Message   string   `json:"message,omitempty"`
	Pinned    []Node   `json:"pinned,omitempty"`
	Context   *Mention `json:"context,omitempty"`
}

// Succeeded is false until the note is written, though that is no error.
func (r BootstrapReply) Succeeded() bool { return r.Bootstrap != nil }

const (
	howToStoreNote = `add_node {"id": "_bootstrap", "type": "note", "properties": {"user": "…", "rules": "…"}}`
	howToBootstrap = `This memory has no bootstrap note yet. Ask the user who they are and how they want you to work, then store it with ` +
		howToStoreNote + `. The setup prompt walks through it.`
	// A memory in use needs no note, and its user should not be interviewed in every chat.
	noteIsOptional = `This memory has no bootstrap note yet, which is all that "success": false means. The briefing holds. ` +
		`If the user gives rules for every chat, store them with ` + howToStoreNote + `.`
)

func (c *call) bootstrap(req BootstrapRequest) (reply BootstrapReply, err error) {
	where, err := c.where()
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		switch n := v.Node(graph.BootstrapID); {
		case n != nil:
			reply.Bootstrap = new(v.show(n))
		case v.NodeCount() == 0:
			reply.Message = howToBootstrap
		default:
			reply.Message = noteIsOptional
		}
		if n := v.Node(where.context); n != nil {
			reply.Context = new(mentionOf(n))
		}
		reply.Pinned = c.pinned(v)
		reply.Briefing = v.brief(where, BriefRequest{Budget: min(req.Budget, c.tokensBeside(reply))}).Text
		return nil
	})
	return reply, err
}

// tokensBeside returns how long a briefing fits into a reply beside its other fields. A longer one would
// be cut, and lose the line that says what it left out. A huge note is cut rather than the usual briefing.
func (c *call) tokensBeside(reply BootstrapReply) int {
	const envelope, mostBytesPerToken = 1500, 4
	text, _ := rawjson.Marshal(reply) // it was stored, so it encodes
	return max((ReplyLimit(c.who)-len(text)-envelope)/mostBytesPerToken, DefaultBriefingBudget)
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
