package main

import (
	"context"
	"strings"
	"testing"

	"loregraph/internal/embed"
	"loregraph/internal/embed/embedtest"
	"loregraph/internal/search"
	"loregraph/test/internal/harness"
)

func run(t *testing.T, s setup, trials ...trial) (scores []float64) {
	t.Helper()
	s.data = harness.Shared(t, "recall")
	if err := s.measure(t.Context(), trials); err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := printTrials(&table, trials); err != nil {
		t.Fatal(err)
	}
	t.Log("\n" + table.String())
	for _, tried := range trials {
		if asked := tried.recall[overall].count; asked != 760 {
			t.Fatalf("%d questions were asked, want 760", asked)
		}
		scores = append(scores, tried.recall[overall].value())
	}
	return scores
}

func TestRecallWithNoModel(t *testing.T) {
	var found mean
	scores := run(t, setup{each: func(ctx context.Context, m *memory, question string) error {
		reply, err := call(ctx, m, "recall", map[string]string{"query": question})
		found.count++
		if reply.Get("found").Bool() {
			found.sum++
		}
		return err
	}}, trial{name: "all signals"})
	if scores[0] < 0.77 || found.value() < 0.95 {
		t.Errorf("recall@10 is %.3f and recall finds evidence for %.3f; want 0.77 and 0.95", scores[0], found.value())
	}
}

func TestRecallWithTheLocalModel(t *testing.T) {
	model := embedtest.Download(t, embed.DefaultModel)
	scores := run(t, setup{model: model.String()}, trial{name: "all signals"}, trial{name: "no meaning", weights: search.Weights{"meaning": 0}})
	if scores[0] < 0.81 || scores[0] < scores[1]+0.01 {
		t.Errorf("recall@10 is %.3f, and %.3f without meaning; want 0.81, and a gain of 0.01", scores[0], scores[1])
	}
}
