package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
)

var (
	reminding = Hook{Program: "/bin/loregraph"}
	capturing = Hook{Program: "/bin/loregraph", Capture: true}
)

func installHook(t *testing.T, m Machine, c Client, name string, h Hook) Result {
	t.Helper()
	r, err := m.Install(c, name, short, Extras{Hook: &h})
	check(t, err)
	return r
}

func TestEachClientGetsItsOwnForm(t *testing.T) {
	for _, c := range []struct{ os, client, variable, file, path, want string }{
		{"linux", "claude-code", "", ".claude/settings.json", "hooks.Stop", `[{"hooks":[{"type":"command","command":"/bin/loregraph hook claude-code --capture","timeout":10}]}]`},
		{"windows", "claude-code", "CLAUDE_CONFIG_DIR", "set/settings.json", "hooks.SessionStart.0.hooks",
			`[{"type":"command","command":"& /bin/loregraph hook claude-code --capture","shell":"powershell","timeout":10}]`},
		{"linux", "codex", "CODEX_HOME", "set/hooks.json", "hooks.UserPromptSubmit", `[{"hooks":[{"type":"command","command":"/bin/loregraph hook codex --capture","timeout":10}]}]`},
		{"linux", "gemini", "GEMINI_CLI_HOME", "set/.gemini/settings.json", "hooks.PreCompress",
			`[{"matcher":"manual","hooks":[{"name":"loregraph","type":"command","command":"/bin/loregraph hook gemini --capture","timeout":10000}]}]`},
		{"darwin", "cursor", "", ".cursor/hooks.json", "[version,hooks.afterAgentResponse]", `[1,[{"type":"command","command":"/bin/loregraph hook cursor --capture","timeout":10}]]`},
		{"linux", "vscode", "", ".copilot/hooks/loregraph.json", "hooks.SessionStart", `[{"type":"command","command":"/bin/loregraph hook vscode --capture","timeout":10}]`},
	} {
		m := newMachine(t)
		m.OS, m.Getenv = c.os, func(name string) string { return map[string]string{c.variable: filepath.Join(m.Home, "set")}[name] }
		client, file := find(t, m, c.client), filepath.Join(m.Home, c.file)
		installHook(t, m, client, DefaultName, capturing)
		text := read(t, file)
		if got := gjson.Get(text, c.path+"|@ugly").Raw; got != c.want || !json.Valid([]byte(text)) {
			t.Errorf("%s has %s at %s:\n%s", c.file, got, c.path, text)
		}
		if printed := client.HooksText(DefaultName, capturing); file != client.Config && printed != text {
			t.Errorf("%s was printed as %s", text, printed)
		}
		if again := installHook(t, m, client, DefaultName, capturing); again.Hooks.Changed || again.Hooks.Approval != "" || read(t, file) != text {
			t.Errorf("%s: a second run gave %+v", c.client, again.Hooks)
		}
		_, err := m.Uninstall(client, DefaultName)
		check(t, err)
		if disk.Exists(file) && (file != client.Config || strings.Contains(read(t, file), "hooks")) {
			t.Errorf("%s: left %s", c.client, read(t, file))
		}
	}
}

