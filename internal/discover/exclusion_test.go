package discover

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"loregraph/internal/capture"
	"loregraph/internal/lists"
)

func TestWhatMayHoldAnExcludedProjectIsMarked(t *testing.T) {
	m := machineWith(t, map[string]string{
		"open/a": "", "acme/sub/a": "", "mono/hr/a": "", "a_b/a": "", "a-b/a": "", "cake🍰/a": "",
		".codex/memories/MEMORY.md": "m", ".codex/sessions/a.jsonl": rollout("a", "@/acme"), ".codex/sessions/b.jsonl": rollout("b", "@/mono"),
		".claude/agent-memory/reviewer/a.md": "m", ".gemini/tmp/abc/memory/a.md": "m",
		".basic-memory/config.json": `{"projects": {"in": "@/acme/notes", "around": "@/mono", "apart": "@/notes"}}`,
		"acme/notes/a.md":           "n", "mono/a.md": "n", "notes/a.md": "n", ".bm/memory.jsonl": "{}",
	}, nil)
	// Neither the settings nor a transcript name these projects.
	prefix := ".claude/projects/" + regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(m.Home, "-")
	for _, name := range []string{"open", "acme", "acme-sub", "mono", "a-b", "cake--", "gone"} {
		memory := filepath.Join(m.Home, prefix+"-"+name, "memory")
		must(t, os.MkdirAll(memory, 0o700))
		must(t, os.WriteFile(filepath.Join(memory, "a.md"), []byte("n"), 0o600))
	}
	var rules capture.Rules
	for _, folder := range []string{"acme", "mono/hr", "a_b", "cake🍰", "gone"} {
		rules.Exclude(filepath.Join(m.Home, folder))
	}
	short := strings.NewReplacer(filepath.Join(m.Home, prefix), "claude", m.Home, "@")
	wantLines(t, lists.Map(find(t, m).Items, func(i Item) string {
		if got := i.Exclusion(capture.Rules{}); got != "" {
			t.Errorf("%s is marked %q, though nothing is excluded", i.Path, got)
		}
		return short.Replace(i.Path+i.BeganIn) + " (" + string(i.Exclusion(rules)) + ")"
	}), `
		claude-open/memory ()
		claude-acme/memory (excluded)
		claude-acme-sub/memory (excluded)
		claude-cake--/memory (excluded)
		claude-mono/memory (may hold excluded)
		claude-a-b/memory (may hold excluded)
		claude-gone/memory (may hold excluded)
		@/.claude/agent-memory/reviewer (may hold excluded)
		@/.codex/memories (may hold excluded)
		@/.gemini/tmp/abc/memory (may hold excluded)
		@/.codex/sessions@/acme (excluded)
		@/.codex/sessions@/mono ()
		@/acme/notes (excluded)
		@/mono (may hold excluded)
		@/notes ()
		@/.bm ()`)
}
