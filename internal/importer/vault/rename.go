package vault

import (
	"path"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// pair records that a new file is a stored note under another name, unless either is paired already.
func (v *vault) pair(n *note, old *graph.Node) {
	if old != nil && n.renamedFrom == nil && !v.renamed[old.ID] {
		n.renamedFrom = old
		v.renamed[old.ID] = true
	}
}

// findRenames pairs files that are new to the folder with the stored notes that they used
// to be. It tries the surest evidence first: the same path on disk, the
// same name and text, the same text, and last a similar text.
func (v *vault) findRenames(c *memory.Change, newFiles []*note) {
	for _, n := range newFiles {
		// It came in before by itself, or with a folder inside this one.
		for _, old := range c.Find(byPath, fullPath(v.folder, n.file)) {
			if len(folderOf(old)) > len(v.folder) {
				v.pair(n, old)
			}
		}
	}
	for _, keyOf := range []func(file, hash string) string{
		func(file, hash string) string { return hash + path.Base(file) },
		func(_, hash string) string { return hash },
	} {
		alike := map[string][]*graph.Node{}
		for _, old := range v.gone {
			if key := keyOf(old.Text("file"), document.StoredHash(old)); !v.renamed[old.ID] {
				alike[key] = append(alike[key], old)
			}
		}
		for _, n := range newFiles {
			if key := keyOf(n.file, n.doc.Hash); n.renamedFrom == nil && len(alike[key]) > 0 {
				v.pair(n, alike[key][0])
				alike[key] = alike[key][1:]
			}
		}
	}
	v.pairEdited(c, newFiles)
}

// pairEdited pairs a note that was both renamed and edited with the one
// that had most of its lines: more than half of the text of each.
func (v *vault) pairEdited(c *memory.Change, newFiles []*note) {
	owners := map[string]*graph.Node{} // by line
	sizes := map[*graph.Node]int{}
	for _, old := range v.gone {
		if v.renamed[old.ID] {
			continue
		}
		for _, passage := range edit.Passages(c, old.ID) {
			for _, line := range document.Prose(passage.Text("text")) {
				if owner, seen := owners[line]; !seen {
					owners[line] = old
				} else if owner != old {
					owners[line] = nil // several notes have it, so it identifies none
				}
				sizes[old] += len(line)
			}
		}
	}
	for _, n := range newFiles {
		shared := map[*graph.Node]int{} // bytes that n has in common with each
		size := 0
		var best *graph.Node
		for _, passage := range n.doc.Passages {
			for _, line := range document.Prose(passage.Text) {
				size += len(line)
				if old := owners[line]; old != nil {
					shared[old] += len(line)
					if shared[old] > shared[best] {
						best = old
					}
				}
			}
		}
		if 2*shared[best] > max(size, sizes[best]) {
			v.pair(n, best)
		}
	}
}
