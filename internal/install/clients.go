package install

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/shell"
	"loregraph/packaging/clients"
)

// Machine holds what decides where clients keep their files.
type Machine struct {
	OS     string // as runtime.GOOS spells it
	Home   string
	Getenv func(string) string
}

// ThisMachine returns the machine of the user who runs the program.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, fault.New(fault.Unavailable, "your home folder is unknown: %v. Set it and try again", err)
	}
	return Machine{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}, nil
}

// Client is a program that starts MCP servers, and the files that it reads for every project.
type Client struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Found  bool   `json:"found"`
	Config string `json:"config"`
	Rules  string `json:"rules,omitempty"` // empty if it reads no such file
	Hooks  string `json:"hooks,omitempty"` // empty if it runs none, or if their place is unknown
	// Transcripts is the folder of its past chats, if `import` can read them.
	Transcripts string `json:"transcripts,omitempty"`

	hookForm    *hookForm // nil if it runs no hooks
	syntax      shell.Syntax
	approvals   string // the file in which the client records the hooks that the person has approved
	aliases     []string
	format      format
	section     string     // the key that holds the servers
	transport   string     // the entry's "type", where one is wanted
	refuses     extensions // what makes the client fail to read its settings
	frontMatter string     // what a new rules file starts with
	// Where Config and Rules may have been at an earlier install.
	otherConfigs, otherRules []string
}

// Clients returns the clients that Loregraph can set up.
func (m Machine) Clients() []Client { return m.clients(codexRules(m.CodexFolder())) }

// clients reads no file. It is given Codex's files of rules, whose order depends on what they hold.
func (m Machine) clients(agents []string) []Client {
	skill, _ := clients.Skill()
	desktop := m.claudeDesktopConfigs()
	claude := m.ClaudeFolder()
	claudeState := filepath.Join(m.folder("CLAUDE_CONFIG_DIR"), ".claude.json")
	codex := m.CodexFolder()
	cursor := filepath.Join(m.Home, ".cursor")
	code := filepath.Join(m.settings(), "Code")
	gemini := m.GeminiFolder()
	antigravity := antigravityConfigs(filepath.Join(m.Home, ".gemini"))
	all := []Client{{
		Name: "claude-desktop", Title: "Claude Desktop", aliases: []string{"desktop", "claudeapp"}, Found: disk.Exists(filepath.Dir(desktop[0])),
		Config: desktop[0], otherConfigs: desktop[1:], format: jsonFormat{}, section: "mcpServers", refuses: allExtensions,
	}, {
		Name: "claude-code", Title: "Claude Code", aliases: []string{"claudecli"}, Found: disk.Exists(claude) || disk.Exists(claudeState),
		Config: claudeState, format: jsonFormat{}, section: "mcpServers", transport: "stdio", refuses: allExtensions,
		Rules: filepath.Join(claude, "CLAUDE.md"),
		Hooks: filepath.Join(claude, "settings.json"), hookForm: &claudeCodeHooks, Transcripts: filepath.Join(claude, "projects"),
	}, {
		Name: "codex", Title: "Codex", aliases: []string{"codexcli", "openaicodex"}, Found: disk.Exists(codex),
		Config: filepath.Join(codex, "config.toml"), format: tomlFormat{}, section: "mcp_servers",
		Rules: agents[0], otherRules: agents[1:],
		Hooks: filepath.Join(codex, "hooks.json"), hookForm: &codexHooks, approvals: filepath.Join(codex, "config.toml"),
		Transcripts: filepath.Join(codex, "sessions"),
	}, {
		Name: "cursor", Title: "Cursor", aliases: []string{"cursorcli", "cursoride"}, Found: disk.Exists(cursor),
		Config: filepath.Join(cursor, "mcp.json"), format: jsonFormat{}, section: "mcpServers", transport: "stdio", refuses: leadingMark,
		Rules: filepath.Join(cursor, "skills", "loregraph", "SKILL.md"), frontMatter: skill,
		Hooks: filepath.Join(cursor, "hooks.json"), hookForm: &cursorHooks,
	}, {
		Name: "vscode", Title: "VS Code", aliases: []string{"code", "visualstudiocode"}, Found: disk.Exists(code),
		Config: filepath.Join(code, "User", "mcp.json"), format: jsonFormat{}, section: "servers", transport: "stdio",
		Rules: filepath.Join(m.Home, ".copilot", "instructions", "loregraph.instructions.md"), frontMatter: "---\napplyTo: \"**\"\n---\n",
		Hooks: filepath.Join(m.Home, ".copilot", "hooks", "loregraph.json"), hookForm: &vsCodeHooks,
	}, {
		Name: "gemini", Title: "Gemini CLI", aliases: []string{"geminicli"}, Found: disk.Exists(filepath.Join(gemini, "settings.json")),
		Config: filepath.Join(gemini, "settings.json"), format: jsonFormat{}, section: "mcpServers", refuses: leadingMark | trailingCommas,
		Rules: filepath.Join(gemini, "GEMINI.md"),
		Hooks: filepath.Join(gemini, "settings.json"), hookForm: &geminiHooks, Transcripts: filepath.Join(gemini, "tmp"),
	}, {
		Name: "antigravity", Title: "Antigravity", aliases: []string{"agy", "googleantigravity", "antigravitycli"}, Found: disk.Exists(filepath.Dir(antigravity[0])),
		Config: antigravity[0], otherConfigs: antigravity[1:], format: jsonFormat{}, section: "mcpServers", refuses: leadingMark,
		Rules: filepath.Join(m.Home, ".gemini", "GEMINI.md"),
	}}
	if m.OS == "windows" {
		for i := range all {
			all[i].syntax = shell.PowerShell
		}
	}
	return all
}

// Client finds a client by its name, whatever the letter case and punctuation.
func (m Machine) Client(name string) (Client, error) {
	wanted := lettersOf(name)
	var names []string
	for _, c := range m.Clients() {
		if wanted == lettersOf(c.Name) || slices.Contains(c.aliases, wanted) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	if wanted == "claude" {
		return Client{}, fault.Invalid("%s could be two clients. Say claude-desktop or claude-code", fault.Quote(name))
	}
	return Client{}, fault.Invalid("there is no client %s.%s The clients are %s. For another that keeps mcpServers in JSON, use claude-desktop with --config FILE or --print",
		fault.Quote(name), fault.SuggestClose(name, names), strings.Join(names, ", "))
}

// WithConfig returns the client with its settings in that file and no other. The
// hooks move with them, so that a project's memory never hears the chats of other projects.
func (c Client) WithConfig(path string) Client {
	if c.hookForm != nil && path != c.Config && !disk.SameFile(path, c.Config) {
		c.Hooks = c.hookForm.placeFor(path)
	}
	c.Config = path
	c.otherConfigs = nil
	c.Found = true
	return c
}

func lettersOf(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
