package engine

import (
	"slices"
	"strings"

	"loregraph/internal/community"
	"loregraph/internal/fault"
	"loregraph/internal/recall"
	"loregraph/internal/search"
)

// Recall gathers cited evidence on a question, within a budget of tokens.
var Recall = operation(Traits{Name: "recall"}, (*call).recall)

// RecallRequest asks about a subject, or with the scope "global" about broad themes.
type RecallRequest struct {
	Query  string `json:"query" arg:"required"`
	Budget int    `json:"budget" arg:"min=1,default=1500"`
	Scope  string `json:"scope" arg:"enum=local|global"`
	Times
}

// RecallReply is the evidence, with a sentence on what to do next.
type RecallReply struct {
	Found  bool          `json:"found"`
	Items  []recall.Item `json:"items"`
	Tokens int           `json:"tokens"`
	Next   string        `json:"next,omitempty"`
}

// largestBudget returns the most tokens that fit in the reply. A token takes at
// most four bytes, and the reply adds spaces and an envelope.
func (c *call) largestBudget() int {
	if c.who.LongReplies {
		return 12_000
	}
	return 8_000
}

func (c *call) recall(req RecallRequest) (reply RecallReply, err error) {
	const mostHits = 100
	var partition *community.Partition
	switch global := req.Scope == "global"; {
	case global && req.Times != (Times{}):
		return reply, fault.Invalid("scope global surveys the present. Leave out valid_at and known_at, or scope")
	case global:
		partition, err = c.communities.Communities(c.ctx)
		if err != nil {
			return reply, err
		}
	case strings.TrimSpace(req.Query) == "":
		return reply, fault.Invalid("query is empty. Ask a question; search with an empty query lists what is stored")
	}
	retrieval, err := c.newRetrieval(search.Query{Text: req.Query, Limit: mostHits})
	if err != nil {
		return reply, err
	}
	budget := min(req.Budget, c.largestBudget())
	var answer recall.Answer
	err = c.read(req.times(), func(v view) error {
		found, err := retrieval.run(v)
		if err != nil {
			return err
		}
		if partition == nil {
			answer = recall.Gather(v.View, req.Query, found, budget)
		} else {
			answer = recall.Survey(v.View, partition, req.Query, found, budget)
		}
		reply = showAnswer(answer, budget < c.largestBudget())
		if answer.Found && partition != nil && !found.Found() {
			reply.Next = "Nothing matches the query's words, so these are the largest themes."
		}
		return nil
	})
	c.recordUse(answer.Nodes)
	return reply, err
}

func showAnswer(answer recall.Answer, budgetCanGrow bool) RecallReply {
	reply := RecallReply{Found: answer.Found, Items: orEmpty(answer.Items), Tokens: answer.Tokens}
	switch {
	case !answer.Found:
		reply.Next = "The memory holds no evidence on this. Say so rather than guess; search shows looser matches."
	case slices.ContainsFunc(reply.Items, func(item recall.Item) bool { return len(item.Contradicts) > 0 }):
		reply.Next = "Some items contradict each other. Give both sides, or ask which holds."
	case answer.More && budgetCanGrow:
		reply.Next = "More is known than fits; raise budget to see it."
	case answer.More:
		reply.Next = "More is known than a reply holds; ask a narrower question, or page through search."
	}
	return reply
}
