package engine

import (
	"loregraph/internal/briefing"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"strings"
)

// Brief writes the briefing for the start of a chat.
var Brief = operation(Traits{Name: "brief"}, (*call).brief)

// BriefRequest says how long the briefing may be.
type BriefRequest struct {
	Budget int `json:"budget" arg:"min=1,default=1000"`
	// Chat is the node id of the chat that is briefed, which is not "the last chat".
	Chat string `json:"chat"`
}

func (c *call) brief(req BriefRequest) (reply briefing.Text, err error) {
	err = c.read(When{}, func(v view) error {
		pinned := pinnedNodes.Find(v.state, graph.Pinned)
		reply.IDs = idsOf(pinned)
		reply.Text = strings.Join(lists.Map(pinned, func(n *graph.Node) string { return briefing.Line(v.View, n, c.who.Zone(), req.Budget) }), "\n")
		return nil
	})
	return reply, err
}