func TestHooksFollowAProjectsSettings(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct{ client, config, hooks string }{
		{"claude-code", ".mcp.json", ".claude/settings.local.json"},
		{"claude-code", ".claude.json", ".claude/settings.json"},
		{"codex", "shop/.codex/config.toml", "shop/.codex/hooks.json"},
		{"gemini", "shop/.gemini/settings.json", "shop/.gemini/settings.json"},
		{"cursor", "shop/.cursor/mcp.json", "shop/.cursor/hooks.json"},
		{"vscode", "shop/.vscode/mcp.json", "shop/.github/hooks/loregraph.json"},
	} {
		if got := find(t, m, c.client).WithConfig(filepath.Join(m.Home, c.config)).Hooks; got != filepath.Join(m.Home, c.hooks) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if err := find(t, m, "cursor").WithConfig(filepath.Join(m.Home, "my-mcp.json")).CheckHooks(); err == nil {
		t.Error("a place for hooks was guessed")
	}
}

func TestOthersHooksStayByteForByte(t *testing.T) {
	const theirs = `{"type": "command", "command": "notify loregraph hook claude-code"}`
	for _, original := range []string{
		`{"model":"opus"}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [" + theirs + "]} // mine\r\n\t\t]\r\n\t}\r\n}\r\n",
		`{"hooks":{"SessionStart":[{"matcher":"startup","hooks":[` + theirs + `]},],"PreToolUse":[]},"z":1}`,
		"{\n  \"hooks\": {\n    // none yet\n  }\n}\n",
		`{"hooks":{"Stop":[7,{"hooks":"odd"},{"hooks":[{"command":1},{"command":"loregraph hook claude-code | tee log"}]}]}}`,
	} {
		m := newMachine(t)
		c := find(t, m, "claude-code")
		write(t, c.Hooks, original, 0o600)
		r := installHook(t, m, c, DefaultName, capturing)
		if hook, err := c.InstalledHook(DefaultName); err != nil || hook == nil || !hook.Capture || read(t, r.Hooks.Backup) != original {
			t.Errorf("%+v, %v in %s", hook, err, read(t, c.Hooks))
		}
		installHook(t, m, c, DefaultName, reminding)
		_, err := m.Uninstall(c, DefaultName)
		if err != nil || read(t, c.Hooks) != original {
			t.Errorf("%q became %q (%v)", original, read(t, c.Hooks), err)
		}
	}
}

func TestAHookIsUpdatedWhereItStands(t *testing.T) {
	const group = `{"hooks": {"SessionStart": [{"hooks": [{"command": "first"}, %s{"command": "last"}]}]}}`
	const ours = `{"command": %q, "timeout": 3}, `
	m := newMachine(t)
	c := find(t, m, "codex")
	write(t, c.Hooks, fmt.Sprintf(group, fmt.Sprintf(ours, `LOREGRAPH_HOME=/data "/old place/loregraph" hook codex -m work`)), 0o600)
	r := installHook(t, m, c, DefaultName, Hook{Program: "/new place/loregraph", Flags: []string{"--memory=play"}})
	start, _, _ := strings.Cut(fmt.Sprintf(group, fmt.Sprintf(ours, `'/new place/loregraph' hook codex --memory=play`)), "}}")
	if text := read(t, c.Hooks); !strings.HasPrefix(text, start+",") || strings.Contains(text, "old place") || !strings.Contains(r.Hooks.Approval, "/hooks") {
		t.Errorf("got %s and %+v", text, r.Hooks)
	}
	if strings.Contains(read(t, c.Config), "hooks") {
		t.Error("an approval was written")
	}
	_, err := m.Uninstall(c, DefaultName)
	if err != nil || read(t, c.Hooks) != fmt.Sprintf(group, "") {
		t.Errorf("left %s (%v)", read(t, c.Hooks), err)
	}
}

func TestEachEntryHasItsOwnHooks(t *testing.T) {
	for _, name := range []string{"claude-code", "gemini", "cursor"} {
		m := newMachine(t)
		c := find(t, m, name)
		installHook(t, m, c, DefaultName, reminding)
		before := gjson.Get(read(t, c.Hooks), "hooks").Raw
		installHook(t, m, c, "work", capturing)
		states, err := c.HookStates()
		if err != nil || len(states) != 2 || states[0].Capture || states[1].Name != "work" || !states[1].Capture {
			t.Errorf("%s: %+v, %v", name, states, err)
		}
		_, err = m.Uninstall(c, "work")
		if err != nil || gjson.Get(read(t, c.Hooks), "hooks").Raw != before {
			t.Errorf("%s: left %s (%v)", name, read(t, c.Hooks), err)
		}
	}
}

func TestABrokenFileOfHooksChangesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"{\n,}":                                 "line 2",
		`{"hooks": []}`:                         "hooks must be an object",
		`{"hooks": {"Stop": {}}}`:               "hooks.Stop must be a list",
		`{"hooks": {"Stop": [], "Stop": null}}`: "stands twice",
	} {
		m := newMachine(t)
		c := find(t, m, "claude-code")
		write(t, c.Hooks, text, 0o600)
		if _, err := m.Install(c, DefaultName, short, Extras{Rules: true, Hook: &capturing}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if files, _ := os.ReadDir(filepath.Dir(c.Hooks)); len(files) != 1 || read(t, c.Hooks) != text || disk.Exists(c.Config) {
			t.Errorf("%s: files were changed", want)
		}
	}
}

func TestSettingsThatKeepHooksFromRunning(t *testing.T) {
	var approved string
	for _, event := range []string{"session_start", "user_prompt_submit", "stop"} {
		approved += "[hooks.state.'HOOKS:" + event + ":0:0']\ntrusted_hash = 'x'\n"
	}
	for _, c := range []struct{ client, file, text, want string }{
		{"claude-code", ".claude/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"claude-code", ".claude/settings.json", `{"disableAllHooks": false}`, ""},
		{"gemini", ".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`, "hooksConfig.enabled"},
		{"gemini", ".gemini/settings.json", `{"hooksConfig": {"disabled": [{}, "loregraph"]}}`, "hooksConfig.disabled"},
		{"vscode", ".config/Code/User/settings.json", `{"chat.useHooks": false}`, "chat.useHooks"},
		{"codex", ".codex/config.toml", "features.hooks = false\n", "features.hooks"},
		{"codex", ".codex/config.toml", "", "approval"},
		{"codex", ".codex/config.toml", approved, ""},
		{"codex", ".codex/config.toml", approved + "enabled = false\n", "turned off"},
	} {
		m := newMachine(t)
		client := find(t, m, c.client)
		write(t, filepath.Join(m.Home, c.file), strings.ReplaceAll(c.text, "HOOKS", client.Hooks), 0o600)
		installHook(t, m, client, DefaultName, reminding)
		warned := slices.ContainsFunc(installHook(t, m, client, DefaultName, reminding).Warnings, func(w string) bool { return strings.Contains(w, "will not run") })
		states, err := client.HookStates()
		check(t, err)
		if got := states[0].Obstacle; !strings.Contains(got, c.want) || (got == "") != (c.want == "") || warned != (c.want != "") {
			t.Errorf("%+v: got %q, warned %v", c, got, warned)
		}
	}
}
