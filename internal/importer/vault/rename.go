package vault

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// pairing matches files that are new to the folder with the stored notes that they used to be.
type pairing struct {
	of    map[*note]*graph.Node
	taken map[string]bool
}

func (p pairing) join(n *note, old *graph.Node) {
	if old != nil && p.of[n] == nil && !p.taken[old.ID] {
		p.of[n], p.taken[old.ID] = old, true
	}
}

// predecessors pairs notes by the surest signs first.
func (v *vault) predecessors(c *memory.Change, arrived []*note) pairing {
	p := pairing{map[*note]*graph.Node{}, map[string]bool{}}
	for _, n := range arrived {
		// It came in before by itself, or with a folder inside this one.
		for _, old := range c.Find(places, fullPath(v.folder, n.file)) {
			if len(folderOf(old)) > len(v.folder) {
				p.join(n, old)
			}
		}
	}
	if len(v.stored) == 0 {
		v.followFolder(c, p, arrived)
	}
	for _, sign := range []func(file, hash string) string{
		func(file, hash string) string { return hash + path.Base(file) },
		func(_, hash string) string { return hash },
	} {
		alike := map[string][]*graph.Node{}
		for _, old := range v.gone {
			if key := sign(old.Text("file"), document.StoredHash(old)); !p.taken[old.ID] {
				alike[key] = append(alike[key], old)
			}
		}
		for _, n := range arrived {
			if key := sign(n.file, n.doc.Hash); p.of[n] == nil && len(alike[key]) > 0 {
				p.join(n, alike[key][0])
				alike[key] = alike[key][1:]
			}
		}
	}
	v.followEdited(c, p, arrived)
	return p
}

// followFolder notices that the whole folder has moved: another is no longer
// there, and most of its notes are here, unchanged and under the same paths.
func (v *vault) followFolder(c *memory.Change, p pairing, arrived []*note) {
	here := map[string]*note{}
	for _, n := range arrived {
		here[n.file] = n
	}
	folders := map[string][]*graph.Node{}
	for _, n := range c.Base().Graph.Nodes() {
		if folder := folderOf(n); folder != "" {
			folders[folder] = append(folders[folder], n)
		}
	}
	best, most := "", 0
	for folder, notes := range folders {
		same := 0
		for _, old := range notes {
			if n := here[old.Text("file")]; n != nil && n.doc.Hash == document.StoredHash(old) {
				same++
			}
		}
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && 2*same > len(notes) && (same > most || same == most && folder < best) {
			best, most = folder, same
		}
	}
	if best == "" {
		return
	}
	v.report.Note("%s has moved here, and its notes with it", best)
	for _, old := range folders[best] {
		if n := here[old.Text("file")]; n != nil {
			p.join(n, old)
		}
	}
}

// followEdited pairs a note that was both renamed and edited with the one
// that had most of its lines: more than half of the text of each.
func (v *vault) followEdited(c *memory.Change, p pairing, arrived []*note) {
	owners, sizes := map[string]*graph.Node{}, map[*graph.Node]int{}
	for _, old := range v.gone {
		if p.taken[old.ID] {
			continue
		}
		for _, passage := range document.Passages(c, old.ID) {
			for _, line := range document.Prose(passage.Text("text")) {
				if owner, seen := owners[line]; !seen {
					owners[line] = old
				} else if owner != old {
					owners[line] = nil // a template's line tells nothing
				}
				sizes[old] += len(line)
			}
		}
	}
	for _, n := range arrived {
		shared, size := map[*graph.Node]int{}, 0
		var best *graph.Node
		for _, passage := range n.doc.Passages {
			for _, line := range document.Prose(passage.Text) {
				size += len(line)
				if old := owners[line]; old != nil {
					if shared[old] += len(line); shared[old] > shared[best] {
						best = old
					}
				}
			}
		}
		if 2*shared[best] > max(size, sizes[best]) {
			p.join(n, best)
		}
	}
}
