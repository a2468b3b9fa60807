package discover

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/install"
	"loregraph/internal/lists"
)

const (
	official = "node_modules/@modelcontextprotocol/server-memory/dist/"
	secret   = "made-up-secret"
)

// machineWith writes files into a new home folder. In their text and in the variables, @ stands for that folder.
func machineWith(t *testing.T, files, variables map[string]string) install.Machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "@", home)), 0o600))
	}
	return install.Machine{OS: "linux", Home: home, Getenv: func(name string) string { return strings.ReplaceAll(variables[name], "@", home) }}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func find(t *testing.T, m install.Machine) Findings {
	t.Helper()
	found, err := Find(t.Context(), m)
	must(t, err)
	return found
}

func wantLines(t *testing.T, got []string, want string) {
	t.Helper()
	wanted := lists.Map(strings.Split(strings.TrimSpace(want), "\n"), strings.TrimSpace)
	slices.Sort(got)
	slices.Sort(wanted)
	if a, b := strings.Join(got, "\n"), strings.Join(wanted, "\n"); a != b {
		t.Errorf("got:\n%s\nwant:\n%s", a, b)
	}
}

func rollout(id, folder string) string {
	return `{"type":"session_meta","payload":{"id":"` + id + `","cwd":"` + folder + `"}}` + "\n"
}

var usualFiles = map[string]string{
	".claude.json":                                      `{"projects": {"/w/web_shop": {}}}`,
	".claude/projects/-w-web-shop/a.jsonl":              `{"cwd":"/w/web_shop"}`,
	".claude/projects/-w-web-shop/empty.jsonl":          "",
	".claude/projects/-w-web-shop/agent-1.jsonl":        "{}",
	".claude/projects/-w-web-shop/memory/a.md":          "a",
	".claude/projects/-w-web-shop/memory/b/c.md":        "c",
	".claude/projects/-w-web-shop/memory/x.png":         "x",
	".claude/projects/-w-api/a.jsonl":                   `{"type":"summary","summary":"cwd"}` + "\n" + `{"input":{"cwd":"/no"},"cwd":"/w/api"}`,
	".claude/projects/-w-gone/memory/MEMORY.md":         "m",
	".codex/memories/extensions/ad_hoc/instructions.md": "m",
	".claude/agent-memory/reviewer/MEMORY.md":           "m",
	".codex/memories/MEMORY.md":                         "m",
	".codex/memories/.git/notes.md":                     "m",
	".codex/memories_v2/memory_summary.md":              "m",
	".codex/sessions/2025/03/01/rollout-a.jsonl":        rollout("a", "/w/api"),
	".codex/sessions/2025/03/01/rollout-b.jsonl":        rollout("b", "/w/web_shop"),
	".codex/sessions/2025/03/02/rollout-a2.jsonl":       rollout("a", "/w/elsewhere"),
	".codex/sessions/2025/03/02/rollout-c.jsonl":        `{"id":"c","instructions":null}`,
	".codex/archived_sessions/rollout-d.jsonl":          rollout("d", "/w/api"),
	".gemini/GEMINI.md":                                 install.Client{}.RulesText() + "I like tea",
	".gemini/tmp/api/.project_root":                     "/w/api\n",
	".gemini/tmp/api/chats/session-1.jsonl":             "{}",
	".gemini/tmp/api/memory/MEMORY.md":                  "m",
	".gemini/tmp/abc/chats/session-2.json":              "{}",
	".npm/_npx/1f/" + official + "memory.json":          "{}",
	".bm/memory.jsonl":                                  "{}",
	".bm/memory-work.jsonl":                             "{}",
	"basic-memory/coffee.md":                            "c",
}

