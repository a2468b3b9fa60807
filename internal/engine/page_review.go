package engine

import (
	"loregraph/internal/display"
	"loregraph/internal/dream"
	"loregraph/internal/memory"
)

// The operations by which a person goes through the findings.
var (
	Review = operation(Traits{Name: "review", Operator: true}, (*call).review)
	Decide = operation(Traits{Name: "decide", Writes: true}, (*call).decide)
	Reopen = operation(Traits{Name: "reopen", Writes: true}, (*call).reopen)
)

// ReviewRequest asks for a page of findings as questions.
type ReviewRequest struct {
	Kind      dream.Kind `json:"kind"`
	Dismissed bool       `json:"dismissed" doc:"List the dismissed findings, and not the open ones"`
	Offset    int        `json:"offset" arg:"min=0"`
	Limit     int        `json:"limit" arg:"min=1,max=100,default=10"`
	Shown     []string   `json:"shown" doc:"Ids of findings that are on the screen"`
}

// ReviewReply is that page.
type ReviewReply struct {
	Questions []Question         `json:"questions"`
	Counts    map[dream.Kind]int `json:"counts"`
	Shown     []dream.Standing   `json:"shown" doc:"Those of the request that still hold"`
}

// Question is a finding with its items.
type Question struct {
	dream.Question
	Cards []Card         `json:"cards"`
	Links []QuestionLink `json:"links"`
}

// QuestionLink is an edge with its ends, of which one may be missing.
type QuestionLink struct {
	Edge
	Source *display.Ref `json:"source,omitempty"`
	Target *display.Ref `json:"target,omitempty"`
}

func (c *call) review(req ReviewRequest) (ReviewReply, error) {
	review, err := c.dreamer.Review(c.ctx, dream.ReviewRequest{
		Kind: req.Kind, Dismissed: req.Dismissed, Offset: req.Offset, Limit: req.Limit, Shown: req.Shown, Meaning: c.vectors(),
	})
	if err != nil {
		return ReviewReply{}, err
	}
	reply := ReviewReply{Counts: review.Counts, Shown: orEmpty(review.Shown)}
	// An item may have changed since its question was made. The question's version is then out of date, so no decision on it counts.
	err = c.read(When{}, func(v view) error {
		reply.Questions = orEmpty(each(review.Questions, v.withItems))
		return nil
	})
	return reply, err
}

func (v view) withItems(q dream.Question) Question {
	shown := Question{Question: q, Cards: []Card{}, Links: []QuestionLink{}}
	for _, id := range q.NodeIDs {
		if n := v.Node(id); n != nil {
			shown.Cards = append(shown.Cards, v.card(n))
		}
	}
	for _, id := range q.EdgeIDs {
		if e := v.Edge(id); e != nil {
			shown.Links = append(shown.Links, QuestionLink{showEdge(e), v.refTo(e.SourceID), v.refTo(e.TargetID)})
		}
	}
	return shown
}

// DecideRequest answers a question. It counts only while the question has that version.
type DecideRequest struct {
	ID      string `json:"id" arg:"required"`
	Version string `json:"version" arg:"required"`
	Choice  string `json:"choice" arg:"required,literal"`
	Terms   string `json:"terms" doc:"Those of the preview of the choice's fix, if the person has seen one"`
}

func (c *call) decide(req DecideRequest) (None, error) {
	decision, err := c.dreamer.Decide(c.ctx, req.ID, req.Version, req.Choice, c.vectors())
	if err == nil && decision.Fix.Tool != "" {
		err = c.applyFix(decision, req.Terms)
	}
	if err != nil {
		return None{}, err
	}
	return None{}, decision.Finish(c.ctx)
}

func (c *call) applyFix(decision *dream.Decision, terms string) error {
	fix := Proposal{Name: decision.Fix.Tool, Args: decision.Fix.Args}
	op, err := c.runAs(fix)
	if err != nil {
		return err
	}
	_, err = write(c, func(change *memory.Change) (None, error) {
		if _, err := decision.Check(change.Base()); err != nil {
			return None{}, err
		}
		_, found, err := c.try(op, change, fix)
		if err == nil && terms != "" && found.Digest() != terms {
			err = errOtherTerms
		}
		return None{}, err
	})
	return err
}

func (c *call) reopen(req IDRequest) (None, error) {
	return None{}, c.dreamer.Reopen(c.ctx, req.ID, c.vectors())
}
