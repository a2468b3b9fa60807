package tools

import (
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

func init() {
	register(viewer(Tool{
		Name: "timeline", Title: "Tell a subject's story", set: defaultSet,
		Description: `A node's facts and edges over time, oldest first, ended ones too. For who edited what, use history. Example: {"id":"ana"}`,
	}, timeline))
}

type timelineInput struct {
	ID     string `json:"id" arg:"required"`
	Limit  int    `json:"limit" arg:"min=1,max=500,default=200"`
	Offset int    `json:"offset" arg:"min=0"`
	twoClocks
}

type event struct {
	At      moment.Time `json:"at" doc:"When it began, or was stored if it has no start"`
	Kind    string      `json:"kind" arg:"enum=node|fact|edge"`
	ID      string      `json:"id"`
	Type    string      `json:"type"`
	Text    string      `json:"text"`
	Source  string      `json:"source,omitempty"`
	Key     string      `json:"key,omitempty"`
	OtherID string      `json:"other_id,omitempty" doc:"The far end of an edge"`
	graph.Validity
	Status      graph.Status `json:"status"`
	Contradicts []string     `json:"contradicts,omitempty"`
}

type timelineOutput struct {
	Count   int     `json:"count"`
	Total   int     `json:"total"`
	Events  []event `json:"events"`
	HasMore bool    `json:"has_more"`
}

func (o *timelineOutput) shorten() string { return shortenPage(&o.Events, &o.Count, &o.HasMore) }

func timeline(e *env, s scene, in timelineInput) (timelineOutput, error) {
	in.ID = s.resolve(e, in.ID)
	subject := s.Node(in.ID)
	if subject == nil {
		return timelineOutput{}, edit.NoNode(in.ID)
	}
	// Asked about a date, the story stops there; otherwise it includes what is planned.
	all := slices.DeleteFunc(facts.Timeline(s.Graph, subject), func(e facts.Event) bool {
		return in.ValidAt != 0 && e.Validity().ValidFrom > in.ValidAt
	})
	events, more := page(all, in.Offset, in.Limit)
	return timelineOutput{Count: len(events), Total: len(all), HasMore: more, Events: each(events, func(e facts.Event) event {
		shown := event{At: e.At, ID: e.ID(), Validity: e.Validity()}
		if e.Edge != nil {
			shown.describeEdge(s, e.Edge, in.ID)
		} else {
			shown.describeNode(s, e.Node)
		}
		return shown
	})}, nil
}

func (ev *event) describeNode(s scene, n *graph.Node) {
	ev.Kind, ev.Type, ev.Text, ev.Status = "node", n.Type, s.Caption(n.ID), s.Status(n)
	if n.Type == graph.Fact {
		ev.Kind, ev.Text, ev.Source, ev.Key = "fact", n.Text("text"), n.Text("source"), n.Text("key")
		ev.Contradicts = idsOf(facts.Opponents(s.View, n))
	}
}

func (ev *event) describeEdge(s scene, e *graph.Edge, subject string) {
	ev.Kind, ev.Type, ev.OtherID = "edge", e.Type, e.TargetID
	if e.TargetID == subject {
		ev.OtherID = e.SourceID
	}
	ev.Text = s.Caption(e.SourceID) + " " + e.Type + " " + s.Caption(e.TargetID)
	links, _ := s.Links(e.SourceID)
	if t := s.state.Schema.Type(schema.Edge, e.Type); t != nil && t.Symmetric && e.ValidTo != 0 {
		_, in := s.Links(e.SourceID)
		farOut, farIn := s.Links(e.TargetID)
		links = slices.Concat(links, in, farOut, farIn)
	}
	ev.Status = e.StatusAt(s.ValidAt, e.ValidTo != 0 && slices.ContainsFunc(links, func(l graph.Link) bool {
		return l.Edge != e && l.Edge.Type == e.Type && l.Edge.ValidFrom == e.ValidTo
	}))
}
