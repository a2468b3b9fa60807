package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// stamp spares reading a file again. Stamps lie outside the journal, so that
// touching a file is no change; one counts only while its hash is the node's.
type stamp struct {
	Reader   int   `json:"reader"`
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // nanoseconds
	// Unsettled says that the file was so new when read that an edit could have left its time the same.
	Unsettled bool            `json:"unsettled,omitempty"`
	Hash      string          `json:"hash"`
	Links     []document.Link `json:"links,omitempty"`
	// Values tells the properties as the note gave them from those that were changed in the memory.
	Values map[string]string `json:"values,omitempty"`
}

// reader rises when more is learnt from links, so that older stamps no longer fit.
const reader = 1

func newStamp(info fs.FileInfo, doc *document.Document) stamp {
	const coarsestClock = 2 * time.Second // FAT's
	return stamp{reader, info.Size(), info.ModTime().UnixNano(), time.Since(info.ModTime()) < coarsestClock, doc.Hash, doc.Links, nil}
}

func (s stamp) fits(info fs.FileInfo) bool {
	return s.Reader == reader && s.Hash != "" && !s.Unsettled && s.Size == info.Size() && s.Modified == info.ModTime().UnixNano()
}

// valuesOf returns Values, if the stamp is that of the node's text.
func (s stamp) valuesOf(n *graph.Node) map[string]string {
	if s.Hash != document.StoredHash(n) {
		return nil
	}
	return s.Values
}

func (s stamp) encode() []byte {
	data, _ := json.Marshal(s) // its fields always encode
	return data
}

func stampSpace(folder string) string { return "notes:" + document.Hash(folder) }

func (v *vault) loadStamps(ctx context.Context, m *memory.Memory) error {
	v.stamps = map[string]stamp{}
	return m.Extras(ctx, stampSpace(v.folder), func(e memory.Extra) {
		var s stamp
		if json.Unmarshal(e.Value, &s) == nil {
			v.stamps[e.Key] = s
		}
	})
}

func (v *vault) saveStamps(c *memory.Change) {
	space := stampSpace(v.folder)
	for _, n := range v.notes {
		if n.doc != nil {
			if value := n.stamp.encode(); !bytes.Equal(value, v.stamps[n.file].encode()) {
				c.SaveExtra(memory.Extra{Space: space, Key: n.file, NodeID: n.id, Value: value})
			}
		}
		delete(v.stamps, n.file)
	}
	for file := range v.stamps {
		if !v.undone[file] {
			c.SaveExtra(memory.Extra{Space: space, Key: file})
		}
	}
}
