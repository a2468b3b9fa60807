package discover

import (
	"encoding/binary"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"loregraph/internal/lists"
)

// openedBy returns the files and the folders under home that the kernel saw opened while run ran.
func openedBy(t *testing.T, home string, run func()) (files, folders []string) {
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	must(t, err)
	defer unix.Close(events)
	var all []string
	must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			all = append(all, path)
		}
		return err
	}))
	watched := map[uint32]string{}
	for _, folder := range all {
		watch, err := unix.InotifyAddWatch(events, folder, unix.IN_OPEN)
		must(t, err)
		watched[uint32(watch)] = "~" + strings.TrimPrefix(folder, home)
	}
	run()
	data := make([]byte, 1<<20)
	size, err := unix.Read(events, data)
	must(t, err)
	for data = data[:size]; len(data) > 0; {
		watch, mask := binary.NativeEndian.Uint32(data), binary.NativeEndian.Uint32(data[4:])
		end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(data[12:])
		path := filepath.Join(watched[watch], unix.ByteSliceToString(data[unix.SizeofInotifyEvent:end]))
		if mask&unix.IN_ISDIR != 0 {
			folders = append(folders, path)
		} else {
			files = append(files, path)
		}
		data = data[end:]
	}
	return lists.SortedSet(files), lists.SortedSet(folders)
}

func TestNothingElseIsOpened(t *testing.T) {
	all := maps.Clone(usualFiles)
	for _, name := range []string{
		"diary.md", "Documents/memory.jsonl", ".npmrc", ".npm/_cacache/a", ".claude/.credentials.json", ".claude/CLAUDE.md",
		".codex/auth.json", ".codex/AGENTS.override.md", ".gemini/oauth_creds.json", ".gemini/tmp/api/logs.json", ".basic-memory/memory.db",
	} {
		all[name] = secret
	}
	all[".basic-memory/config.json"] = `{"projects": {"main": "@/basic-memory", "home": "@", "above": "@/.."}}`
	m := machineWith(t, all, nil)
	var found Findings
	files, folders := openedBy(t, m.Home, func() { found = find(t, m) })
	wantLines(t, files, `
		~/.basic-memory/config.json
		~/.claude.json
		~/.claude/projects/-w-api/a.jsonl
		~/.codex/archived_sessions/rollout-d.jsonl
		~/.codex/sessions/2025/03/01/rollout-a.jsonl
		~/.codex/sessions/2025/03/01/rollout-b.jsonl
		~/.codex/sessions/2025/03/02/rollout-a2.jsonl
		~/.codex/sessions/2025/03/02/rollout-c.jsonl
		~/.gemini/GEMINI.md
		~/.gemini/tmp/api/.project_root`)
	wantLines(t, lists.Filter(folders, func(folder string) bool { return strings.Count(folder, "/") <= 2 }), `
		~/.bm
		~/.claude/agent-memory
		~/.claude/projects
		~/.codex/archived_sessions
		~/.codex/memories
		~/.codex/memories_v2
		~/.codex/sessions
		~/.gemini/tmp
		~/.npm/_npx
		~/basic-memory`)
	if len(found.Warnings) != 2 {
		t.Errorf("want a warning for each project that holds the home folder, got %q", found.Warnings)
	}
}
