package install

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
	"loregraph/test/internal/harness"
)

var hookFiles = map[string]string{
	"claude-code": ".claude/settings.json",
	"codex":       ".codex/hooks.json",
	"gemini":      ".gemini/settings.json",
	"cursor":      ".cursor/hooks.json",
	"vscode":      ".copilot/hooks/loregraph.json",
}

// hookLine returns the command that a client runs when a chat starts.
func hookLine(u *harness.User, client string) string {
	return gjson.Get(u.Read(hookFiles[client]), "hooks.?essionStart.@dig:command|0").Str
}

// runHook runs a hook as a client would: through a shell, from its settings alone, in another folder.
func runHook(u *harness.User, client, event string) string {
	u.T.Helper()
	cmd := exec.Command("sh", "-c", hookLine(u, client))
	cmd.Dir = "/"
	cmd.Env = []string{"HOME=" + u.Dir, "LOREGRAPH_HOOK_TIMEOUT=1m"} // a loaded machine must not fail the test
	cmd.Stdin = strings.NewReader(event)
	out, err := cmd.Output()
	must(u.T, err)
	return string(out)
}

const aPrompt = `{"hook_event_name":"UserPromptSubmit","session_id":"one","prompt":"Shall we paint the shed?"}`

// unusedHost returns an address of the test's own, for settings that nothing should follow.
func unusedHost(t *testing.T) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in %s", part, text)
	}
}

