package discover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/document"
	"loregraph/internal/importer/chats"
	"loregraph/internal/importer/vault"
	"loregraph/internal/install"
	"loregraph/internal/lists"
	"loregraph/internal/project"
)

func (s *search) claudeCode() {
	const title = "Claude Code memory"
	used := project.ClaudeFolders{}
	used.Add(s.settings.ClaudeProjects...)
	for _, path := range s.matches(s.place(s.machine.ClaudeFolder(), "projects"), "*") {
		name := filepath.Base(path)
		transcripts := lists.Filter(s.matches(path, "*.jsonl"), func(file string) bool {
			return !strings.HasPrefix(filepath.Base(file), "agent-")
		})
		var began []string
		if len(used[name]) == 0 {
			began = lists.Filter(lists.Map(transcripts, chats.Origins{}.Of), func(folder string) bool { return folder != chats.UnknownFolder })
			used.Add(began...)
		}
		// A transcript may name a folder that does not fit the name: Claude Code shortens a long one, and people move projects.
		folders := lists.Unique(slices.Concat(used.Of(name), began))
		if len(folders) > 0 {
			name = folders[0]
		}
		s.addNotes(Item{Title: title, Project: name, Path: filepath.Join(path, "memory"), folders: folders})
		s.add(Item{Title: "Claude Code chats", Kind: Chats, Project: name, Path: path, Format: "claude-code", folders: folders}, transcripts)
	}
	if chosen := s.expand(s.settings.ClaudeMemory); filepath.IsAbs(chosen) {
		s.addNotes(Item{Title: title, Path: chosen})
	}
	for _, path := range s.matches(s.place(s.machine.ClaudeFolder(), "agent-memory"), "*") {
		s.addNotes(Item{Title: "Claude Code agent", Path: path})
	}
}

func (s *search) codex() {
	home := s.machine.CodexFolder()
	for _, folder := range []string{s.place(home, "memories"), s.place(home, "memories_v2")} {
		notes := lists.Filter(s.filesBelow(folder), func(path string) bool {
			file := filepath.ToSlash(strings.TrimPrefix(path, folder+string(filepath.Separator)))
			return document.IsImportable(file) && !vault.IsCodexWorkingFile(folder, file)
		})
		s.add(Item{Title: "Codex memory", Kind: Notes, Path: folder, Format: "markdown"}, notes)
	}
	s.codexChats("Codex chats", s.place(home, "sessions"))
	s.codexChats("Codex archived chats", s.place(home, "archived_sessions"))
}

// codexChats makes an item of each project. Codex itself sorts its chats by date.
func (s *search) codexChats(title, sessions string) {
	byFolder := map[string][]string{}
	origins := chats.Origins{}
	for _, path := range s.filesBelow(sessions) {
		if strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl") && s.ctx.Err() == nil {
			folder := origins.Of(path)
			byFolder[folder] = append(byFolder[folder], path)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		item := Item{Title: title, Kind: Chats, Project: folder, Path: sessions, Format: "codex", BeganIn: folder, folders: []string{folder}}
		s.add(item, byFolder[folder])
	}
}

func (s *search) gemini() {
	const title = "Gemini CLI memory"
	home := s.machine.GeminiFolder()
	// Gemini CLI saves here what holds for all projects. A file with only Loregraph's rules has nothing to bring.
	if personal := s.place(home, "GEMINI.md"); !install.IsOnlyRules(s.readSettings(personal)) {
		s.add(Item{Title: title, Kind: Notes, Path: personal, Format: "markdown"}, []string{personal})
	}
	homes := []string{home}
	if s.machine.OS == "darwin" { // its sandbox there may write only to the cache
		homes = append(homes, filepath.Join(filepath.Dir(home), ".cache", ".gemini"))
	}
	for _, home := range homes {
		// Older versions name a project's folder by a hash, and newer ones by a short name.
		known := map[string]string{}
		for folder, name := range gjson.Get(s.readSettings(filepath.Join(home, "projects.json")), "projects").Map() {
			known[name.Str] = folder
			known[fmt.Sprintf("%x", sha256.Sum256([]byte(folder)))] = folder
		}
		for _, path := range s.matches(s.place(home, "tmp"), "*") {
			folder := cmp.Or(s.readSettings(filepath.Join(path, ".project_root")), known[filepath.Base(path)], chats.UnknownFolder)
			s.addNotes(Item{Title: title, Project: folder, Path: filepath.Join(path, "memory"), folders: []string{folder}})
			sessions := filepath.Join(path, "chats")
			item := Item{Title: "Gemini CLI chats", Kind: Chats, Project: folder, Path: sessions, Format: "gemini", folders: []string{folder}}
			s.add(item, s.matches(sessions, "*.json*"))
		}
	}
}
