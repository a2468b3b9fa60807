//go:build unix

// Package clients tests Loregraph inside the real Claude Code, Codex and Gemini CLI. Each
// is set up by `loregraph install`, and chats with a scripted model on loopback.
package clients

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"loregraph/test/internal/harness"
)

// host is a real client.
type host struct {
	name, program string
	dialect       dialect
	// settings is what its user had before Loregraph, by file.
	settings map[string]string
	// launch returns the arguments that all its chats have, and variables.
	launch func(modelURL string) (args, env []string)
	// start and resume are the arguments before the prompt of a new chat, and of the latest one.
	start, resume []string
}

var (
	claudeCode = host{
		name: "claude-code", program: "claude", dialect: messagesAPI{}, launch: launchClaudeCode,
		start: []string{"-p"}, resume: []string{"--continue", "-p"},
	}
	codex = host{
		name: "codex", program: "codex", dialect: responsesAPI{}, launch: launchCodex,
		resume: []string{"resume", "--last"},
		// How much of a reply Codex passes on depends on the model, so this must be one that it knows.
		settings: map[string]string{".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
`},
	}
	geminiCLI = host{
		name: "gemini", program: "gemini", dialect: geminiAPI{}, launch: launchGeminiCLI,
		start: []string{"-p"}, resume: []string{"--resume", "latest", "-p"},
		settings: map[string]string{".gemini/settings.json": `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false}
}`},
	}
	hosts = []host{claudeCode, codex, geminiCLI}
)

func launchClaudeCode(modelURL string) (args, env []string) {
	return []string{"--allowedTools", "mcp__loregraph"},
		[]string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
}

func launchCodex(modelURL string) (args, env []string) {
	return []string{
		"exec", "--skip-git-repo-check",
		"--dangerously-bypass-hook-trust", // Codex's flag for automation, in place of a person's approval
		"-c", "model_providers.scripted.base_url=" + modelURL + "/v1",
		"-c", "mcp_servers.loregraph.required=true", "-c", "mcp_servers.loregraph.startup_timeout_sec=120",
	}, nil
}

func launchGeminiCLI(modelURL string) (args, env []string) {
	return []string{"-m", "gemini-2.5-pro", "--approval-mode", "yolo"},
		[]string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true"}
}

// install sets the client up in the user's working folder, which becomes the home.
func (h host) install(u *harness.User, flags ...string) {
	u.T.Helper()
	u.Env = append(u.Env, "HOME="+u.Dir, "CLAUDE_CONFIG_DIR=", "CODEX_HOME=", "GEMINI_CLI_HOME=")
	for file, text := range h.settings {
		u.Write(file, text)
	}
	u.Run(append([]string{"install", h.name}, flags...)...)
}

// turn is one prompt, and what the model does with it.
type turn struct {
	prompt string
	script []toolCall
	reply  string
	// folder is where the client starts, if not in the home.
	folder  string
	resumes bool
	flags   []string
}

// chat runs the client for one turn, with nothing of the real environment but
// the PATH. It returns the model, which followed the script.
func (h host) chat(u *harness.User, t turn) *model {
	u.T.Helper()
	program := harness.Tool(u.T, h.program)
	m := startModel(u.T, h.dialect, cmp.Or(t.reply, "Done."), t.script)
	args, env := h.launch(m.url)
	beforePrompt := h.start
	if t.resumes {
		beforePrompt = h.resume
	}
	ctx, cancel := context.WithTimeout(u.T.Context(), 4*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, slices.Concat(args, t.flags, beforePrompt, []string{t.prompt})...)
	cmd.Dir = cmp.Or(t.folder, u.Dir)
	cmd.WaitDelay = 10 * time.Second
	// The model is also the proxy, and refuses to be one. So nothing leaves, even with no network namespace.
	cmd.Env = append([]string{"HTTPS_PROXY=" + m.url, "NO_PROXY=127.0.0.1"}, env...)
	cmd.Env = append(cmd.Env, "HOME="+u.Dir, "PATH="+os.Getenv("PATH"), "TMPDIR="+u.T.TempDir())
	cmd.Env = append(cmd.Env, "LOREGRAPH_HOOK_TIMEOUT=1m") // so that a hook does not give up on a loaded machine
	output, err := cmd.CombinedOutput()
	if err != nil || len(m.results()) != len(t.script) {
		u.T.Fatalf("%s made %d of %d calls (%v):\n%s", h.program, len(m.results()), len(t.script), err, strings.TrimSpace(string(output)))
	}
	return m
}
