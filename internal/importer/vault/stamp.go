package vault

import (
	"context"
	"encoding/json"
	"io/fs"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// stamp records what a file was when it was read, so that an unchanged file need not
// be read again. Stamps are kept outside the journal, so touching a file makes no
// change. Undo does not restore them, so a stamp is valid only while its hash is the node's.
type stamp struct {
	Version  int   `json:"reader"`
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // nanoseconds
	// Racy says that the file was so new when read that a later edit could have the same time.
	Racy  bool            `json:"unsettled,omitempty"`
	Hash  string          `json:"hash"`
	Links []document.Link `json:"links,omitempty"`
	// Values is from document.ValueHashes. It shows which properties were since changed in the memory.
	Values map[string]string `json:"values,omitempty"`
}

// Raise stampVersion when the parser learns more from links. Every file is then read again.
const stampVersion = 1

func newStamp(info fs.FileInfo, doc *document.Document) stamp {
	const coarsestClock = 2 * time.Second // FAT's
	return stamp{
		Version: stampVersion, Size: info.Size(), Modified: info.ModTime().UnixNano(),
		Racy: time.Since(info.ModTime()) < coarsestClock, Hash: doc.Hash, Links: doc.Links,
	}
}

func (s stamp) matches(info fs.FileInfo) bool {
	return s.Version == stampVersion && s.Hash != "" && !s.Racy && s.Size == info.Size() && s.Modified == info.ModTime().UnixNano()
}

// valuesOf returns Values, if the stamp is that of the node's text.
func (s stamp) valuesOf(n *graph.Node) map[string]string {
	if s.Hash != document.StoredHash(n) {
		return nil
	}
	return s.Values
}

func (s stamp) encode() string {
	data, _ := json.Marshal(s) // its fields always encode
	return string(data)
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
		if n.doc != nil && n.stamp.encode() != v.stamps[n.file].encode() {
			c.SaveExtra(memory.Extra{Space: space, Key: n.file, NodeID: n.id, Value: []byte(n.stamp.encode())})
		}
		delete(v.stamps, n.file)
	}
	for file := range v.stamps {
		if !v.undone[file] {
			c.SaveExtra(memory.Extra{Space: space, Key: file})
		}
	}
}
