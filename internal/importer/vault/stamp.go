package vault

import (
	"context"
	"encoding/json"
	"io/fs"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// stamp records what a file was when it was read, so that an unchanged file need not
// be read again. Stamps are kept outside the journal, so touching a file makes no
// change. Undo does not restore them, so a stamp is valid only while it describes the node.
type stamp struct {
	Reader   int   `json:"reader"` // see document.Reader
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // nanoseconds
	// Racy says that the file was so new when read that a later edit could have the same time.
	Racy bool   `json:"unsettled,omitempty"`
	Hash string `json:"hash"`
	// Encoding is the one that the user named, if the file needed it.
	Encoding  string              `json:"encoding,omitempty"`
	Links     []document.Link     `json:"links,omitempty"`
	Relations []document.Relation `json:"relations,omitempty"`
	// Values is from Document.ValueHashes. It shows which properties were since changed in the memory.
	Values map[string]string `json:"values,omitempty"`
}

// stampOf returns the part of a stamp that is known before the file is parsed.
func stampOf(info fs.FileInfo) stamp {
	const coarsestClock = 2 * time.Second // FAT's
	return stamp{Reader: document.Reader, Size: info.Size(), Modified: info.ModTime().UnixNano(), Racy: time.Since(info.ModTime()) < coarsestClock}
}

func (s stamp) written() moment.Time { return moment.Of(time.Unix(0, s.Modified)) }

func (s stamp) hasSizeAndTimeOf(info fs.FileInfo) bool {
	return s.Size == info.Size() && s.Modified == info.ModTime().UnixNano()
}

// isCurrentFor reports whether reading the file would give the same again.
func (s stamp) isCurrentFor(info fs.FileInfo) bool {
	return s.Reader == document.Reader && !s.Racy && s.hasSizeAndTimeOf(info)
}

// describes reports whether a node, which may be nil, holds what was read when the stamp was made.
func (s stamp) describes(n *graph.Node) bool {
	return s.Hash != "" && s.Hash == document.StoredHash(n) && s.Reader == document.ReaderOf(n)
}

// valuesOf returns Values, if the stamp describes the node.
func (s stamp) valuesOf(n *graph.Node) map[string]string {
	if !s.describes(n) {
		return nil
	}
	return s.Values
}

func encode[T stamp | failure](record T) string {
	data, _ := json.Marshal(record) // its fields always encode
	return string(data)
}

func stampSpace(folder string) string { return "notes:" + document.Hash(folder) }

func (v *vault) loadStamps(ctx context.Context, m *memory.Memory, folder string) error {
	v.stamps = map[string]stamp{}
	return m.Extras(ctx, stampSpace(folder), func(e memory.Extra) {
		var s stamp
		if json.Unmarshal(e.Value, &s) == nil {
			v.stamps[e.Key] = s
		}
	})
}

func (v *vault) saveStamps(c *memory.Change) {
	space := stampSpace(v.folder)
	for _, n := range v.notes {
		if v.formerFolder != "" || n.doc != nil && encode(n.stamp) != encode(v.stamps[n.file]) {
			c.SaveExtra(memory.Extra{Space: space, Key: n.file, NodeID: n.id, Value: []byte(encode(n.stamp))})
		}
		delete(v.stamps, n.file)
	}
	for file := range v.stamps {
		if !v.undone[file] {
			c.SaveExtra(memory.Extra{Space: space, Key: file})
		}
	}
}
