package vault

import (
	"fmt"
	"path"
	"path/filepath"

	"loregraph/internal/document"
	"loregraph/internal/memory"
)

// possibleID returns the ids that a file may get, from try 0 on: "a.md", "Notes/a.md", "Notes 2/a.md" and so on.
// A folder called memory names its project, as in "shop/memory/a.md".
func (v *vault) possibleID(file string, try int) string {
	prefix := filepath.Base(v.folder)
	if v.origins.isMemoryFolder() {
		prefix = v.origins.ending(v.folder, 2)
	}
	switch try {
	case 0:
		return document.FitID(file)
	case 1:
		return document.FitID(prefix + "/" + file)
	}
	return document.FitID(fmt.Sprintf("%s %d/%s", prefix, try, file))
}

// freeID returns the first possible id that no other node has. own is the note's present id, if it has one.
func (v *vault) freeID(c *memory.Change, file, own string) string {
	for try := 0; ; try++ {
		if id := v.possibleID(file, try); id == own || c.Node(id) == nil {
			return id
		}
	}
}

// citation returns what the passages of a note cite. That is its file, as in "Plan.md". A folder
// called memory adds its project, as in "shop/memory/stack.md". If notes of other folders have the
// same name, as many folders come before it as tell it from those.
func (v *vault) citation(c *memory.Change, n *note) string {
	const mostFolders = 6
	count := 0
	if v.origins.isMemoryFolder() {
		count = 2
	}
	for _, other := range v.namesakes(c, n) {
		for count < mostFolders && v.origins.ending(other, count) == v.origins.ending(v.folder, count) {
			count++
		}
	}
	return path.Join(v.origins.ending(v.folder, count), n.file)
}

// namesakes returns the folders of the notes that took the ids which freeID offered before that of n.
func (v *vault) namesakes(c *memory.Change, n *note) (folders []string) {
	for try := 0; ; try++ {
		other := c.Node(v.possibleID(n.file, try))
		if other == nil || other.ID == n.id {
			return folders
		}
		if folder := folderOf(other); folder != "" && folder != v.folder {
			folders = append(folders, folder)
		}
	}
}
