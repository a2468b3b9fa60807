package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"loregraph/internal/search"
	"loregraph/test/internal/harness"
)

// conversation is one file of the data.
type conversation struct {
	Turns     []struct{ ID, Session, At, Speaker, Text string }
	Questions []struct {
		Question string
		Category int
		Evidence []string
	}
}

type mean struct {
	sum   float64
	count int
}

func (m mean) value() float64 { return m.sum / float64(m.count) }

// overall is the category that every question also counts in.
const overall = -1

// trial is one choice of weights, and what it scored.
type trial struct {
	name    string
	weights search.Weights
	recall  map[int]mean // by category
}

// score records which share of a question's evidence the search got.
func (t *trial) score(category int, evidence, got []string) {
	held := 0
	for _, id := range evidence {
		if slices.Contains(got, id) {
			held++
		}
	}
	if t.recall == nil {
		t.recall = map[int]mean{}
	}
	for _, c := range []int{overall, category} {
		t.recall[c] = mean{t.recall[c].sum + float64(held)/float64(len(evidence)), t.recall[c].count + 1}
	}
}

func (t *trial) categories() []int { return slices.Sorted(maps.Keys(t.recall)) }

// setup is what is measured.
type setup struct {
	data, model, binary string
	// each, if set, is also asked every question, after the trials.
	each func(ctx context.Context, m *memory, question string) error
}

func (s setup) measure(ctx context.Context, trials []trial) (err error) {
	paths := []string{s.data}
	if filepath.Ext(s.data) != ".json" {
		paths, _ = filepath.Glob(filepath.Join(s.data, "*.json"))
		if len(paths) == 0 {
			return fmt.Errorf("there are no conversations in %s; -data names their folder", s.data)
		}
	}
	if s.binary == "" {
		s.binary, err = harness.Build()
		if err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := s.measureFile(ctx, path, trials); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (s setup) measureFile(ctx context.Context, path string, trials []trial) error {
	var c conversation
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return err
	}
	m, err := openMemory(ctx, s.binary)
	if err != nil {
		return err
	}
	defer m.close()
	if err := m.load(ctx, c); err != nil {
		return err
	}
	if s.model != "" {
		if out, err := m.command(ctx, "embed", "setup", s.model).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	for _, q := range c.Questions {
		if len(q.Evidence) == 0 {
			continue
		}
		for i := range trials {
			got, err := m.search(ctx, q.Question, trials[i].weights)
			if err != nil {
				return err
			}
			trials[i].score(q.Category, q.Evidence, got)
		}
	}
	if s.each == nil {
		return nil
	}
	for _, q := range c.Questions {
		if err := s.each(ctx, m, q.Question); err != nil {
			return err
		}
	}
	return nil
}
