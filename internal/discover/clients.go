package discover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
	"loregraph/internal/document"
	"loregraph/internal/importer/chats"
	"loregraph/internal/install"
	"loregraph/internal/lists"
)

func (s *search) claudeCode() {
	const title = "Claude Code memory"
	projects := claudeProjects{}
	for _, project := range s.settings.ClaudeProjects {
		projects.learn(project)
	}
	folders := s.matches(s.place(s.machine.ClaudeFolder(), "projects"), "*")
	transcripts := map[string][]string{}
	for _, folder := range folders {
		transcripts[folder] = lists.Filter(s.matches(folder, "*.jsonl"), func(path string) bool { return !strings.HasPrefix(filepath.Base(path), "agent-") })
		projects.ask(filepath.Base(folder), transcripts[folder])
	}
	for _, folder := range folders {
		project := cmp.Or(projects[filepath.Base(folder)], filepath.Base(folder))
		s.addNotes(title, project, filepath.Join(folder, "memory"))
		s.add(Item{Title: "Claude Code chats", Kind: Chats, Project: project, Path: folder, Format: "claude-code"}, transcripts[folder])
	}
	if chosen := s.expand(s.settings.ClaudeMemory); filepath.IsAbs(chosen) {
		s.addNotes(title, "", chosen)
	}
	for _, folder := range s.matches(s.place(s.machine.ClaudeFolder(), "agent-memory"), "*") {
		s.addNotes("Claude Code agent", "", folder)
	}
}

var notLetterOrDigit = regexp.MustCompile(`[^a-zA-Z0-9]`)

// claudeProjects has the projects' folders by Claude Code's names for them, such as -home-ana-shop.
type claudeProjects map[string]string

// learn also takes the folders above, since a chat in a part of a repository writes to the memory of the whole.
func (c claudeProjects) learn(project string) {
	c[notLetterOrDigit.ReplaceAllString(project, "-")] = project
	for above := filepath.Dir(project); above != filepath.Dir(above); above = filepath.Dir(above) {
		name := notLetterOrDigit.ReplaceAllString(above, "-")
		c[name] = cmp.Or(c[name], above)
	}
}

// ask looks into transcripts only until the name is known.
func (c claudeProjects) ask(name string, transcripts []string) {
	for _, path := range transcripts {
		if c[name] != "" {
			return
		}
		if project := (chats.Origins{}).Of(path); project != chats.UnknownFolder {
			c.learn(project)
			c[name] = project // Claude Code shortens a long name
		}
	}
}

// codexWorkingFile matches what Codex puts among its memories for its own use, even before it has any.
var codexWorkingFile = regexp.MustCompile(`/(phase2_workspace_diff|raw_memories|extensions/[^/]+/instructions)\.md$`)

func (s *search) codex() {
	home := s.machine.CodexFolder()
	for _, folder := range []string{s.place(home, "memories"), s.place(home, "memories_v2")} {
		notes := lists.Filter(s.filesBelow(folder), func(path string) bool {
			return document.IsImportable(path) && !codexWorkingFile.MatchString(filepath.ToSlash(path))
		})
		s.add(Item{Title: "Codex memory", Kind: Notes, Path: folder, Format: "markdown"}, notes)
	}
	s.codexChats("Codex chats", s.place(home, "sessions"))
	s.codexChats("Codex archived chats", s.place(home, "archived_sessions"))
}

// codexChats makes an item of each project. Codex itself sorts its chats by date.
func (s *search) codexChats(title, folder string) {
	byProject := map[string][]string{}
	origins := chats.Origins{}
	for _, path := range s.filesBelow(folder) {
		if strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl") && s.ctx.Err() == nil {
			project := origins.Of(path)
			byProject[project] = append(byProject[project], path)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		s.add(Item{Title: title, Kind: Chats, Project: project, Path: folder, Format: "codex", BeganIn: project}, byProject[project])
	}
}

func (s *search) gemini() {
	const title = "Gemini CLI memory"
	home := s.machine.GeminiFolder()
	// Gemini CLI saves here what holds for all projects. A file with only Loregraph's rules has nothing to bring.
	if personal := s.place(home, "GEMINI.md"); disk.Size(personal) != int64(len(install.Client{}.RulesText())) {
		s.add(Item{Title: title, Kind: Notes, Path: personal, Format: "markdown"}, []string{personal})
	}
	homes := []string{home}
	if s.machine.OS == "darwin" { // its sandbox there may write only to the cache
		homes = append(homes, filepath.Join(filepath.Dir(home), ".cache", ".gemini"))
	}
	for _, home := range homes {
		// Older versions name a project's folder by a hash, and newer ones by a short name.
		known := map[string]string{}
		for project, name := range gjson.Get(s.readSettings(filepath.Join(home, "projects.json")), "projects").Map() {
			known[name.Str] = project
			known[fmt.Sprintf("%x", sha256.Sum256([]byte(project)))] = project
		}
		for _, folder := range s.matches(s.place(home, "tmp"), "*") {
			project := cmp.Or(s.readSettings(filepath.Join(folder, ".project_root")), known[filepath.Base(folder)], chats.UnknownFolder)
			s.addNotes(title, project, filepath.Join(folder, "memory"))
			sessions := filepath.Join(folder, "chats")
			s.add(Item{Title: "Gemini CLI chats", Kind: Chats, Project: project, Path: sessions, Format: "gemini"}, s.matches(sessions, "*.json*"))
		}
	}
}
