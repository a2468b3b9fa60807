package edit

import (
	"cmp"
	"fmt"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// What a merge leaves on the kept node. As properties they follow it through
// undo, export and import.
const (
	MergedIDs    = "_merged_ids"    // a list of the ids that now lead to this node
	MergedValues = "_merged_values" // by property, a list of the values that lost to the kept node's
)

// FormerIDs returns the ids of the nodes that were merged into n, and now lead to it.
func FormerIDs(n *graph.Node) []string {
	return idsUnder(n, func(key string) bool { return key == MergedIDs })
}

// AllFormerIDs adds to FormerIDs those that an import has set aside under ImportedKey.
// They lead nowhere, but a purge must find them.
func AllFormerIDs(n *graph.Node) []string {
	return idsUnder(n, func(key string) bool { return OriginalKey(key) == MergedIDs })
}

func idsUnder(n *graph.Node, isList func(key string) bool) (ids []string) {
	if !strings.Contains(string(n.Properties), MergedIDs) { // most nodes need no parsing
		return nil
	}
	for key, list := range n.Properties.All() {
		if isList(key) {
			for id := range list.Items() {
				if id.Kind() == rawjson.KindString {
					ids = append(ids, id.Text())
				}
			}
		}
	}
	return ids
}

var byFormerID = memory.NewIndex(FormerIDs)

// Heir returns the node that id was merged into. It is nil if there is none, or if a node has that id now.
func Heir(s *memory.State, id string) *graph.Node {
	if id == "" || s.Graph.Node(id) != nil {
		return nil
	}
	return cmp.Or(byFormerID.Find(s, id)...) // the oldest
}

// heirIn is Heir with the writes of a change counted.
func heirIn(c *memory.Change, id string) *graph.Node {
	if id == "" || c.Node(id) != nil {
		return nil
	}
	return cmp.Or(c.Find(byFormerID, id)...)
}

// Resolve returns the id of the node that id was merged into, with a warning, or else id itself.
func Resolve(c *memory.Change, id string) string {
	n := heirIn(c, id)
	if n == nil {
		return id
	}
	c.WarnAs("One of these has been merged into "+wording.Quote(n.ShortName())+", which takes its place.",
		"%s", MergedNote(id, n))
	return n.ID
}

// MergedNote tells a caller that an id has been merged away.
func MergedNote(id string, heir *graph.Node) string {
	return fmt.Sprintf("node %s was merged into %s", fault.Quote(id), fault.Quote(heir.ID))
}
