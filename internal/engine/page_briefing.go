package engine

import (
	"loregraph/internal/briefing"
)

// ShowBriefing shows a person what an agent is told at the start of a chat.
var ShowBriefing = reading(Traits{Name: "show_briefing", Operator: true}, (*call).showBriefing)

// ShowBriefingRequest names the project in whose folder the chat would start, if any.
type ShowBriefingRequest struct {
	Project string `json:"project" arg:"literal"`
	Times
}

// ShowBriefingReply has the briefing as the agent reads it, and the nodes that it tells of.
type ShowBriefingReply struct {
	Text    string         `json:"text"`
	Parts   []BriefingPart `json:"parts"`
	IsEmpty bool           `json:"is_empty" doc:"The memory holds nothing"`
}

// BriefingPart is one section of a briefing.
type BriefingPart struct {
	Title  string `json:"title"`
	Cards  []Card `json:"cards"`
	IsNews bool   `json:"is_news"`
}

func (c *call) showBriefing(v view, req ShowBriefingRequest) (ShowBriefingReply, error) {
	var where whereabouts
	if n := v.nodeOrHeir(req.Project); n != nil {
		where = whereabouts{project: n.ID, context: n.ID}
	}
	text := v.brief(where, BriefRequest{Budget: DefaultBriefingBudget})
	parts := each(text.Parts, func(p briefing.Part) BriefingPart { return BriefingPart{p.Title, each(p.Nodes, v.card), p.IsNews} })
	return ShowBriefingReply{Text: text.Text, Parts: parts, IsEmpty: v.NodeCount() == 0}, nil
}
