package tools

import (
	"loregraph/internal/edit"
	"loregraph/internal/recall"
)

func init() {
	register(plain(Tool{
		Name: "related", Title: "Find related nodes", set: documentsSet,
		Description: `Nodes related to one, best first, each with its reason: a link, a shared label, a like meaning, or use together. ` +
			`To follow edges alone, use traverse. Example: {"id":"atlas"}`,
	}, related))
}

type relatedInput struct {
	ID    string `json:"id" arg:"required"`
	Limit int    `json:"limit" arg:"min=1,max=100,default=20"`
	clocks
}

type relative struct {
	node
	Reason  recall.Reason `json:"reason" doc:"The strongest" arg:"enum=link|label|meaning|use together"`
	Reasons []string      `json:"reasons" doc:"All of them, in words"`
}

type relatedOutput struct {
	Count int        `json:"count"`
	Nodes []relative `json:"nodes"`
}

func (o *relatedOutput) shorten() string {
	if len(o.Nodes) < 2 {
		return ""
	}
	o.Nodes = o.Nodes[:shorter(len(o.Nodes))]
	o.Count = len(o.Nodes)
	return "Only the most related nodes fit."
}

func related(e *env, in relatedInput) (out relatedOutput, err error) {
	counts, err := usageService.Of(e.memory)
	if err != nil {
		return out, err
	}
	model := e.model()
	err = e.view(in, func(s scene) error {
		n := s.Node(s.resolve(e, in.ID))
		if n == nil {
			return edit.NoNode(in.ID)
		}
		hints := recall.Hints{Together: counts.Together(n.ID)}
		if model != nil {
			hints.Meaning = nearTo(model, s, model.Vector(n.ID))
		}
		out.Nodes = each(recall.Related(s.View, n, hints, in.Limit), func(r recall.Relative) relative {
			return relative{s.node(r.Node), r.Reason, r.Details}
		})
		out.Count = len(out.Nodes)
		return nil
	})
	return out, err
}
