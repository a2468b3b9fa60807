package engine

import "loregraph/internal/briefing"

// Brief writes the briefing for the start of a chat.
var Brief = operation(Traits{Name: "brief"}, (*call).brief)

// DefaultBriefingBudget is how many tokens a briefing takes at most, unless the caller asks for another length.
const DefaultBriefingBudget = 1000

// BriefRequest says how long the briefing may be.
type BriefRequest struct {
	Budget int `json:"budget" arg:"min=1,default=1000"`
	// Chat is the node id of the chat that is briefed, which is not "the last chat".
	Chat string `json:"chat"`
}

func (c *call) brief(req BriefRequest) (reply briefing.Text, err error) {
	where, err := c.where()
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		reply = v.brief(where, req)
		return nil
	})
	return reply, err
}

func (v view) brief(where whereabouts, req BriefRequest) briefing.Text {
	reader := briefing.Reader{
		Zone: v.zone, Chat: req.Chat,
		Project: v.Node(where.project), Context: v.Node(where.context), InUnknownProject: where.unknownProject,
	}
	return briefing.Brief(v.state, v.View, reader, req.Budget)
}
