package install

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/shell"
)

// hookSeconds is how long a client waits for a hook. The hook gives up much
// sooner by itself, but a shell may be slow to start.
const hookSeconds = 10

// hookForm is how a client's file of hooks is written. Each has the
// shape {"hooks": {EVENT: [...]}}, and is JSON whatever the other settings are.
type hookForm struct {
	// grouped says that an event lists groups, each with "hooks" of its own.
	grouped bool
	// milliseconds is the unit of the timeout, in place of seconds.
	milliseconds bool
	// versioned says that the file needs "version": 1.
	versioned bool
	// named gives the hook a name, which the client shows in place of the command.
	named bool
	// namesShell says that the client runs a command in PowerShell only if it is told to.
	namesShell bool
	refuses    extensions
	// borrowers are the other clients that may run the hooks in this file.
	borrowers string
	// approval tells the person what the client needs before it runs a new or changed hook.
	approval string
	// settings is how the path of a file of servers ends, and beside how that of its hooks then does.
	settings, beside string
	// obstacle says what in the client's settings keeps a hook from running, if anything.
	obstacle func(Client, placedHook) string
}

var (
	claudeCodeHooks = hookForm{
		grouped: true, namesShell: true, refuses: allExtensions, obstacle: claudeCodeObstacle,
		settings: ".mcp.json", beside: ".claude/settings.local.json", borrowers: "Cursor and VS Code",
	}
	codexHooks = hookForm{
		grouped: true, refuses: allExtensions, obstacle: codexObstacle,
		settings: "config.toml", beside: "hooks.json",
		approval: "Codex skips a new or changed hook until you approve it: start Codex and type /hooks.",
	}
	geminiHooks = hookForm{grouped: true, milliseconds: true, named: true, obstacle: geminiObstacle, settings: "settings.json", beside: "settings.json"}
	cursorHooks = hookForm{versioned: true, refuses: leadingMark, settings: "mcp.json", beside: "hooks.json"}
	vsCodeHooks = hookForm{obstacle: vsCodeObstacle, settings: ".vscode/mcp.json", beside: ".github/hooks/loregraph.json"}
)

// placeFor returns the file of hooks that the client reads along with a file of servers, if that is known.
func (form *hookForm) placeFor(config string) string {
	folder, found := strings.CutSuffix(filepath.ToSlash(config), "/"+form.settings)
	if !found {
		return ""
	}
	return filepath.FromSlash(folder + "/" + form.beside)
}

// hookFields returns those of a new hook.
func (c Client) hookFields(name, command string) []field {
	var all []field
	add := func(key, literal string) { all = append(all, field{[]string{key}, literal}) }
	if c.hookForm.named {
		add("name", quote(name))
	}
	add("type", quote("command"))
	add("command", quote(command))
	if c.hookForm.namesShell && c.syntax == shell.PowerShell {
		add("shell", quote("powershell"))
	}
	timeout := hookSeconds
	if c.hookForm.milliseconds {
		timeout *= 1000
	}
	add("timeout", fmt.Sprint(timeout))
	return all
}

// setting returns a value from a file of settings, or nil if the file or the value can't be read.
func setting(f format, file string, path ...string) (value any) {
	read, err := readFile(file)
	if err != nil {
		return nil
	}
	value, err = f.decode(read.text, nil)
	if err != nil {
		return nil
	}
	for _, key := range path {
		parent, _ := value.(table)
		value = parent[key]
	}
	return value
}

func claudeCodeObstacle(c Client, _ placedHook) string {
	if setting(jsonFormat{}, c.Hooks, "disableAllHooks") == true {
		return "disableAllHooks is true in " + c.Hooks
	}
	return ""
}

func geminiObstacle(c Client, h placedHook) string {
	config, _ := setting(jsonFormat{}, c.Hooks, "hooksConfig").(table)
	disabled, _ := config["disabled"].([]any)
	switch {
	case config["enabled"] == false:
		return "hooksConfig.enabled is false in " + c.Hooks
	case slices.Contains(disabled, any(h.label)):
		return "hooksConfig.disabled lists them in " + c.Hooks
	}
	return ""
}

func vsCodeObstacle(c Client, _ placedHook) string {
	file := filepath.Join(filepath.Dir(c.Config), "settings.json")
	if setting(jsonFormat{}, file, "chat.useHooks") == false {
		return "chat.useHooks is false in " + file
	}
	return ""
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// codexObstacle sees whether a hook was ever approved, but not whether it has changed since.
func codexObstacle(c Client, h placedHook) string {
	features, _ := setting(tomlFormat{}, c.Config, "features").(table)
	if features["hooks"] == false || features["codex_hooks"] == false {
		return "features.hooks is false in " + c.Config
	}
	// A key is like "/home/mira/.codex/hooks.json:session_start:0:0", with the indexes of the group and the hook.
	place := fmt.Sprintf(":%s:%s:%s", strings.ToLower(wordStart.ReplaceAllString(h.event(), "_$0")), h.path[2], h.path[4])
	states, _ := setting(tomlFormat{}, c.approvals, "hooks", "state").(table)
	for key, value := range states {
		state, _ := value.(table)
		file, found := strings.CutSuffix(key, place)
		switch {
		case !found || !disk.SameFile(file, c.Hooks):
		case state["enabled"] == false:
			return "one is turned off in Codex's /hooks"
		case state["trusted_hash"] != nil:
			return ""
		}
	}
	return "they wait for your approval: start Codex and type /hooks"
}