func TestWhatIsFound(t *testing.T) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("/w/old")))
	for _, c := range []struct {
		name             string
		files, variables map[string]string
		want             string
	}{{
		name: "the usual places", files: usualFiles,
		want: `
			Claude Code chats | /w/web_shop | @/.claude/projects/-w-web-shop | 1
			Claude Code memory | /w/web_shop | @/.claude/projects/-w-web-shop/memory | 2
			Claude Code chats | /w/api | @/.claude/projects/-w-api | 1
			Claude Code memory | -w-gone | @/.claude/projects/-w-gone/memory | 1
			Claude Code agent |  | @/.claude/agent-memory/reviewer | 1
			Codex memory |  | @/.codex/memories | 1
			Codex memory |  | @/.codex/memories_v2 | 1
			Codex chats | /w/api | @/.codex/sessions | 2
			Codex chats | /w/web_shop | @/.codex/sessions | 1
			Codex chats | unknown | @/.codex/sessions | 1
			Codex archived chats | /w/api | @/.codex/archived_sessions | 1
			Gemini CLI memory |  | @/.gemini/GEMINI.md | 1
			Gemini CLI memory | /w/api | @/.gemini/tmp/api/memory | 1
			Gemini CLI chats | /w/api | @/.gemini/tmp/api/chats | 1
			Gemini CLI chats | unknown | @/.gemini/tmp/abc/chats | 1
			Official memory server |  | @/.npm/_npx/1f/` + official + `memory.json | 1
			bm-graph-memory |  | @/.bm | 2
			basic-memory | main | @/basic-memory | 1`,
	}, {
		name:      "clients that were moved",
		variables: map[string]string{"CLAUDE_CONFIG_DIR": "@/[c]", "CODEX_HOME": "@/x", "GEMINI_CLI_HOME": "@/g"},
		files: map[string]string{
			".claude/projects/-w/a.jsonl": "{}", "[c]/projects/-w/a.jsonl": "{}", "[c]/.claude.json": `{"projects": {"/w": {}}}`,
			"[c]/settings.json": `{"autoMemoryDirectory": "~/kept"}`, "kept/a.md": "a", "x/memories/a.md": "a",
			"g/.gemini/GEMINI.md":     "<!-- loregraph:begin -->\nRules of another release\n<!-- loregraph:end -->\n",
			"g/.gemini/projects.json": `{"projects": {"/w/old": "old"}}`, "g/.gemini/tmp/" + hash + "/chats/session-1.json": "{}",
		},
		want: `
			Claude Code chats | /w | @/[c]/projects/-w | 1
			Claude Code memory |  | @/kept | 1
			Codex memory |  | @/x/memories | 1
			Gemini CLI chats | /w/old | @/g/.gemini/tmp/` + hash + `/chats | 1`,
	}, {
		name:      "files that the clients' settings name",
		variables: map[string]string{"HOME": "@", "PATH": "@/node/bin"},
		files: map[string]string{
			".claude.json": `{"mcpServers": {"a": {"env": {"MEMORY_FILE_PATH": "${HOME}/a.json"}}},
				"projects": {"/w": {"mcpServers": {"b": {"env": {"MEMORY_FILE_PATH": "${UNSET:-@}/b.json"}}}}}}`,
			".codex/config.toml":         "[mcp_servers.c]\nenv.MEMORY_FILE_PATH = 'c.json'\n[mcp_servers.bm.env]\nMEMORY_FOLDER = '@/bm'",
			".cursor/mcp.json":           `{"mcpServers": {"d": {"command": "env", "args": ["MEMORY_FILE_PATH=~/d.json"]}, "a": {"env": {"MEMORY_FILE_PATH": "@/a.json"}}}}`,
			".config/Code/User/mcp.json": `{"servers": {"e": {"env": {"MEMORY_FILE_PATH": "${userHome}/e.json"}}, /* old */ "f": {"env": {"MEMORY_FILE_PATH": "@/missing"}},}}`,
			".gemini/settings.json":      `{"mcpServers": {"g": {"command": "node", "args": ["@/servers/src/memory/dist/index.js"]}}}`,
			"a.json":                     "{}", "b.json": "{}", "d.json": "{}", "e.json": "{}", "bm/memory.jsonl": "{}",
			"node/lib/" + official + "c.json": "{}", "servers/src/memory/dist/memory.jsonl": "{}",
			".nvm/versions/node/v22/lib/" + official + "memory.jsonl": "{}",
		},
		want: `
			Official memory server |  | @/a.json | 1
			Official memory server |  | @/b.json | 1
			Official memory server |  | @/node/lib/` + official + `c.json | 1
			Official memory server |  | @/d.json | 1
			Official memory server |  | @/e.json | 1
			Official memory server |  | @/servers/src/memory/dist/memory.jsonl | 1
			Official memory server |  | @/.nvm/versions/node/v22/lib/` + official + `memory.jsonl | 1
			bm-graph-memory |  | @/bm | 1`,
	}, {
		name:      "each form of basic-memory's settings",
		variables: map[string]string{"XDG_CONFIG_HOME": "@/xdg", "BASIC_MEMORY_CONFIG_DIR": "@/own", "BASIC_MEMORY_HOME": "@/f"},
		files: map[string]string{
			".basic-memory/config.json":    `{"projects": {"a": "@/a", "gone": "@/gone"}, "cloud_projects": {"b": {"local_path": "@/b"}}}`,
			"xdg/basic-memory/config.json": `{"projects": {"c": {"path": "@/c", "mode": "local"}, "d": {"path": "d", "mode": "cloud", "local_sync_path": "@/d"}, "away": {"path": "", "mode": "cloud"}}}`,
			"own/config.json":              `{"projects": {"e": {"path": "~/e"}, "again": {"path": "@/a/"}}}`,
			"a/n.md":                       "n", "b/n.md": "n", "c/n.md": "n", "d/n.md": "n", "e/n.md": "n", "f/n.md": "n", "basic-memory/n.md": "n",
		},
		want: `
			basic-memory | again | @/a | 1
			basic-memory | b | @/b | 1
			basic-memory | c | @/c | 1
			basic-memory | d | @/d | 1
			basic-memory | e | @/e | 1
			basic-memory | main | @/f | 1`,
	}} {
		t.Run(c.name, func(t *testing.T) {
			m := machineWith(t, c.files, c.variables)
			found := find(t, m)
			wantLines(t, lists.Map(found.Items, func(i Item) string {
				return strings.ReplaceAll(fmt.Sprintf("%s | %s | %s | %d", i.Title, i.Project, i.Path, i.Files), m.Home, "@")
			}), c.want)
			wantLines(t, found.Warnings, "")
		})
	}
}

