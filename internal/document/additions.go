package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// This file keeps what people and agents have added to a document when its text changes or goes.

// withdrawnHash takes the place of the text's hash in a document that has no text left.
const withdrawnHash = "withdrawn"

// passageKeys are the properties that Save gives a passage.
var passageKeys = []string{"text", "heading", "source", "file", "line"}

// IsWithdrawn reports whether a node is what Withdraw left of a document.
func IsWithdrawn(n *graph.Node) bool { return StoredHash(n) == withdrawnHash }

// ValueHashes returns a hash of each property that a document's text gave it. Call it just after Save.
func ValueHashes(n *graph.Node) map[string]string {
	fromText := keysFromText(n)
	hashes := map[string]string{}
	for key, value := range n.Properties.All() {
		if fromText[key] {
			hashes[key] = Hash(string(value))
		}
	}
	return hashes
}

func keysFromText(n *graph.Node) map[string]bool {
	keys := map[string]bool{"title": true}
	for key := range asObject(record(n).Get("properties")).All() {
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
		return slices.Contains(ownKeys, m.Key)
	})
}

// KeepAddedValues copies each added value that Save would overwrite or remove,
// and returns the keys of the copies. saved is from ValueHashes.
func (d *Document) KeepAddedValues(c *memory.Change, saved map[string]string) (copies []string, err error) {
	old := c.Node(d.ID)
	if old == nil {
		return nil, nil
	}
	n, fromText := *old, keysFromText(old)
	next := maps.Collect(d.Properties.With("title", rawjson.String(d.Title)).All())
	added := newAdditions(n.Properties)
	for _, m := range addedValues(old, saved) {
		value := next[m.Key]
		if value == m.Value || value == "" && !fromText[m.Key] {
			continue
		}
		copies = append(copies, added.put(m.Key+" (replaced)", m.Value))
	}
	if len(copies) > 0 {
		n.Properties = added.properties()
		_, err = c.SaveNode(n)
	}
	return copies, err
}

// additions gathers new properties for a node, so that its JSON is rewritten only once.
type additions struct {
	base    rawjson.Object
	values  map[string]rawjson.Value // read from base at the first put
	members []rawjson.Member
}

func newAdditions(base rawjson.Object) *additions { return &additions{base: base} }

// put adds the value under the first of "key", "key 2" and so on that is free or has it, and returns that key.
func (a *additions) put(key string, value rawjson.Value) string {
	if a.values == nil {
		a.values = maps.Collect(a.base.All())
	}
	free := key
	for i := 2; a.values[free] != "" && a.values[free] != value; i++ {
		free = fmt.Sprintf("%s %d", key, i)
	}
	a.values[free] = value
	a.members = append(a.members, rawjson.Member{Key: free, Value: value})
	return free
}

func (a *additions) properties() rawjson.Object {
	if len(a.members) == 0 {
		return a.base
	}
	return a.base.Merge(rawjson.NewObject(a.members...))
}

// inheritAdditions gives a document the properties and labels that were added to a passage of it.
func inheritAdditions(c *memory.Change, passage *graph.Node, documentID string) error {
	old := c.Node(documentID)
	n := *old
	added := newAdditions(n.Properties)
	for key, value := range passage.Properties.Without(passageKeys...).All() {
		if !strings.HasPrefix(key, "_") {
			// The key names the section, since "wrong: true" is not true of the whole document.
			key = fmt.Sprintf("%s (%s)", key, strings.TrimPrefix(passage.ID, documentID))
			added.put(key, value)
		}
	}
	n.Properties = added.properties()
	if labels := relabel(passage.Labels, []string{Archived}, nil); labels != "" {
		n.Labels = relabel(n.Labels, nil, graph.SplitLabels(labels))
	}
	if n == *old {
		return nil
	}
	_, err := c.SaveNode(n)
	return err
}

// Withdraw removes all that a document's text gave it. The node stays, with the
// property "deleted", if it has an added property, label or edge. The edge of a
// fact about it does not count. saved is from ValueHashes.
func Withdraw(c *memory.Change, id string, saved map[string]string) (kept bool, err error) {
	for _, p := range Passages(c, id) {
		if err := retire(c, p.ID, id); err != nil {
			return false, err
		}
	}
	n := *c.Node(id)
	added := addedValues(&n, saved)
	n.Labels = relabel(n.Labels, asObject(record(&n).Get("labels")).Keys(), nil)
	kept = len(added) > 0 || n.Labels != ""
	for _, e := range append(c.Out(id), c.In(id)...) {
		if isDerived(e) {
			c.DeleteEdge(e.ID)
		} else if e.Type != graph.About {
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
	n.Properties = rawjson.NewObject(
		rawjson.Member{Key: "title", Value: n.Properties.Get("title")},
		rawjson.Member{Key: "folder", Value: n.Properties.Get("folder")},
		rawjson.Member{Key: "file", Value: n.Properties.Get("file")},
		rawjson.Member{Key: "deleted", Value: "true"},
		rawjson.Member{Key: RecordKey, Value: rawjson.Value(rawjson.NewObject(
			rawjson.Member{Key: "hash", Value: rawjson.String(withdrawnHash)},
			rawjson.Member{Key: "properties", Value: nameSet([]string{"deleted"})},
		))},
	).Merge(rawjson.NewObject(added...))
	_, err = c.SaveNode(n)
	return true, err
}
