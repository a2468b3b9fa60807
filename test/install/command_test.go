// Package install tests the ways in: from source, from the archive, and into each client.
package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"loregraph/internal/disk"
	"loregraph/test/internal/harness"
)

var (
	must  = harness.Must
	holds = harness.Holds
)

// ownHome returns a user whose clients keep their files in the working folder.
func ownHome(u *harness.User) *harness.User {
	u.Env = []string{"HOME=" + u.Dir, "USERPROFILE=" + u.Dir}
	for name := range strings.FieldsSeq("XDG_CONFIG_HOME XDG_DATA_HOME APPDATA LOCALAPPDATA CODEX_HOME CLAUDE_CONFIG_DIR GEMINI_CLI_HOME") {
		u.Env = append(u.Env, name+"=")
	}
	return u
}

type serverEntry struct {
	Command string
	Args    []string
	Env     map[string]string
}

// startFrom starts a server as a client would: from its settings alone, in another folder.
func startFrom(u *harness.User, config, name string) *harness.Client {
	u.T.Helper()
	var settings struct {
		Common map[string]serverEntry `json:"mcpServers" toml:"mcp_servers"`
		VSCode map[string]serverEntry `json:"servers" toml:"-"`
	}
	decode := json.Unmarshal
	if filepath.Ext(config) == ".toml" {
		decode = toml.Unmarshal
	}
	must(u.T, decode([]byte(u.Read(config)), &settings))
	entry := settings.Common[name]
	if strings.HasSuffix(config, filepath.Join("Code", "User", "mcp.json")) {
		entry = settings.VSCode[name]
	}
	cmd := exec.Command(entry.Command, entry.Args...)
	cmd.Dir = "/"
	cmd.Env = []string{"HOME=" + u.Dir}
	for name, value := range entry.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return harness.Connect(u.T, cmd, harness.Options{})
}

func TestEveryClientReachesOneMemory(t *testing.T) {
	u := ownHome(harness.NewUser(t))
	u.Run("call", "add_node", `{"id":"atlas","type":"project"}`)
	clients := u.Run("install", "--json").JSON().Get("clients").Array()
	if len(clients) != 7 {
		t.Fatalf("clients: %v", clients)
	}
	for _, client := range clients {
		name, config := client.Get("name").Str, client.Get("config").Str
		printed := u.Run("install", name, "--print", "--rules", "--json").JSON()
		if disk.Exists(config) {
			t.Errorf("--print made %s", config)
		}
		u.Run("install", name, "--rules")
		if u.Read(config) != printed.Get("text").Str {
			t.Errorf("%s: wrote %s, but printed %s", name, u.Read(config), printed.Raw)
		}
		if rules := client.Get("rules").Str; name != "claude-desktop" {
			holds(t, u.Read(rules), "`remember`")
		}
		c := startFrom(u, config, "loregraph")
		c.OK("get_node", `{"id":"atlas"}`)
		must(t, c.Close())
		harness.Want(t, u.Run("install", name, "--json").JSON(), "config.changed", "false")
	}
	holds(t, u.Run("install").Stdout, "installed as loregraph")
	for _, client := range clients {
		u.Run("uninstall", client.Get("name").Str)
	}
	harness.Want(t, u.Run("install", "--json").JSON(), "clients.#.entries|@flatten", "[]")
	u.Run("call", "get_node", `{"id":"atlas"}`)
}

func TestAnEntryCarriesTheFlags(t *testing.T) {
	u := ownHome(harness.NewUser(t))
	u.Run("call", "add_node", `{"id":"atlas","type":"project"}`, "-m", "./my work.duckdb")
	holds(t, u.Run("install", "Codex", "--config", "own.toml").Stdout, "Add --rules")
	u.Run("install", "codex", "--config", "own.toml", "--name", "work", "-m", "./my work.duckdb", "--tools", "core", "--read-only")

	startFrom(u, "own.toml", "loregraph").Fails("not_found", "atlas", "get_node", `{"id":"atlas"}`)
	work := startFrom(u, "own.toml", "work")
	work.OK("get_node", `{"id":"atlas"}`)
	for tool, err := range work.Tools(t.Context(), nil) {
		must(t, err)
		if tool.Name == "add_node" || tool.Name == "traverse" {
			t.Errorf("%s is offered", tool.Name)
		}
	}
	holds(t, u.Run("install", "codex", "--config", "own.toml", "--name", "work").Stderr, "the entry had the arguments")
	if disk.Exists(filepath.Join(u.Dir, ".codex")) {
		t.Error("the usual folder was made in spite of --config")
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	u := ownHome(harness.NewUser(t))
	u.Refused(`Did you mean "cursor"?`, "install", "cursur")
	u.Refused("claude-desktop or claude-code", "install", "claude")
	u.Refused("no toolset", "install", "cursor", "--tools", "cor")
	u.Refused("can't name a memory", "install", "cursor", "-m", "a:b")
	u.Refused("can't name a memory", "install", "cursor", "--memories", "a,b:c")
	u.Refused("can't name a server", "install", "cursor", "--name", "a.b")
	u.Refused("not a file", "install", "cursor", "--config", ".")
	if files, _ := os.ReadDir(u.Dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func TestTheProgramMustLast(t *testing.T) {
	u := ownHome(harness.NewUser(t))
	built, link := u.Binary, filepath.Join(u.Dir, "loregraph")
	must(t, os.Symlink(built, link))
	u.Binary = link
	harness.Want(t, u.Run("install", "cursor", "--json").JSON(), "entry.command", strconv.Quote(link))

	u.Binary = u.Write("go-build123/b001/exe/loregraph", u.Read(built))
	must(t, os.Chmod(u.Binary, 0o700))
	u.Refused("go run", "install", "cursor")
}
