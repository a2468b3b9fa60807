//go:build unix

package clients

import (
	"slices"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestClaudeCodeKeepsTheMainToolsInView(t *testing.T) {
	t.Parallel()
	// Claude Code hides tools behind its search by default only with Anthropic's own address.
	h := claudeCode
	h.launch = func(modelURL string) (args, env []string) {
		args, env = claudeCode.launch(modelURL)
		return args, append(env, "ENABLE_TOOL_SEARCH=true")
	}
	u := harness.NewUser(t)
	u.Run("call", "remember", `{"text":"Renew the lease","kind":"task"}`)
	h.install(u)
	m := h.chat(u, turn{prompt: "Hello", script: []toolCall{{"bootstrap", `{}`}}})
	harness.Holds(t, m.results()[0], "Renew the lease")
	var inView []string
	for _, tool := range m.lastRequest().Get("tools").Array() {
		if name, ok := strings.CutPrefix(tool.Get("name").Str, "mcp__loregraph__"); ok && !tool.Get("defer_loading").Bool() {
			inView = append(inView, name)
		}
	}
	slices.Sort(inView)
	if !slices.Equal(inView, []string{"bootstrap", "recall", "remember"}) {
		t.Errorf("the model sees %v", inView)
	}
}
