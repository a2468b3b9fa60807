package engine

import (
	"cmp"
	"time"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// FormValues reads what a form starts from: the present values of a node or an edge, whole however long they are.
var FormValues = operation(Traits{Name: "form_values", Operator: true}, (*call).formValues)

// FormValuesRequest names the item. With no id, the reply has only its change number, for a form that adds an item.
type FormValuesRequest struct {
	ID    string `json:"id" arg:"literal"`
	Edge  bool   `json:"edge" doc:"The id is that of an edge"`
	Since *int64 `json:"since" doc:"Also say who has changed the item after this change" arg:"min=0"`
}

// FormValuesReply has neither a card nor an edge if the item is gone. An id that was merged leads to its heir.
type FormValuesReply struct {
	Card       *Card          `json:"card,omitempty"`
	Edge       *Edge          `json:"edge,omitempty"`
	Ends       []display.Ref  `json:"ends,omitempty" doc:"An edge's source and target"`
	Properties rawjson.Object `json:"properties" doc:"Those that a person may change"`
	Dates      FormDates      `json:"dates"`
	Editors    []Editor       `json:"editors,omitempty" doc:"Newest first"`
	ReadPoint
}

// FormDates are as a person in the caller's zone would type them: 2026-06-18, or 2026-06-18T14:30.
type FormDates struct {
	ValidFrom string `json:"valid_from"`
	ValidTo   string `json:"valid_to"`
	Due       string `json:"due"`
}

// Editor is a client that has changed an item.
type Editor struct {
	Client string      `json:"client"`
	At     moment.Time `json:"at"`
}

func (c *call) formValues(req FormValuesRequest) (FormValuesReply, error) {
	reply := FormValuesReply{Properties: rawjson.Empty}
	err := c.read(When{}, func(v view) error {
		reply.AsOfChange = v.state.Seq
		if req.Edge {
			reply.setEdge(v, v.Edge(req.ID))
		} else {
			reply.setNode(v, v.nodeOrHeir(req.ID))
		}
		return nil
	})
	if err != nil || req.Since == nil || req.ID == "" {
		return reply, err
	}
	const most = 20
	headers, err := c.memory.Headers(c.ctx, memory.Filter{ItemID: req.ID, ExactItem: true, Below: reply.AsOfChange + 1, Limit: most})
	for _, header := range headers {
		if header.Seq > *req.Since {
			reply.Editors = append(reply.Editors, Editor{header.Client, header.At})
		}
	}
	return reply, err
}

func (r *FormValuesReply) setNode(v view, n *graph.Node) {
	if n == nil {
		return
	}
	r.Card = new(v.card(n))
	r.Properties = edit.Knowledge(n).Without(graph.SaidKey)
	r.Dates = typedDates(n.Validity, v.zone)
	switch n.Kind() {
	case graph.Event:
		r.Dates = eventDates(n, v.zone)
	case graph.Task:
		r.Dates.Due = typedDate(n.Due(), v.zone)
		if n.IsDueAtInstant() {
			r.Dates.Due = typedInstant(n.Due(), v.zone)
		}
	}
}

func (r *FormValuesReply) setEdge(v view, e *graph.Edge) {
	if e == nil {
		return
	}
	r.Edge = new(showEdge(e))
	r.Properties = edit.WithoutBookkeeping(e.Properties)
	r.Dates = typedDates(e.Validity, v.zone)
	for _, id := range []string{e.SourceID, e.TargetID} {
		// An imported edge may lead to no node.
		r.Ends = append(r.Ends, *cmp.Or(v.refTo(id), &display.Ref{ID: id, Class: display.ThingClass, Name: id}))
	}
}

func typedDates(v graph.Validity, zone *time.Location) FormDates {
	return FormDates{ValidFrom: typedDate(v.ValidFrom, zone), ValidTo: typedDate(v.ValidTo, zone)}
}

// eventDates keeps an event's days, which are the same in every zone.
func eventDates(event *graph.Node, zone *time.Location) (dates FormDates) {
	span := event.Happens(zone)
	if event.ValidFrom != 0 {
		dates.ValidFrom = typedInstant(span.ValidFrom, zone)
	}
	if event.ValidTo != 0 {
		dates.ValidTo = typedInstant(event.ValidTo, zone)
		if span.ValidTo != event.ValidTo && graph.IsMidnight(span.ValidTo, zone) {
			dates.ValidTo = (span.ValidTo - 1).Std().In(zone).Format(time.DateOnly)
		}
	}
	return dates
}

// typedDate shows 2026-06-18T00:00Z as 2026-06-18 in every zone, since a date with no time may be stored so.
func typedDate(t moment.Time, zone *time.Location) string {
	if graph.IsMidnight(t, time.UTC) {
		return t.Day(zone)
	}
	return typedInstant(t, zone)
}

func typedInstant(t moment.Time, zone *time.Location) string {
	switch {
	case t == 0:
		return ""
	case graph.IsMidnight(t, zone):
		return t.Std().In(zone).Format(time.DateOnly)
	}
	return t.Std().In(zone).Format("2006-01-02T15:04")
}
