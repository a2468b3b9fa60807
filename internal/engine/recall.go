package engine

import (
	"slices"
	"strings"
	"time"

	"loregraph/internal/community"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/recall"
	"loregraph/internal/search"
)

// Recall gathers cited evidence on a question, within a budget of tokens.
var Recall = operation(Traits{Name: "recall"}, (*call).recall)

// RecallRequest asks about a subject, or with the scope "global" about broad themes.
type RecallRequest struct {
	Query   string         `json:"query"`
	Also    []string       `json:"also" doc:"Other wordings"`
	Budget  int            `json:"budget" arg:"min=1,default=1500"`
	Scope   string         `json:"scope" doc:"global: broad themes" arg:"enum=local|global"`
	Weights search.Weights `json:"weights"`
	Filters
	When
}

// RecallReply is the evidence, with a sentence on what to do next.
type RecallReply struct {
	Found      bool              `json:"found" doc:"Something matches by word, meaning, time or kind"`
	Confidence recall.Confidence `json:"confidence,omitempty" doc:"high if an item meets most of the question, else low"`
	Unmatched  []string          `json:"unmatched" doc:"The question's words that no item holds"`
	Items      []recall.Item     `json:"items"`
	More       int               `json:"more" doc:"Matches that did not fit"`
	Hidden     search.Hidden     `json:"hidden,omitzero" doc:"Matches left out for their dates"`
	Tokens     int               `json:"tokens"`
	Next       string            `json:"next,omitempty"`
}

// largestBudget returns the most tokens that fit in the reply. A token takes at
// most four bytes, and the reply adds spaces and an envelope.
func (c *call) largestBudget() int {
	if c.who.LongReplies {
		return 12_000
	}
	return 8_000
}

func (req RecallRequest) check() error {
	const mostWordings = 8
	switch global := req.Scope == "global"; {
	case global && (req.When != When{} || req.Filters != Filters{}):
		return fault.Invalid("scope global surveys the whole memory at present. Leave out the times and filters, or scope")
	case len(req.Also) > mostWordings:
		return fault.New(fault.TooLarge, "also lists %d wordings; the limit is %d", len(req.Also), mostWordings)
	case !global && len(req.wordings()) == 0 && req.Filters == Filters{}:
		return fault.Invalid("query is empty. Ask a question, or give kind, within, since or until")
	}
	return nil
}

// wordings returns the query and its other wordings, without blanks and repeats.
func (req RecallRequest) wordings() []string {
	all := slices.Concat([]string{req.Query}, req.Also)
	return lists.Unique(lists.Filter(all, func(text string) bool { return strings.TrimSpace(text) != "" }))
}

func (c *call) recall(req RecallRequest) (reply RecallReply, err error) {
	const mostHits = 150
	const longestWaitForModel = 2 * time.Second // after that, the other wordings go by words alone
	if err := req.check(); err != nil {
		return reply, err
	}
	var partition *community.Partition
	if req.Scope == "global" {
		partition, err = c.communities.Communities(c.ctx)
		if err != nil {
			return reply, err
		}
	}
	wordings := req.wordings()
	if len(wordings) == 0 {
		wordings = []string{""}
	}
	retrievals := make([]*retrieval, len(wordings))
	started := time.Now()
	for i, text := range wordings {
		query := search.Query{Text: text, Limit: mostHits, Weights: req.Weights, ForAnswer: true, WordsOnly: time.Since(started) > longestWaitForModel}
		retrievals[i], err = c.newRetrieval(query, req.Filters)
		if err != nil {
			return reply, err
		}
	}
	question := recall.Question{Text: strings.Join(wordings, " "), Budget: min(req.Budget, c.largestBudget()), Zone: c.who.Zone()}
	var answer recall.Answer
	err = c.read(req.When, func(v view) (err error) {
		results := make([]search.Result, len(retrievals))
		for i, r := range retrievals {
			results[i], err = r.run(v)
			if err != nil {
				return err
			}
		}
		if partition == nil {
			answer = recall.Gather(v.View, question, results...)
		} else {
			answer = recall.Survey(v.View, partition, question, results...)
		}
		return nil
	})
	c.recordUse(answer.Nodes)
	return RecallReply{
		Found: answer.Found, Confidence: answer.Confidence, Unmatched: orEmpty(answer.Unmatched), Items: orEmpty(answer.Items),
		More: answer.More, Hidden: answer.Hidden, Tokens: answer.Tokens, Next: nextAfter(answer, question.Budget < c.largestBudget()),
	}, err
}

// nextAfter tells an agent what to do with an answer, where that is not plain.
func nextAfter(answer recall.Answer, budgetCanGrow bool) string {
	switch {
	case !answer.Found && answer.Hidden.Any():
		return onlyHiddenMatches
	case !answer.Found:
		return "Nothing matches. Try other words in also; if that fails too, say so rather than guess."
	case answer.Unguided:
		return "Nothing matches the query's words, so these are the largest themes."
	case slices.ContainsFunc(answer.Items, func(item recall.Item) bool { return len(item.Contradicts) > 0 }):
		return "Some items contradict each other. Give both sides, or ask which holds."
	case slices.ContainsFunc(lists.First(answer.Items, 3), func(item recall.Item) bool { return item.Type == graph.Message }):
		return `A message is what was said then, and may be out of date. get_node with its id and include: ["messages"] reads around it.`
	case answer.OverBudget && budgetCanGrow:
		return "More is known than fits; raise budget to see it."
	case answer.Confidence == recall.Low && answer.Hidden.Any():
		return "These may not answer it. Try other words in also, or include_obsolete for what is hidden."
	case answer.Confidence == recall.Low:
		return "These may not answer it. Judge them, or try other words in also."
	case answer.More > 0:
		return "More is known than a reply holds; ask a narrower question, or page through search."
	}
	return ""
}
