package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// People and agents may add properties, labels and edges to a stored document.
// This file keeps those additions when the text changes or its file is deleted.

// withdrawnHash takes the place of the text's hash in a document that has no text left.
const withdrawnHash = "withdrawn"

// IsWithdrawn reports whether a node is what Withdraw left of a document.
func IsWithdrawn(n *graph.Node) bool { return StoredHash(n) == withdrawnHash }

// ValueHashes returns a hash of each property that the text gives.
func (d *Document) ValueHashes() map[string]string {
	hashes := map[string]string{"title": Hash(string(rawjson.String(d.Title)))}
	for key, value := range d.Properties.All() {
		hashes[key] = Hash(string(value))
	}
	return hashes
}

func keysFromText(n *graph.Node) map[string]bool {
	keys := map[string]bool{"title": true}
	for _, key := range recordedNames(n, "properties") {
		keys[key] = true
	}
	return keys
}

// addedValues returns the properties that did not come from the text, or were
// changed since. saved is from ValueHashes; with none, no change can be seen.
func addedValues(n *graph.Node, saved map[string]string) []rawjson.Member {
	fromText := keysFromText(n)
	return slices.DeleteFunc(n.Properties.Members(), func(m rawjson.Member) bool {
		if fromText[m.Key] {
			return saved[m.Key] == "" || saved[m.Key] == Hash(string(m.Value))
		}
		return slices.Contains(reservedKeys, m.Key)
	})
}

// KeepAddedValues copies each added value that Save would overwrite or remove,
// and returns the keys of the copies. saved is from ValueHashes.
func (d *Document) KeepAddedValues(c *memory.Change, saved map[string]string) (keys []string, err error) {
	old := c.Node(d.ID)
	if old == nil {
		return nil, nil
	}
	fromText := keysFromText(old)
	next := maps.Collect(d.Properties.With("title", rawjson.String(d.Title)).All())
	var copies []rawjson.Member
	for _, m := range addedValues(old, saved) {
		if next[m.Key] != m.Value && (next[m.Key] != "" || fromText[m.Key]) {
			copies = append(copies, rawjson.Member{Key: m.Key + " (replaced)", Value: m.Value})
		}
	}
	if len(copies) == 0 {
		return nil, nil
	}
	n := *old
	keys = addProperties(&n, copies)
	_, err = c.SaveNode(n)
	return keys, err
}

// addProperties never overwrites. It puts each value under the first of "key",
// "key 2" and so on that is free or has that value, and returns the keys it used.
func addProperties(n *graph.Node, members []rawjson.Member) (keys []string) {
	values := maps.Collect(n.Properties.All())
	for i, m := range members {
		key := m.Key
		for number := 2; values[key] != "" && values[key] != m.Value; number++ {
			key = fmt.Sprintf("%s %d", m.Key, number)
		}
		values[key] = m.Value
		members[i].Key = key
		keys = append(keys, key)
	}
	n.Properties = n.Properties.Merge(rawjson.NewObject(members...))
	return keys
}

// sectionKey returns the key under which a document keeps a property of a former passage.
// It names the section, since "wrong: true" is not true of the whole document.
func sectionKey(key, passageID, documentID string) string {
	return key + " (" + strings.TrimPrefix(passageID, documentID) + ")"
}

// deletePassage first moves what users added to the passage to its document.
func deletePassage(c *memory.Change, passage *graph.Node, documentID string) error {
	old := c.Node(documentID)
	n := *old
	var added []rawjson.Member
	for key, value := range passage.Properties.Without("text", "heading", "source", "file", "line").All() {
		if !strings.HasPrefix(key, "_") {
			added = append(added, rawjson.Member{Key: sectionKey(key, passage.ID, documentID), Value: value})
		}
	}
	if len(added) > 0 {
		addProperties(&n, added)
	}
	if labels := relabel(passage.Labels, []string{Archived}, nil); labels != "" {
		n.Labels = relabel(n.Labels, nil, graph.SplitLabels(labels))
	}
	if n != *old {
		if _, err := c.SaveNode(n); err != nil {
			return err
		}
	}
	return replaceNode(c, passage.ID, documentID, slices.DeleteFunc(edgesOf(c, passage.ID), edit.IsDerived))
}

func isDrawnFact(n *graph.Node) bool { return n != nil && n.Text(graph.FromNoteKey) != "" }

// Withdraw removes all that a document's text gave it. The node stays, with the
// property "deleted", if it has an added property, label or edge. The edge of a
// fact about it counts only if the fact came from its text, and was then edited. saved is from ValueHashes.
func Withdraw(c *memory.Change, id string, saved map[string]string) (kept bool, err error) {
	for _, p := range edit.Passages(c, id) {
		if err := deletePassage(c, p, id); err != nil {
			return false, err
		}
	}
	n := *c.Node(id)
	added := addedValues(&n, saved)
	n.Labels = relabel(n.Labels, recordedNames(&n, "labels"), nil)
	kept = len(added) > 0 || n.Labels != ""
	for _, e := range edgesOf(c, id) {
		if edit.IsDerived(e) {
			c.DeleteEdge(e.ID)
		} else if e.Type != graph.About || isDrawnFact(c.Node(e.SourceID)) {
			kept = true
		}
	}
	if !kept {
		c.DeleteNode(id)
		return false, nil
	}
	if IsWithdrawn(&n) {
		return true, nil
	}
	// The record names "deleted" as a property from the text, so Save removes it if the file comes back.
	n.Properties = rawjson.Empty.With("title", n.Properties.Get("title")).
		With("folder", n.Properties.Get("folder")).With("file", n.Properties.Get("file")).
		With("deleted", "true").With(RecordKey, newRecord(withdrawnHash, []string{"deleted"}, nil)).
		Merge(rawjson.NewObject(added...))
	_, err = c.SaveNode(n)
	return true, err
}
