package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/disk"
)

func noVariables(string) string { return "" }

func newMachine(t *testing.T) Machine {
	return Machine{OS: "linux", Home: t.TempDir(), Getenv: noVariables}
}

func find(t testing.TB, m Machine, name string) Client {
	t.Helper()
	c, err := m.Client(name)
	check(t, err)
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), mode)))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func TestWhereClientsKeepTheirFiles(t *testing.T) {
	const msix = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json"
	for _, c := range []struct{ os, client, variable, existing, config, rules string }{
		{"darwin", "Claude Desktop", "", "", "Library/Application Support/Claude/claude_desktop_config.json", ""},
		{"linux", "claude_desktop", "", "", ".config/Claude/claude_desktop_config.json", ""},
		{"windows", "desktop", "APPDATA", "", "set/Claude/claude_desktop_config.json", ""},
		{"windows", "desktop", "", msix, msix, ""},
		{"linux", "ClaudeCode", "", "", ".claude.json", ".claude/CLAUDE.md"},
		{"darwin", "claude-code", "CLAUDE_CONFIG_DIR", "", "set/.claude.json", "set/CLAUDE.md"},
		{"windows", "codex", "", "", ".codex/config.toml", ".codex/AGENTS.md"},
		{"linux", "codex-cli", "CODEX_HOME", "set/AGENTS.override.md", "set/config.toml", "set/AGENTS.override.md"},
		{"linux", "Cursor", "", "", ".cursor/mcp.json", ".cursor/skills/loregraph/SKILL.md"},
		{"linux", "VS Code", "XDG_CONFIG_HOME", "", "set/Code/User/mcp.json", ".copilot/instructions/loregraph.instructions.md"},
		{"darwin", "code", "XDG_CONFIG_HOME", "", "Library/Application Support/Code/User/mcp.json", ".copilot/instructions/loregraph.instructions.md"},
		{"windows", "vscode", "", "", "AppData/Roaming/Code/User/mcp.json", ".copilot/instructions/loregraph.instructions.md"},
		{"linux", "gemini-cli", "GEMINI_CLI_HOME", "", "set/.gemini/settings.json", "set/.gemini/GEMINI.md"},
		{"linux", "antigravity", "", "", ".gemini/config/mcp_config.json", ".gemini/GEMINI.md"},
		{"linux", "agy", "", ".gemini/antigravity/state", ".gemini/antigravity/mcp_config.json", ".gemini/GEMINI.md"},
	} {
		m := newMachine(t)
		m.OS, m.Getenv = c.os, func(name string) string { return map[string]string{c.variable: filepath.Join(m.Home, "set")}[name] }
		if c.existing != "" {
			write(t, filepath.Join(m.Home, c.existing), "{}", 0o600)
		}
		got := find(t, m, c.client)
		short := func(path string) string {
			return strings.TrimPrefix(filepath.ToSlash(path), filepath.ToSlash(m.Home)+"/")
		}
		if short(got.Config) != c.config || short(got.Rules) != c.rules || got.Found != (c.existing != "") {
			t.Errorf("%+v: got %s and %s, found %v", c, got.Config, got.Rules, got.Found)
		}
	}
}

func TestLinksModesAndMarksAreKeptAndBackedUp(t *testing.T) {
	const settings, rules = "\ufeff{\r\n  \"servers\": {}\r\n}\r\n", "\ufeff# Mine\r\nBe brief."
	m := newMachine(t)
	c, dotfile := find(t, m, "vscode"), filepath.Join(m.Home, "dotfiles", "code.json")
	write(t, dotfile, settings, 0o640)
	write(t, c.Rules, rules, 0o600)
	check(t, os.MkdirAll(filepath.Dir(c.Config), 0o700))
	check(t, os.Symlink("../../../dotfiles/code.json", c.Config))

	r, err := m.Install(c, DefaultName, short, Extras{Rules: true})
	check(t, err)
	if read(t, r.Config.Backup) != settings || read(t, r.Rules.Backup) != rules {
		t.Error("a backup differs")
	}
	for _, text := range []string{read(t, dotfile), read(t, c.Rules)} {
		if !strings.HasPrefix(text, "\ufeff") || !strings.Contains(text, "loregraph") || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("got %q", text)
		}
	}
	if again, err := m.Install(c, DefaultName, short, Extras{Rules: true}); err != nil || again.Config != (Change{Path: c.Config}) || *again.Rules != (Change{Path: c.Rules}) {
		t.Errorf("a second run: %+v, %v", again, err)
	}

	_, err = m.Uninstall(c, DefaultName)
	check(t, err)
	if read(t, dotfile) != settings || read(t, c.Rules) != rules || read(t, r.Config.Backup) != settings {
		t.Errorf("left %q and %q", read(t, dotfile), read(t, c.Rules))
	}
	if info, err := os.Stat(dotfile); err != nil || info.Mode() != 0o640 || !disk.SameFile(dotfile, c.Config) {
		t.Errorf("the mode or the link is lost: %v, %v", info, err)
	}
}

func TestRulesGoWithTheLastEntryThatReadsThem(t *testing.T) {
	m := newMachine(t)
	steps := []struct {
		client, name string
		left         bool
	}{{"gemini", "work", true}, {"gemini", DefaultName, true}, {"antigravity", DefaultName, false}, {"cursor", "work", true}, {"cursor", DefaultName, false}}
	for _, s := range steps {
		_, err := m.Install(find(t, m, s.client), s.name, short, Extras{Rules: true})
		check(t, err)
	}
	skill := find(t, m, "cursor").Rules
	if text := read(t, skill); !strings.HasPrefix(text, "---\nname: loregraph\ndescription: ") || strings.Count(text, "`bootstrap`") != 1 {
		t.Errorf("the skill is %q", text)
	}
	for _, s := range steps {
		c := find(t, m, s.client)
		if _, err := m.Uninstall(c, s.name); err != nil || disk.Exists(c.Rules) != s.left {
			t.Errorf("%+v: %v", s, err)
		}
	}
	if disk.Exists(filepath.Dir(skill)) {
		t.Error("the skill's folder is left")
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for _, bad := range []struct {
		settings, rules string
		mode            os.FileMode
		want            string
	}{
		{"{}", "Mine\n" + beginMarker + "\nAlso mine\n", 0o600, "GEMINI.md, line 2"},
		{"{}", "", 0o400, "read-only"},
		{"\xff\xfe{\x00}\x00", "", 0o600, "UTF-16"},
		{"{\n,}", "", 0o600, "line 2"},
	} {
		m := newMachine(t)
		c := find(t, m, "gemini")
		write(t, c.Config, bad.settings, 0o600)
		write(t, c.Rules, bad.rules, bad.mode)
		if _, err := m.Install(c, DefaultName, short, Extras{Rules: true}); err == nil || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("got %v, want %q", err, bad.want)
		}
		if files, _ := os.ReadDir(filepath.Dir(c.Config)); len(files) != 2 || read(t, c.Config) != bad.settings || read(t, c.Rules) != bad.rules {
			t.Errorf("%s: files were changed", bad.want)
		}
	}
}
