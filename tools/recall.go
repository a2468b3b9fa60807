package tools

import (
	"slices"
	"strings"

	"loregraph/internal/community"
	"loregraph/internal/fault"
	"loregraph/internal/recall"
	"loregraph/internal/search"
)

func init() {
	register(plain(Tool{
		Name: "recall", Title: "Recall what is known", set: defaultSet,
		Description: `Cited facts, subjects and edges that answer a question, within a token budget. scope global: broad themes. ` +
			`To list nodes, use search. Example: {"query":"why DuckDB?"}`,
	}, recallAnswer))
}

type recallInput struct {
	Query  string `json:"query" arg:"required"`
	Budget int    `json:"budget" arg:"min=1,default=1500"`
	Scope  string `json:"scope" arg:"enum=local|global"`
	twoClocks
}

type recallOutput struct {
	Found  bool          `json:"found"`
	Items  []recall.Item `json:"items"`
	Tokens int           `json:"tokens"`
	Next   string        `json:"next,omitempty"`
}

// largestBudget returns the most tokens that fit in the reply. A token takes at
// most four bytes, and the reply adds spaces and an envelope.
func (e *env) largestBudget() int {
	if e.call.LongReplies {
		return 12_000
	}
	return 8_000
}

func recallAnswer(e *env, in recallInput) (out recallOutput, err error) {
	const mostHits = 100
	var atlas *community.Partition
	switch global := in.Scope == "global"; {
	case global && in.twoClocks != (twoClocks{}):
		return out, fault.Invalid("scope global surveys the present. Leave out valid_at and known_at, or scope")
	case global:
		if atlas, err = e.communities(); err != nil {
			return out, err
		}
	case strings.TrimSpace(in.Query) == "":
		return out, fault.Invalid("query is empty. Ask a question; search with an empty query lists what is stored")
	}
	query, budget := search.Query{Text: in.Query, Limit: mostHits}, min(in.Budget, e.largestBudget())
	if err := e.personalise(&query); err != nil {
		return out, err
	}
	nearby := e.meaningOf(query)
	var answer recall.Answer
	err = e.view(in, func(s scene) error {
		query.Meaning = nearby(s)
		query.Schema = s.state.Schema
		found, err := searchIndex.Of(s.state).Search(s.View, query)
		if err != nil {
			return err
		}
		if atlas == nil {
			answer = recall.Gather(s.View, in.Query, found, budget)
		} else {
			answer = recall.Survey(s.View, atlas, in.Query, found, budget)
		}
		out = showAnswer(answer, budget < e.largestBudget())
		if answer.Found && atlas != nil && !found.Found() {
			out.Next = "Nothing matches the query's words, so these are the largest themes."
		}
		return nil
	})
	e.recordUse(answer.Nodes)
	return out, err
}

func showAnswer(answer recall.Answer, budgetCanGrow bool) recallOutput {
	out := recallOutput{Found: answer.Found, Items: append([]recall.Item{}, answer.Items...), Tokens: answer.Tokens}
	switch {
	case !answer.Found:
		out.Next = "The memory holds no evidence on this. Say so rather than guess; search shows looser matches."
	case slices.ContainsFunc(out.Items, func(item recall.Item) bool { return len(item.Contradicts) > 0 }):
		out.Next = "Some items contradict each other. Give both sides, or ask which holds."
	case answer.More && budgetCanGrow:
		out.Next = "More is known than fits; raise budget to see it."
	case answer.More:
		out.Next = "More is known than a reply holds; ask a narrower question, or page through search."
	}
	return out
}