func TestEveryClientsHookReachesTheServersMemory(t *testing.T) {
	t.Parallel()
	u := ownHome(harness.NewUser(t))
	const awkward = `Mira's "$HOME" (new) & more`
	link := filepath.Join(filepath.Dir(u.Write(awkward+"/file", "")), "loregraph")
	must(t, os.Symlink(u.Binary, link))
	u.Binary, u.Home = link, filepath.Join(u.Dir, awkward, "data")
	u.Start("-m", "my work").OK("remember", `{"text":"Order the tiles","kind":"task"}`)
	for client, file := range hookFiles {
		printed := u.Run("install", client, "--hooks", "-m", "my work", "--print", "--json").JSON()
		if printed.Get("hooks").Str != filepath.Join(u.Dir, file) || disk.Exists(printed.Get("hooks").Str) {
			t.Errorf("--print gave %s", printed.Raw)
		}
		u.Run("install", client, "--hooks", "-m", "my work")
		holds(t, printed.Get("hooks_text").Str, strings.ReplaceAll(harness.Quote(hookLine(u, client)), `\u0026`, "&"))
		holds(t, runHook(u, client, fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":%q}`, client)), "Order the tiles")
	}
	harness.Want(t, u.Run("doctor", "--json").JSON(), "hooks.clients.#(last_worked)#.client", `["claude-code","codex","cursor","vscode","gemini"]`)
}

func TestHooksAndCaptureChangeOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	u := ownHome(harness.NewUser(t))
	holds(t, u.Run("install", "codex").Stdout, "loregraph install codex --hooks")
	for _, step := range []struct {
		flags, want, said string
		changes           bool
	}{
		{"--hooks -m work", "hook codex --memory=work --env", "type /hooks", true},
		{"-m work", "hook codex --memory=work --env", "already have, run: loregraph import -m work", false},
		{"--capture", "hook codex --capture --memory=work --env", "model providers", true},
		{"--hooks", "hook codex --capture --memory=work --env", "capture your chats", false},
		{"-m play", "hook codex --capture --memory=play --env", u.File("play"), true},
		{"--capture=false", "hook codex --memory=play --env", "capture no chats", true},
		{"--capture --keep-secrets", "hook codex --capture --env", "capture exclude DIR", true},
		{"--read-only", "hook codex --read-only --env", "capture is now off", true},
	} {
		r := u.Run(strings.Fields("install codex " + step.flags)...)
		holds(t, hookLine(u, "codex"), step.want)
		holds(t, r.Stdout+r.Stderr, step.said)
		if strings.Contains(r.Stdout, "Installed the hooks") != step.changes {
			t.Errorf("%s: %s", step.flags, r.Stdout)
		}
	}
	holds(t, u.Run("install", "codex", "--hooks=false").Stdout, "Removed the hooks")
	holds(t, u.Read(".codex/config.toml"), "--read-only")
	u.Run("install", "codex", "--capture=false")
	if disk.Exists(filepath.Join(u.Dir, hookFiles["codex"])) {
		t.Errorf("left %s", u.Read(hookFiles["codex"]))
	}
}

func TestHooksThatCannotBeChangeNothing(t *testing.T) {
	t.Parallel()
	u := ownHome(harness.NewUser(t))
	u.Refused("no hooks for Claude Desktop", "install", "claude-desktop", "--hooks")
	u.Refused("no hooks for Antigravity", "install", "antigravity", "--capture", "--print")
	u.Refused("--read-only", "install", "cursor", "--capture", "--read-only")
	u.Refused("--hooks=false", "install", "cursor", "--capture", "--hooks=false")
	u.Refused("ends in mcp.json", "install", "cursor", "--hooks", "--config", "own.json")
	u.Refused("holds a password", "install", "cursor", "--hooks", "-m", "postgres://app@"+unusedHost(t)+"/db?sslpassword=hunter2")
	if files, _ := os.ReadDir(u.Dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
	u.Write(hookFiles["claude-code"], "{broken")
	u.Refused("settings.json can't be read", "install", "claude-code", "--hooks", "--rules")
	if disk.Exists(filepath.Join(u.Dir, ".claude.json")) {
		t.Error("the entry was written")
	}
	u.Run("install", "claude-code") // it has no need of that file
	u.Run("uninstall", "claude-code")
}

func TestAHookTakesAnEntrysSettingsButNoSecret(t *testing.T) {
	t.Parallel()
	u := ownHome(harness.NewUser(t))
	host := unusedHost(t)
	entry := func(env string) {
		u.Write(".cursor/mcp.json", `{"mcpServers": {"loregraph": {"command": "loregraph", "env": {`+env+`}}}}`)
	}
	entry(`"LOREGRAPH_MEMORY": "work", "TZ": "Asia/Tokyo", "PGPASSWORD": "hunter2", "OTHER": "hunter2", "OPENAI_BASE_URL": "http://me:hunter2@` + host + `"`)
	r := u.Run("install", "cursor", "--hooks")
	holds(t, hookLine(u, "cursor"), "hook cursor --memory=work --env=TZ=Asia/Tokyo")
	holds(t, r.Stderr, "don't get the entry's PGPASSWORD")
	for memory, want := range map[string]string{"postgres://app:hunter2@" + host + "/db": "holds a password", "./here.duckdb": "relative path"} {
		entry(`"LOREGRAPH_MEMORY": "` + memory + `"`)
		u.Refused(want, "install", "cursor", "--hooks")
		holds(t, u.Run("install", "cursor", "--rules").Stderr, "the hooks keep their own memory")
	}
	lacks(t, u.Read(hookFiles["cursor"])+r.Stdout+r.Stderr, "hunter2")
}

func TestDoctorFindsHooksThatCannotWork(t *testing.T) {
	t.Parallel()
	u := ownHome(harness.NewUser(t))
	holds(t, u.Run("doctor").Stdout, "install CLIENT --hooks")
	holds(t, u.Run("install", "claude-code", "--capture", "-m", "work").Stderr, "Cursor and VS Code")
	file := hookFiles["claude-code"]
	good := u.Read(file)
	for _, c := range []struct{ old, broken, want string }{
		{u.Binary, "/gone/loregraph", "/gone/loregraph is missing"},
		{"--memory=work", "--memory=play", "the server uses another memory, " + u.File("work")},
		{`"Stop"`, `"Notification"`, "there is none for Stop"},
		{"--memory=work", "--memry=work", "flags are wrong"},
	} {
		u.Write(file, strings.ReplaceAll(good, c.old, c.broken))
		if r := u.Pipe("", "doctor"); r.Code != 1 || !strings.Contains(r.Stdout, c.want) {
			t.Errorf("exit %d, want %q in %s", r.Code, c.want, r.Stdout)
		}
		u.Run("install", "claude-code", "--hooks") // as doctor advises
		holds(t, u.Run("doctor").Stdout, "capture, with "+u.File("work"))
	}
	u.Write(file, `{"disableAllHooks": true,`+good[1:])
	holds(t, u.Run("doctor").Stdout, "disableAllHooks")
	u.Write(file, good[1:])
	holds(t, u.Pipe("", "doctor").Stdout, "can't be read as hooks")
}

func TestDoctorTellsOfHooksWhileTheMemoryIsDamagedOrAway(t *testing.T) {
	t.Parallel()
	for memory, cause := range map[string]string{"./damaged.duckdb": "damaged.duckdb", "./drive/away.duckdb": "away.duckdb"} {
		u := ownHome(harness.NewUser(t))
		u.Write("damaged.duckdb", strings.Repeat("not a database ", 1000))
		u.Run("install", "claude-code", "--capture", "-m", memory)
		runHook(u, "claude-code", aPrompt)
		u.Run("capture", "pause")
		for _, args := range [][]string{{"doctor"}, {"doctor", "-m", memory}} {
			said := u.Pipe("", args...).Stdout
			_, failure, _ := strings.Cut(said, "The hook of claude-code failed")
			holds(t, failure, cause)
			holds(t, said, "Waiting to be stored: 1 turn")
			holds(t, said, "Capture has been paused")
		}
		u.Home = filepath.Join(u.Dir, "another home")
		holds(t, u.Run("doctor").Stdout, "The hook of claude-code failed")
	}
}
