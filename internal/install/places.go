package install

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"loregraph/internal/disk"
)

// folder returns the folder that a variable names, else one in the home folder.
func (m Machine) folder(variable string, inHome ...string) string {
	return cmp.Or(m.Getenv(variable), filepath.Join(m.Home, filepath.Join(inHome...)))
}

// ClaudeFolder returns the folder of Claude Code's own files.
func (m Machine) ClaudeFolder() string { return m.folder("CLAUDE_CONFIG_DIR", ".claude") }

// CodexFolder returns the folder of Codex's own files.
func (m Machine) CodexFolder() string { return m.folder("CODEX_HOME", ".codex") }

// GeminiFolder returns the folder of Gemini CLI's own files.
func (m Machine) GeminiFolder() string { return filepath.Join(m.folder("GEMINI_CLI_HOME"), ".gemini") }

// settings returns where desktop applications keep their settings.
func (m Machine) settings() string {
	switch m.OS {
	case "windows":
		return m.folder("APPDATA", "AppData", "Roaming")
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	}
	return m.folder("XDG_CONFIG_HOME", ".config")
}

// claudeDesktopConfigs lists first the file that is read: an MSIX package
// reads its private copy of the folder, once it has one.
func (m Machine) claudeDesktopConfigs() (paths []string) {
	const name = "claude_desktop_config.json"
	if m.OS == "windows" {
		packages := filepath.Join(m.folder("LOCALAPPDATA", "AppData", "Local"), "Packages")
		copies, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude") // the pattern is valid
		for _, private := range copies {
			paths = append(paths, filepath.Join(packages, private, name))
		}
	}
	return append(paths, filepath.Join(m.settings(), "Claude", name))
}

// antigravityConfigs lists first the file that is read: versions after 1 keep the old folder but read the new.
func antigravityConfigs(google string) []string {
	const name = "mcp_config.json"
	old, current := filepath.Join(google, "antigravity"), filepath.Join(google, "config")
	if disk.Exists(old) && !disk.Exists(current) {
		old, current = current, old
	}
	return []string{filepath.Join(current, name), filepath.Join(old, name)}
}

// codexRules lists first the file that is read: an override hides AGENTS.md, unless it is blank.
func codexRules(codex string) []string {
	usual, override := filepath.Join(codex, "AGENTS.md"), filepath.Join(codex, "AGENTS.override.md")
	if f, err := readFile(override); err == nil && !isBlank(f.text) {
		return []string{override, usual}
	}
	return []string{usual, override}
}

// withEachConfig returns the client as it is now, and then with each other
// settings file that an install may have written to.
func (c Client) withEachConfig() []Client {
	all := []Client{c}
	for _, path := range c.otherConfigs {
		if !slices.ContainsFunc(all, func(seen Client) bool { return disk.SameFile(seen.Config, path) }) {
			all = append(all, c.WithConfig(path))
		}
	}
	return all
}
