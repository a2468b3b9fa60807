package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// findFormerFolder notices that the whole folder has moved: another is no longer there, and most
// of its notes are here unchanged. The import then goes on as if they had come from this folder.
func (v *vault) findFormerFolder(ctx context.Context, m *memory.Memory) error {
	isHere := map[string]bool{} // by hash
	for _, n := range v.notes {
		if n.doc != nil {
			isHere[n.doc.Hash] = true
		}
	}
	notes, shared := map[string][]*graph.Node{}, map[string]int{} // by folder
	err := m.Read(func(s *memory.State) error {
		for _, n := range s.Graph.Nodes() {
			if folder := folderOf(n); folder != "" {
				notes[folder] = append(notes[folder], n)
				if isHere[document.StoredHash(n)] {
					shared[folder]++
				}
			}
		}
		return nil
	})
	best := ""
	for folder, count := range shared {
		isBest := count > shared[best] || count == shared[best] && folder < best
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && isBest && 2*count > len(notes[folder]) {
			best = folder
		}
	}
	if err != nil || best == "" {
		return err
	}
	v.formerFolder = best
	for _, n := range notes[best] {
		v.stored[n.Text("file")] = n
	}
	return v.loadStamps(ctx, m, best)
}

// takeOverNotes gives the notes of the former folder to this one.
func (v *vault) takeOverNotes(c *memory.Change) error {
	if v.formerFolder == "" {
		return nil
	}
	v.report.Note("%s has moved here, and its notes with it", v.formerFolder)
	for _, old := range c.Find(byPath, v.formerFolder) {
		n := *old
		n.Properties = n.Properties.With("folder", rawjson.String(v.folder))
		if _, err := c.SaveNode(n); err != nil {
			return err
		}
	}
	return nil
}
