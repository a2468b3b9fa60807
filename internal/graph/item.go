// Package graph holds nodes, edges and their projection in RAM, and answers
// questions about their shape.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Names that Loregraph itself gives a meaning.
const (
	Fact        = "_fact"        // node type: one statement, in properties.text
	About       = "_about"       // edge type: from a fact to a subject
	Supersedes  = "_supersedes"  // edge type: from a fact to the one it replaced
	Contradicts = "_contradicts" // edge type: between facts that cannot both hold
	Document    = "_document"    // node type: an imported note or document
	Passage     = "_passage"     // node type: a section of a document, in properties.text
	PassageOf   = "_passage_of"  // edge type: from a passage to its document
	LinksTo     = "_links_to"    // edge type: from a document to one that it links to
	NoteOf      = "_note_of"     // edge type: from a document to the project in which an agent wrote it
	Mentions    = "_mentions"    // edge type: from a passage to a node that it names
	StoredIn    = "_stored_in"   // edge type: from a fact to the project in whose folder it was stored
	BootstrapID = "_bootstrap"   // node id: the agent's note on how to work
	Pinned      = "pinned"       // label: show the node at the start of a chat
	Me          = "me"           // label: the node stands for the user
	Archived    = "archived"     // label: out of use; search finds the node, but never as something recent
)

// Validity is when something was true. From is inclusive and To exclusive; an
// unset end is open.
type Validity struct {
	ValidFrom moment.Time `json:"valid_from,omitzero"`
	ValidTo   moment.Time `json:"valid_to,omitzero"`
}

// Covers reports whether the item was true at t.
func (v Validity) Covers(t moment.Time) bool {
	return v.ValidFrom <= t && (v.ValidTo == 0 || t < v.ValidTo)
}

// NeverHolds reports whether the item ends as soon as it begins, or sooner.
func (v Validity) NeverHolds() bool { return !v.Covers(v.ValidFrom) }

// Node is a thing. A stored Node is never altered: an edit makes a copy, so
// readers may keep the pointer.
type Node struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	Labels     string         `json:"labels"`
	Properties rawjson.Object `json:"properties"`
	CreatedAt  moment.Time    `json:"created_at"`
	UpdatedAt  moment.Time    `json:"updated_at"`
	Validity
}

// Edge is a directed relation. Like a Node, it is never altered once stored.
type Edge struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	SourceID   string         `json:"source_id"`
	TargetID   string         `json:"target_id"`
	Properties rawjson.Object `json:"properties"`
	CreatedAt  moment.Time    `json:"created_at"`
	Validity
}

// IsSystem reports whether a type is Loregraph's own rather than the user's.
func IsSystem(typeName string) bool { return strings.HasPrefix(typeName, "_") }

// SplitLabels returns the labels of a comma-separated string.
func SplitLabels(labels string) []string {
	var list []string
	for label := range strings.SplitSeq(labels, ",") {
		if label := strings.TrimSpace(label); label != "" {
			list = append(list, label)
		}
	}
	return list
}

// HasLabel reports whether the node bears the label, in any letter case.
func (n *Node) HasLabel(label string) bool {
	for own := range strings.SplitSeq(n.Labels, ",") {
		if strings.EqualFold(strings.TrimSpace(own), label) {
			return true
		}
	}
	return false
}

// IsStatement reports whether there is a node, and it is a fact, a passage or a message.
func (n *Node) IsStatement() bool {
	return n != nil && (n.Type == Fact || n.Type == Passage || n.Type == Message)
}

// Text returns one property as text, or nothing if it is absent.
func (n *Node) Text(key string) string { return n.Properties.Get(key).Text() }

// Name returns what people call the node: its name or title, else nothing.
func (n *Node) Name() string {
	for _, key := range []string{"name", "title"} {
		if value := n.Properties.Get(key); value.Kind() == rawjson.KindString && value != `""` {
			return value.Text()
		}
	}
	return ""
}

// IsNameKey reports whether a property holds names by which its node is known.
func IsNameKey(key string) bool {
	return key == "name" || key == "title" || key == "alias" || key == "aliases"
}

// NodeID returns a node's id, for code that serves nodes and edges alike.
func NodeID(n *Node) string { return n.ID }

// EdgeID is NodeID for an edge.
func EdgeID(e *Edge) string { return e.ID }

// CompareNodes orders nodes oldest first. No two nodes tie.
func CompareNodes(a, b *Node) int {
	if a.CreatedAt != b.CreatedAt {
		return cmp.Compare(a.CreatedAt, b.CreatedAt)
	}
	return cmp.Compare(a.ID, b.ID)
}

// CompareEdges orders edges oldest first. No two edges tie.
func CompareEdges(a, b *Edge) int {
	if a.CreatedAt != b.CreatedAt {
		return cmp.Compare(a.CreatedAt, b.CreatedAt)
	}
	return cmp.Compare(a.ID, b.ID)
}

// Pair is one item before and after a change. Before is nil for an addition
// and After for a deletion.
type Pair[T Node | Edge] struct{ Before, After *T }

// Latest returns After, or Before for a deletion.
func (p Pair[T]) Latest() *T { return cmp.Or(p.After, p.Before) }

// Delta is what one change does to the graph. An id occurs in it once.
type Delta struct {
	Nodes []Pair[Node]
	Edges []Pair[Edge]
}

// Len returns the number of items touched.
func (d Delta) Len() int { return len(d.Nodes) + len(d.Edges) }

// Reverse returns the delta that undoes d.
func (d Delta) Reverse() Delta { return Delta{Nodes: swapped(d.Nodes), Edges: swapped(d.Edges)} }

func swapped[T Node | Edge](pairs []Pair[T]) []Pair[T] {
	pairs = slices.Clone(pairs)
	for i, p := range pairs {
		pairs[i] = Pair[T]{Before: p.After, After: p.Before}
	}
	return pairs
}

// IsFactLink reports whether edges of a type are part of the fact that they leave, as its subjects and its project are.
func IsFactLink(edgeType string) bool { return edgeType == About || edgeType == StoredIn }

// FactLinks counts the edges for which IsFactLink holds.
func (g *Graph) FactLinks() int { return g.edgeTypes[About] + g.edgeTypes[StoredIn] }
