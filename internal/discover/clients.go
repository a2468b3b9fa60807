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
	"loregraph/internal/importer/chats"
	"loregraph/internal/install"
	"loregraph/internal/lists"
)

func (s *search) claudeCode() {
	const title = "Claude Code memory"
	known := map[string]string{}
	for _, project := range s.settings.ClaudeProjects {
		known[claudeName(project)] = project
	}
	for _, folder := range s.matches(s.place(s.machine.ClaudeFolder(), "projects"), "*") {
		transcripts := lists.Filter(s.matches(folder, "*.jsonl"), func(path string) bool { return !strings.HasPrefix(filepath.Base(path), "agent-") })
		project := known[filepath.Base(folder)]
		if project == "" {
			project = claudeProject(folder, transcripts)
		}
		s.addNotes(title, project, filepath.Join(folder, "memory"))
		s.add(Item{Title: "Claude Code chats", Kind: Chats, Project: project, Path: folder, Format: "claude-code"}, transcripts)
	}
	if chosen := s.expand(s.settings.ClaudeMemory); filepath.IsAbs(chosen) {
		s.addNotes(title, "", chosen)
	}
	for _, folder := range s.matches(s.place(s.machine.ClaudeFolder(), "agent-memory"), "*") {
		s.addNotes("Claude Code agent", "", folder)
	}
}

var notLetterOrDigit = regexp.MustCompile(`[^a-zA-Z0-9]`)

// claudeName returns what Claude Code calls the folder in which it keeps a project's files.
func claudeName(project string) string { return notLetterOrDigit.ReplaceAllString(project, "-") }

// claudeProject asks the transcripts for their project. Once Claude Code has deleted them, the folder's own name has to do.
func claudeProject(folder string, transcripts []string) string {
	for _, path := range transcripts {
		if project := (chats.Origins{}).Of(path); project != chats.UnknownFolder {
			return project
		}
	}
	return filepath.Base(folder)
}

func (s *search) codex() {
	home := s.machine.CodexFolder()
	s.addNotes("Codex memory", "", s.place(home, "memories"))
	s.addNotes("Codex memory", "", s.place(home, "memories_v2"))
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
		for project, name := range gjson.Get(readSettings(filepath.Join(home, "projects.json")), "projects").Map() {
			known[name.Str] = project
			known[fmt.Sprintf("%x", sha256.Sum256([]byte(project)))] = project
		}
		for _, folder := range s.matches(s.place(home, "tmp"), "*") {
			project := cmp.Or(readSettings(filepath.Join(folder, ".project_root")), known[filepath.Base(folder)], chats.UnknownFolder)
			s.addNotes(title, project, filepath.Join(folder, "memory"))
			sessions := filepath.Join(folder, "chats")
			s.add(Item{Title: "Gemini CLI chats", Kind: Chats, Project: project, Path: sessions, Format: "gemini"}, s.matches(sessions, "*.json*"))
		}
	}
}
