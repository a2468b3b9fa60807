package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/lists"
	"loregraph/test/internal/harness"
)

// The kinds of prompt that the hooks are measured on.
const (
	questionPrompt  = "question"
	requestPrompt   = "request" // a task on which a fact bears
	unrelatedPrompt = "unrelated"
)

// untunedSets are kept from tuning, and get the prompts that are kept from it too.
var untunedSets = []string{"agency", "retired"}

// forHooks returns an everyday set as its hooks are measured: with requests and unrelated prompts
// among its questions, and with its dates moved up to today, since a hook goes by the real clock.
func forHooks(s *set, now time.Time) (*set, error) {
	suffix := ""
	if slices.Contains(untunedSets, s.name) {
		suffix = "-untuned"
	}
	folder := filepath.Join(harness.Root(), "test", "eval", "testdata", "prompts")
	requests, err := os.ReadFile(filepath.Join(folder, "work"+suffix+".json"))
	if err != nil {
		return nil, err
	}
	unrelated, err := os.ReadFile(filepath.Join(folder, "unrelated"+suffix+".txt"))
	if err != nil {
		return nil, err
	}
	asked, _ := time.Parse(time.RFC3339, askedAt) // it is a constant
	days := int(now.Sub(asked.Truncate(24*time.Hour)).Hours() / 24)
	moved := &set{name: s.name, group: fmt.Sprint("hooks", days), method: byHooks, digest: s.digest, ops: movedBy(s.ops, days)}
	for _, q := range s.questions {
		if len(q.evidence) > 0 {
			moved.questions = append(moved.questions, question{q.text, questionPrompt, q.project, q.evidence})
		}
	}
	var rows []struct {
		Set, Question, Project string
		Evidence               []string
	}
	if err := json.Unmarshal(requests, &rows); err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row.Set == s.name {
			moved.questions = append(moved.questions, question{row.Question, requestPrompt, row.Project, row.Evidence})
		}
	}
	places := lists.Unique(lists.Map(s.questions, func(q question) string { return q.project }))
	for i, line := range strings.Split(strings.TrimSpace(string(unrelated)), "\n") {
		text := strings.ReplaceAll(line, `\n`, "\n")
		moved.questions = append(moved.questions, question{text: text, kind: unrelatedPrompt, project: places[i%len(places)]})
	}
	return moved, moved.check()
}

var dateArgument = regexp.MustCompile(`("(?:valid_from|valid_to|due)":\s*")(\d{4}-\d\d-\d\d)`)

func movedBy(ops []op, days int) []op {
	return lists.Map(ops, func(o op) op {
		return op{o.Tool, dateArgument.ReplaceAllFunc(o.Args, func(argument []byte) []byte {
			parts := dateArgument.FindSubmatch(argument)
			date, _ := time.Parse(time.DateOnly, string(parts[2])) // the server refuses what is no date
			return date.AddDate(0, 0, days).AppendFormat(slices.Clone(parts[1]), time.DateOnly)
		})}
	})
}

// measureHooks types the prompts of those sets that are everyday ones.
func (s setup) measureHooks(ctx context.Context, sets []*set) (answers, error) {
	var moved []*set
	for _, everyday := range lists.Filter(sets, func(s *set) bool { return s.method == byRecall }) {
		withPrompts, err := forHooks(everyday, time.Now())
		if err != nil {
			return nil, err
		}
		moved = append(moved, withPrompts)
	}
	if len(moved) == 0 {
		return nil, errors.New("hooks are measured on the everyday sets, and none was chosen")
	}
	results, err := s.measure(ctx, moved, []trial{defaultTrial})
	if err != nil {
		return nil, err
	}
	return results[0].answers, nil
}

// prompt starts a new chat in a folder, and types one prompt.
func (m memory) prompt(ctx context.Context, dir string, s *set, q question) (answer, error) {
	event := map[string]string{"session_id": rand.Text(), "cwd": dir, "hook_event_name": "SessionStart", "source": "startup"}
	briefing, err := m.hook(ctx, dir, event)
	if err != nil {
		return answer{}, err
	}
	delete(event, "source")
	event["hook_event_name"], event["prompt"] = "UserPromptSubmit", q.text
	reminder, err := m.hook(ctx, dir, event)
	a := answer{question: q, set: s, bytes: len(reminder), items: itemsOf(reminder + "\n" + briefing)}
	a.briefed = slices.ContainsFunc(itemsOf(briefing), a.isEvidence)
	return a, err
}

// hook returns the text that Claude Code's hook adds to a chat.
func (m memory) hook(ctx context.Context, dir string, event map[string]string) (string, error) {
	cmd := m.command(ctx, dir, m.binary, "hook", "claude-code", "--read-only")
	cmd.Env = append(cmd.Env, "LOREGRAPH_HOOK_TIMEOUT=1m") // a loaded machine must not decide the figures
	cmd.Stdin = bytes.NewReader(encode(event))
	out, err := cmd.Output()
	return gjson.GetBytes(out, "hookSpecificOutput.additionalContext").Str, err
}

var citedLine = regexp.MustCompile(`(?m)^(.*) \[(\S+)\]$`)

func itemsOf(text string) []item {
	return lists.Map(citedLine.FindAllStringSubmatch(text, -1), func(parts []string) item { return item{parts[2], parts[1]} })
}

// spoken is the share of the prompts that got a reminder.
func (all answers) spoken() float64 { return all.share(func(a answer) bool { return a.bytes > 0 }) }

func (all answers) ofKind(kind string) answers {
	return all.where(func(a answer) bool { return a.kind == kind })
}

// reportHooks has a row for each kind of prompt, in the tuned and in the untuned sets.
func reportHooks(all answers) string {
	rows := [][]string{{"hooks", "prompts", "in view", "by the briefing", "reminded", "median bytes"}}
	for _, p := range partsBy(all, func(a answer) string {
		if slices.Contains(untunedSets, a.set.name) {
			return a.kind + ", untuned"
		}
		return a.kind
	}) {
		some := all.where(p.has)
		briefed := some.where(answer.answerable).share(func(a answer) bool { return a.briefed })
		size := some.where(func(a answer) bool { return a.bytes > 0 }).size(50)
		rows = append(rows, []string{p.name, fmt.Sprint(len(some)), number(some.score(), 3), number(briefed, 3), number(some.spoken(), 3), number(size, 0)})
	}
	slices.SortFunc(rows[1:], func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return table(rows)
}
