package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"loregraph/internal/lists"
)

// How many items of a reply count, by method.
const (
	recallDepth = 5
	searchDepth = 10
)

// answer is what the reply to one question held.
type answer struct {
	question
	set        *set
	items      []item // the first of them, as many as count
	denied     bool   // recall said found: false
	briefed    bool   // the briefing had some of the evidence
	confidence string
	bytes      int // of the whole reply
	textBytes  int // of the text of all its items
}

type item struct{ id, text string }

func readAnswer(s *set, q question, reply string) answer {
	parsed := gjson.Parse(reply)
	a := answer{
		question: q, set: s, bytes: len(reply),
		denied: parsed.Get("found").Type == gjson.False, confidence: parsed.Get("confidence").Str,
	}
	list, depth := "items", recallDepth
	if s.method != byRecall {
		list, depth = "nodes", searchDepth
	}
	for i, found := range parsed.Get(list).Array() {
		text := cmp.Or(found.Get("text").Str, found.Get("properties.text").Str)
		a.textBytes += len(text)
		if i < depth {
			a.items = append(a.items, item{found.Get("id").Str, text})
		}
	}
	return a
}

func (a answer) answerable() bool { return len(a.evidence) > 0 }
func (a answer) nearMiss() bool   { return !a.answerable() }
func (a answer) answered() bool   { return slices.ContainsFunc(a.items, a.isEvidence) }
func (a answer) missed() bool     { return a.answerable() && !a.answered() }

func (a answer) isEvidence(i item) bool { return slices.Contains(a.evidence, i.id) }

func (a answer) holds(id string) bool {
	return slices.ContainsFunc(a.items, func(i item) bool { return i.id == id })
}

// score is from 0 to 1, by the method of the answer's set.
func (a answer) score() float64 {
	held := len(lists.Filter(a.evidence, a.holds))
	if a.set.method == byRecall || a.set.method == byHooks {
		return float64(min(held, 1))
	}
	return float64(held) / float64(len(a.evidence))
}

// answers are measured together. A measure of no answers is NaN.
type answers []answer

func (all answers) where(keep func(answer) bool) answers { return lists.Filter(all, keep) }

func (all answers) share(holds func(answer) bool) float64 {
	return float64(len(all.where(holds))) / float64(len(all))
}

// score is the mean over the questions that have evidence: "top five" or "recall@10".
func (all answers) score() float64 {
	scored := all.where(answer.answerable)
	sum := 0.0
	for _, a := range scored {
		sum += a.score()
	}
	return sum / float64(len(scored))
}

// first is the share of the questions with evidence whose first item is some of it.
func (all answers) first() float64 {
	return all.where(answer.answerable).share(func(a answer) bool { return len(a.items) > 0 && a.isEvidence(a.items[0]) })
}

// denied is the share of the questions with evidence that got found: false.
func (all answers) denied() float64 {
	return all.where(answer.answerable).share(func(a answer) bool { return a.denied })
}

// confident is the share of replies that have high confidence. A denial has not.
func (all answers) confident() float64 {
	return all.share(func(a answer) bool { return a.confidence == "high" })
}

// size returns the bytes that the given percentage of the replies do not exceed.
func (all answers) size(percent int) float64 {
	if len(all) == 0 {
		return math.NaN()
	}
	sizes := lists.Map(all, func(a answer) int { return a.bytes })
	slices.Sort(sizes)
	rank := (len(sizes)*percent + 99) / 100
	return float64(sizes[rank-1])
}

// textShare is the share of all the replies' bytes that is the items' own text.
func (all answers) textShare() float64 {
	text, whole := 0, 0
	for _, a := range all {
		text += a.textBytes
		whole += a.bytes
	}
	return float64(text) / float64(whole)
}
