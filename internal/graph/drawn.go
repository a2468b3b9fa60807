package graph

import (
	"encoding/json"
	"hash/fnv"
	"strconv"
	"strings"

	"loregraph/internal/rawjson"
)

// An import draws facts and typed edges from some lines of a note. These properties tie them together,
// and hold only hashes, since they outlive a purge. The line "- [method] Steep it" gives:
//
//	on its passage  "_drawn": [{"key": KEY, "lines": [LineHash of the line], "fact": the fact's id}]
//	on the fact     "_from_note": KEY, a hash of "method" and "Steep it"
//
// On an edge, "_from_note" is a hash of the type as the note spells it, which outlasts a new name in the schema.
const (
	// DrawnKey holds a passage's list of Drawn.
	DrawnKey = "_drawn"
	// FromNoteKey marks such a fact or edge.
	FromNoteKey = "_from_note"
)

// Drawn records that some lines of a passage were made into a fact or an edge. It outlives
// that item, and so tells the next import that a missing one was deleted on purpose.
type Drawn struct {
	Key   string   `json:"key"`
	Lines []string `json:"lines,omitempty"` // see LineHash
	Tags  []string `json:"tags,omitempty"`  // the LineHash of each tag that the note has only in these lines
	// Fact is the id of the fact that the import made. Purged says that a purge has erased it, and its lines.
	Fact   string `json:"fact,omitempty"`
	Purged bool   `json:"purged,omitempty"`
	IsEdge bool   `json:"edge,omitempty"`
}

// LineHash stands for one line of a passage. Unlike a number, it can't come to mean another line after an edit.
func LineHash(line string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.TrimSpace(line))) // it never fails
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// Drawn returns what was drawn from a passage, and nothing for any other node.
func (n *Node) Drawn() (drawn []Drawn) {
	if n.Type != Passage {
		return nil
	}
	if value := n.Properties.Get(DrawnKey); value == "" || json.Unmarshal([]byte(value), &drawn) != nil {
		return nil
	}
	return drawn
}

// WithDrawn returns a passage with another list of what was drawn from it.
func (n *Node) WithDrawn(drawn []Drawn) Node {
	var value rawjson.Value
	if len(drawn) > 0 {
		value, _ = rawjson.Marshal(drawn) // its fields always encode
	}
	passage := *n
	passage.Properties = n.Properties.With(DrawnKey, value)
	return passage
}

// OwnText returns the text by which a statement is found and recalled. For a passage it leaves out
// the lines that became facts or edges. They would be told twice, and still be told once corrected.
// Such a fact starts with its category, which may be all that names its topic: "kenya: Bright and fruity".
func (n *Node) OwnText() string {
	text := n.Text("text")
	if n.Type == Fact && n.Text(FromNoteKey) != "" {
		if category := n.Text("category"); category != "" && !strings.HasPrefix(text, category+": ") {
			return category + ": " + text
		}
	}
	taken := map[string]bool{}
	for _, d := range n.Drawn() {
		for _, hash := range d.Lines {
			taken[hash] = true
		}
	}
	if len(taken) == 0 {
		return text
	}
	var own strings.Builder
	for line := range strings.Lines(text) {
		if !taken[LineHash(line)] {
			own.WriteString(line)
		}
	}
	return strings.TrimSpace(own.String())
}

// IsSpent reports whether a node is a passage of which OwnText leaves at most the heading.
func (n *Node) IsSpent() bool {
	if n.Type != Passage || n.Properties.Get(DrawnKey) == "" {
		return false
	}
	own := n.OwnText()
	return own == "" || strings.HasPrefix(own, "#") && !strings.Contains(own, "\n")
}