func TestAProjectsItemsStandTogetherAndTheLatestIsFirst(t *testing.T) {
	files := []string{".claude/projects/-a/memory/n.md", ".codex/sessions/b.jsonl", ".claude/projects/-b/memory/n.md", ".codex/sessions/a.jsonl"}
	m := machineWith(t, map[string]string{
		".claude.json": `{"projects": {"/a": {}, "/b": {}}}`, files[0]: "four", files[1]: rollout("b", "/b"), files[2]: "n", files[3]: rollout("a", "/a"),
	}, nil)
	for i, day := range []int{2, 4, 1, 3} {
		at := time.Date(2025, 3, day, 0, 0, 0, 0, time.UTC)
		must(t, os.Chtimes(filepath.Join(m.Home, files[i]), at, at))
	}
	got := lists.Map(find(t, m).Items, func(i Item) string { return fmt.Sprint(i.Project, " ", i.Bytes, " ", i.Modified.Day()) })
	if want := []string{"/b 1 1", "/b 56 4", "/a 4 2", "/a 56 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoSecretOfTheSettingsComesOut(t *testing.T) {
	m := machineWith(t, map[string]string{
		".claude.json":              `{"mcpServers": {"a": {"args": ["` + secret + `"], "env": {"KEY": "` + secret + `", "MEMORY_FILE_PATH": "/${KEY}", "MEMORY_FOLDER": "/` + secret + `"}}}}`,
		".cursor/mcp.json":          `{"key": ` + secret + `}`,
		".codex/config.toml":        secret + " = 1\n" + secret + " = 2",
		".basic-memory/config.json": `{"cloud_api_key": ` + secret,
	}, map[string]string{"KEY": secret})
	found := find(t, m)
	if text := fmt.Sprint(found); strings.Contains(text, secret) || len(found.Warnings) != 3 {
		t.Errorf("want three warnings and no secret, got %s", text)
	}
}
