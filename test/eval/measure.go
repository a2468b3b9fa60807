package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"loregraph/internal/lists"
	"loregraph/internal/search"
	"loregraph/test/internal/harness"
)

// askedAt is the moment of every everyday question, so that "yesterday" means the same on any day.
const askedAt = "2026-12-30T12:00:00Z"

// setup is what is measured. Each field may be empty.
type setup struct {
	binary, model string
	keep          string // a folder in which the memories outlast the run
}

// result holds a trial's answers to the questions of all the sets.
type result struct {
	trial
	answers answers
}

// measure returns a result for each trial.
func (s setup) measure(ctx context.Context, sets []*set, trials []trial) ([]result, error) {
	scratch, err := os.MkdirTemp("", "loregraph-eval")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	memories, err := s.placeMemories(ctx, sets, scratch)
	if err != nil {
		return nil, err
	}
	bySet := make([][]answers, len(sets))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, set := range sets {
		group.Go(func() (err error) {
			bySet[i], err = s.measureSet(ctx, memories[i], set, trials)
			if err != nil {
				return fmt.Errorf("%s: %w", set.name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	results := make([]result, len(trials))
	for i, t := range trials {
		results[i].trial = t
		for _, byTrial := range bySet {
			results[i].answers = append(results[i].answers, byTrial[i]...)
		}
	}
	return results, nil
}

// placeMemories gives each set a folder. Its name changes with the set's content and
// with the model, so that a kept memory is used only for what it was made for.
func (s setup) placeMemories(ctx context.Context, sets []*set, scratch string) ([]memory, error) {
	binary, err := s.program()
	if err != nil {
		return nil, err
	}
	parent := filepath.Join(scratch, "memories")
	if s.keep != "" {
		parent, err = filepath.Abs(s.keep)
		if err != nil {
			return nil, err
		}
	}
	memories := lists.Map(sets, func(set *set) memory {
		digest := sha256.Sum256(fmt.Append(nil, set.digest, set.group, s.model))
		return memory{binary, filepath.Join(parent, fmt.Sprintf("%s-%x", set.name, digest[:6])), scratch}
	})
	if memories[0].run(ctx, "git", "rev-parse", "--git-dir") == nil {
		return nil, fmt.Errorf("%s is in a git repository, which would become the project of every fact. Set TMPDIR to another folder", scratch)
	}
	return memories, nil
}

// program returns an absolute path, as the servers start in other folders.
func (s setup) program() (string, error) {
	if s.binary == "" {
		return harness.Build()
	}
	path, err := exec.LookPath(s.binary)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// measureSet returns the answers of each trial.
func (s setup) measureSet(ctx context.Context, m memory, set *set, trials []trial) ([]answers, error) {
	if err := m.fill(ctx, set); err != nil {
		return nil, err
	}
	// In a kept memory, this makes only the vectors that are missing or out of date.
	if s.model != "" {
		if err := m.run(ctx, m.binary, "embed", "setup", s.model); err != nil {
			return nil, err
		}
		// setup leaves most messages to a server.
		if err := m.run(ctx, m.binary, "embed", "backfill"); err != nil {
			return nil, err
		}
	}
	byTrial := make([]answers, len(trials))
	projects := set.projects()
	for _, id := range lists.Unique(lists.Map(set.questions, func(q question) string { return q.project })) {
		dir := m.outside
		if id != "" {
			dir = filepath.Join(m.root(), projects[id].path)
		}
		questions := lists.Filter(set.questions, func(q question) bool { return q.project == id })
		if err := m.askIn(ctx, dir, set, questions, trials, byTrial); err != nil {
			return nil, err
		}
	}
	return byTrial, nil
}

// askIn asks from one folder, and adds the answers to byTrial. The server is
// read-only, so one question does not count as use for the next.
func (m memory) askIn(ctx context.Context, dir string, set *set, questions []question, trials []trial, byTrial []answers) error {
	reader, err := m.serve(ctx, dir, "--read-only")
	if err != nil {
		return err
	}
	defer reader.Close()
	if set.method == byHooks { // a chat's first prompt comes when its server has had time to start
		if _, err := reader.ask(ctx, byRecall, "anything", nil); err != nil {
			return err
		}
	}
	for _, q := range questions {
		if set.method == byHooks {
			a, err := m.prompt(ctx, dir, set, q)
			if err != nil {
				return fmt.Errorf("%q: %w", q.text, err)
			}
			byTrial[0] = append(byTrial[0], a)
			continue
		}
		for i, t := range trials {
			reply, err := reader.ask(ctx, set.method, q.text, t.weights)
			if err != nil {
				return fmt.Errorf("%q with %s: %w", q.text, t.name, err)
			}
			byTrial[i] = append(byTrial[i], readAnswer(set, q, reply))
		}
	}
	return nil
}

// ask fails on a warning too, which could mean that the model or the weights were left out.
func (s server) ask(ctx context.Context, by method, text string, weights search.Weights) (string, error) {
	type request struct {
		Query   string         `json:"query"`
		ValidAt string         `json:"valid_at,omitempty"`
		Type    string         `json:"type,omitempty"`
		Limit   int            `json:"limit,omitempty"`
		Weights search.Weights `json:"weights,omitempty"`
	}
	tool, req := "recall", request{Query: text, ValidAt: askedAt, Weights: weights}
	switch by {
	case bySearch:
		tool, req = "search", request{Query: text, Type: "_fact", Limit: searchDepth, Weights: weights}
	case byChatSearch:
		tool, req = "search", request{Query: text, Type: "_message", Limit: searchDepth, Weights: weights}
	}
	reply, err := call(ctx, s, tool, req)
	if warnings := gjson.Get(reply, "warnings"); warnings.Exists() {
		return "", fmt.Errorf("%s warns: %s", tool, warnings)
	}
	return reply, err
}
