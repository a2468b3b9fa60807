// Package discover finds what this machine holds that can be imported. It looks only
// in the places where other programs keep memories and chats. There it lists files, and reads
// none but the clients' settings and rules, and the start of a transcript for its folder.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/document"
	"loregraph/internal/install"
	"loregraph/internal/lists"
	"loregraph/internal/textfile"
)

// Kind is what an item holds.
type Kind string

// The kinds of item.
const (
	Chats Kind = "chats"
	Notes Kind = "notes"
	Graph Kind = "graph"
)

// Item is what one import brings in.
type Item struct {
	Title string `json:"title"`
	Kind  Kind   `json:"kind"`
	// Project is for a person to read: a folder, the program's own name for the project, or
	// chats.UnknownFolder. It is empty for what belongs to no project.
	Project string `json:"project,omitempty"`
	// Path, Format and BeganIn are what the import is given.
	Path    string `json:"path"`
	Format  string `json:"format"`
	BeganIn string `json:"began_in,omitempty"`

	Files    int       `json:"files"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified_at"`

	// folders are those whose work the item holds. With none, it may hold that of any folder.
	// A memory server's data has its own path here: like Loregraph's tools, a server keeps what it is told anywhere.
	folders []string
}

// Findings is the outcome of a search.
type Findings struct {
	// Items has each project's items together, and the latest project first.
	Items []Item
	// Places are where it looked. None comes from a server's settings, whose values may be secret.
	Places   []string
	Warnings []string
}

type search struct {
	Findings
	ctx      context.Context
	machine  install.Machine
	settings install.Survey
}

// Find searches the machine.
func Find(ctx context.Context, m install.Machine) (Findings, error) {
	s := &search{ctx: ctx, machine: m, settings: m.Survey()}
	for _, path := range s.settings.Unreadable {
		s.warnOfSettings(path)
	}
	s.claudeCode()
	s.codex()
	s.gemini()
	s.officialServer()
	s.graphMemory()
	s.basicMemory()
	s.Places = lists.Unique(append(s.Places, s.settings.Files...))
	s.sort()
	return s.Findings, ctx.Err()
}

func (s *search) sort() {
	latest := map[string]time.Time{}
	for _, item := range s.Items {
		if item.Modified.After(latest[item.Project]) {
			latest[item.Project] = item.Modified
		}
	}
	slices.SortStableFunc(s.Items, func(a, b Item) int {
		return cmp.Or(latest[b.Project].Compare(latest[a.Project]), cmp.Compare(a.Project, b.Project))
	})
}

// place notes where the search looks, and returns that path.
func (s *search) place(parts ...string) string {
	path := filepath.Join(parts...)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	s.Places = append(s.Places, path)
	return path
}

func (s *search) warnOfSettings(path string) {
	s.Warnings = append(s.Warnings, path+" can't be read as settings, so what it names may be missing from the list")
}

// add lists an item that is made of the files, unless they are all empty or it is listed already.
func (s *search) add(item Item, files []string) {
	for _, path := range files {
		info := disk.Stat(path)
		if info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		item.Files++
		item.Bytes += info.Size()
		if info.ModTime().After(item.Modified) {
			item.Modified = info.ModTime().UTC().Truncate(time.Second)
		}
	}
	if item.Files == 0 {
		return
	}
	// The memory knows a note by the path that has no symlinks, and two paths may lead to one place.
	if target, err := filepath.EvalSymlinks(item.Path); err == nil {
		item.Path = target
	}
	item.folders = lists.Filter(item.folders, filepath.IsAbs)
	isSame := func(other Item) bool {
		return other.Path == item.Path && other.Format == item.Format && other.BeganIn == item.BeganIn
	}
	if !slices.ContainsFunc(s.Items, isSame) {
		s.Items = append(s.Items, item)
	}
}

// addNotes lists a folder of notes. One that holds the home folder is not searched, whatever a setting says.
func (s *search) addNotes(item Item) {
	for home := s.machine.Home; ; home = filepath.Dir(home) {
		if disk.SameFile(item.Path, home) {
			const warning = "%s: %s holds all your files, so it was not searched. Import the folders that hold the notes"
			s.Warnings = append(s.Warnings, fmt.Sprintf(warning, item.Title, item.Path))
			return
		}
		if home == filepath.Dir(home) {
			break
		}
	}
	item.Kind, item.Format = Notes, "markdown"
	s.add(item, lists.Filter(s.filesBelow(item.Path), document.IsImportable))
}

// entries lists a folder, less what an import would pass over. A missing folder is empty.
func (s *search) entries(folder string) []fs.DirEntry {
	if s.ctx.Err() != nil {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrPermission) {
		s.Warnings = append(s.Warnings, folder+" may not be read, so what it holds is missing from the list")
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules" })
}

// matches returns the paths in a folder whose names fit the pattern.
func (s *search) matches(folder, pattern string) (paths []string) {
	for _, entry := range s.entries(folder) {
		if fits, _ := filepath.Match(pattern, entry.Name()); fits { // the patterns are valid
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// filesBelow follows no symlink within the folder.
func (s *search) filesBelow(folder string) (paths []string) {
	for _, entry := range s.entries(folder) {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			paths = append(paths, s.filesBelow(path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

// readSettings returns a small file as text, or nothing.
func (s *search) readSettings(path string) string {
	const most = 16 << 20
	if info := disk.Stat(path); info == nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := disk.ReadAtMost(path, most)
	text, notText := textfile.DecodeUnicode(data)
	if cmp.Or(err, notText) != nil {
		s.warnOfSettings(path)
		return ""
	}
	return strings.TrimSpace(text)
}
