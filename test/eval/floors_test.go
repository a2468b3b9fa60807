package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"loregraph/internal/embed"
	"loregraph/internal/embed/embedtest"
	"loregraph/test/internal/harness"
)

// floors stand just under today's figures. Raise one when the ranking gains.
var floors = []struct {
	group  string
	shared string // its folder of the shared data, or empty if it is in testdata
	model  bool
	score  float64 // the least top five or recall@10
	denied float64 // the most; search never denies
	median float64 // the most bytes of the median reply, or 0 for no limit
}{
	{group: "everyday", score: 0.71, denied: 0.04, median: 3000},
	{group: "everyday", model: true, score: 0.84, denied: 0.01, median: 3000},
	{group: "chat", score: 0.43},
	{group: "chat", model: true, score: 0.64},
	{group: "beam", shared: "assistant", score: 0.53},
	{group: beamAsChats, shared: "assistant", score: 0.60},
	{group: "locomo", shared: "recall", score: 0.79},
	{group: "locomo", shared: "recall", model: true, score: 0.82},
}

func TestFloors(t *testing.T) {
	for _, floor := range floors {
		t.Run(fmt.Sprintf("%s,model=%t", floor.group, floor.model), func(t *testing.T) {
			var s setup
			var data string
			if floor.shared != "" {
				data = filepath.Dir(harness.Shared(t, floor.shared))
			}
			if floor.model {
				s.model = embedtest.Download(t, embed.DefaultModel).String()
			}
			sets, err := chooseSets(data, []string{floor.group})
			harness.Must(t, err)
			results, err := s.measure(t.Context(), sets, []trial{defaultTrial})
			harness.Must(t, err)
			t.Log("\n" + report(results))

			all := results[0].answers
			// Written so that NaN, the score of no questions, fails too.
			if reached := all.score() >= floor.score; !reached {
				t.Errorf("%s is %.3f, want at least %.2f", scoreName(all), all.score(), floor.score)
			}
			if all.denied() > floor.denied {
				t.Errorf("%.3f of the questions are denied, want at most %.2f", all.denied(), floor.denied)
			}
			if floor.median > 0 && all.size(50) > floor.median {
				t.Errorf("the median reply has %.0f bytes, want at most %.0f", all.size(50), floor.median)
			}
		})
	}
}

// The floor leaves room for the few questions that name a month, which miss once the sets' dates are moved.
func TestHooksPutTheEvidenceInViewAndElseKeepQuiet(t *testing.T) {
	sets, err := chooseSets("", untunedSets)
	harness.Must(t, err)
	all, err := setup{model: embedtest.Download(t, embed.DefaultModel).String()}.measureHooks(t.Context(), sets)
	harness.Must(t, err)
	t.Log("\n" + reportHooks(all))
	if inView := all.ofKind(questionPrompt).score() >= 0.7; !inView {
		t.Error("the evidence is in view for less than 0.7 of the questions")
	}
	if quiet := all.ofKind(unrelatedPrompt).spoken() <= 0.1; !quiet {
		t.Error("more than a tenth of the unrelated prompts get a reminder")
	}
}
