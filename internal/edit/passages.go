package edit

import (
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// IsDerived reports whether an edge was made from a document's text, and not added by somebody.
func IsDerived(e *graph.Edge) bool {
	return graph.IsSystem(e.Type) && strings.HasPrefix(e.ID, e.Type+":text:")
}

// Passages returns the stored passages of a document.
func Passages(c *memory.Change, id string) (passages []*graph.Node) {
	for _, e := range c.In(id) {
		if n := c.Node(e.SourceID); e.Type == graph.PassageOf && IsDerived(e) && n != nil && n.Type == graph.Passage {
			passages = append(passages, n)
		}
	}
	return passages
}
