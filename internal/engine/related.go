package engine

import (
	"loregraph/internal/edit"
	"loregraph/internal/recall"
)

// Related lists the nodes that have most to do with one.
var Related = operation(Traits{Name: "related"}, (*call).related)

// RelatedRequest names the node.
type RelatedRequest struct {
	ID    string `json:"id" arg:"required"`
	Limit int    `json:"limit" arg:"min=1,max=100,default=20"`
	When
}

// Relative is a related node, with the reasons.
type Relative struct {
	Node
	Reason  recall.Reason `json:"reason" doc:"The strongest" arg:"enum=link|label|meaning|use together"`
	Reasons []string      `json:"reasons" doc:"All of them, in words"`
}

// RelatedReply has the most related first.
type RelatedReply struct {
	Count int        `json:"count"`
	Nodes []Relative `json:"nodes"`
}

// Shorten implements Shortener.
func (r *RelatedReply) Shorten() string {
	if len(r.Nodes) < 2 {
		return ""
	}
	r.Nodes = dropTail(r.Nodes)
	r.Count = len(r.Nodes)
	return "Only the most related nodes fit."
}

func (c *call) related(req RelatedRequest) (reply RelatedReply, err error) {
	model := c.readyModel()
	err = c.read(req.When, func(v view) error {
		v = v.withChatsIfNamed([]string{req.ID})
		n := v.Node(c.resolve(v, req.ID))
		if n == nil {
			return edit.NoNode(req.ID)
		}
		hints := recall.Hints{Together: c.usage.Together(n.ID)}
		if model != nil {
			hints.Meaning = nearTo(model, v, model.Vector(n.ID))
		}
		reply.Nodes = each(recall.Related(v.View, n, hints, req.Limit), func(r recall.Relative) Relative {
			return Relative{v.show(r.Node), r.Reason, r.Details}
		})
		reply.Count = len(reply.Nodes)
		return nil
	})
	return reply, err
}
