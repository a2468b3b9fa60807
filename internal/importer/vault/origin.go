package vault

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/project"
)

// memoryFolder is what agents call the folder of their notes, whatever the project.
const memoryFolder = "memory"

// origins tells whose notes a folder holds.
type origins struct {
	// named is the imported folder as the user named it. Its real path, folder, may not show that it is Claude Code's.
	named, folder string
	home          string
	known         map[string]origin // by folder
}

// origin is a folder as a person thinks of it: ~/.claude/projects/-home-ana-shop/memory is /home/ana/shop/memory.
type origin struct {
	path    string
	project string // the folder in which Claude Code wrote the notes, if that is on this machine
}

func newOrigins(job *importer.Job, folder string) origins {
	o := origins{named: folder, folder: folder, home: job.HomeFolder, known: map[string]origin{}}
	if job.Folder && claudeProject(job.Path) != "" {
		o.named = job.Path
	}
	return o
}

// claudeProject returns "-home-ana-shop" for a folder in or below projects/-home-ana-shop/memory, and else nothing.
func claudeProject(folder string) string {
	parts := strings.Split(filepath.ToSlash(folder), "/")
	for i := len(parts) - 1; i >= 2; i-- {
		if parts[i] == memoryFolder && parts[i-2] == "projects" && project.IsClaudeName(parts[i-1]) {
			return parts[i-1]
		}
	}
	return ""
}

func (o origins) of(folder string) origin {
	found, known := o.known[folder]
	if known {
		return found
	}
	found.path = folder
	if rest, ok := strings.CutPrefix(folder, o.folder); ok && (rest == "" || rest[0] == filepath.Separator) {
		found.path = o.named + rest
	}
	if name := claudeProject(found.path); name != "" {
		dir, exists := project.OfClaudeCode(name)
		_, rest, _ := strings.Cut(found.path, name)
		found.path = dir + rest
		if exists {
			found.project = dir
		}
	}
	o.known[folder] = found
	return found
}

func (o origins) isMemoryFolder() bool { return filepath.Base(o.named) == memoryFolder }

// ending returns the last parts of a folder's origin, such as "shop/memory". Hidden folders such as .claude say nothing, and are left out.
func (o origins) ending(folder string, count int) string {
	parts := strings.Split(filepath.ToSlash(o.of(folder).path), "/")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part[0] == '.' })
	return path.Join(parts[max(0, len(parts)-count):]...)
}

// linkProjects ties the notes of Claude Code to their project. As for a fact, a repository with no node gets one.
// A note keeps its project while the project's folder can't be found.
func (v *vault) linkProjects(c *memory.Change) error {
	projects := map[string]*graph.Node{"": nil} // by folder
	for _, n := range v.notes {
		dir := v.origins.of(filepath.Dir(fullPath(v.folder, n.file))).project
		if n.leftAlone {
			continue
		}
		if _, known := projects[dir]; !known {
			draft := project.DraftFor(c, project.Locate(dir, v.origins.home), func(id string) bool { return edit.Current(c, id) != nil })
			if err := draft.Save(c); err != nil {
				return err
			}
			projects[dir] = draft.Node
		}
		if p := projects[dir]; p != nil {
			if err := document.SetEdges(c, n.id, graph.NoteOf, []graph.Edge{{TargetID: p.ID}}); err != nil {
				return err
			}
		}
	}
	return nil
}
