package document

import (
	"cmp"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// SetEdges replaces the edges of one type that follow from a node's text. The
// wanted edges need only a target and properties. Edges that users added stay.
func SetEdges(c *memory.Change, sourceID, edgeType string, wanted []graph.Edge) error {
	stale := map[string]bool{}
	for _, e := range c.Out(sourceID) {
		if e.Type == edgeType && edit.IsDerived(e) {
			stale[e.ID] = true
		}
	}
	for _, e := range wanted {
		e.Type, e.SourceID = edgeType, sourceID
		e.ID = EdgeID(e)
		delete(stale, e.ID)
		if old := c.Edge(e.ID); old == nil || old.SourceID != e.SourceID || old.TargetID != e.TargetID {
			if _, err := c.SaveEdge(e); err != nil {
				return err
			}
		}
	}
	for id := range stale {
		c.DeleteEdge(id)
	}
	return nil
}

// EdgeID returns the id that SetEdges gives an edge.
func EdgeID(e graph.Edge) string {
	return e.Type + ":text:" + Hash(e.SourceID, e.TargetID, string(cmp.Or(e.Properties, rawjson.Empty)))
}

// Move gives a document and its passages new ids, and takes their edges along.
func Move(c *memory.Change, from, to string) error {
	if from == to {
		return nil
	}
	for _, p := range edit.Passages(c, from) {
		if part, ok := strings.CutPrefix(p.ID, from+"#"); ok && c.Node(to+"#"+part) == nil {
			if err := moveNode(c, *p, to+"#"+part); err != nil {
				return err
			}
		}
	}
	return moveNode(c, *c.Node(from), to)
}

func moveNode(c *memory.Change, n graph.Node, to string) error {
	from := n.ID
	n.ID = to
	if _, err := c.SaveNode(n); err != nil {
		return err
	}
	return replaceNode(c, from, to, edgesOf(c, from))
}

func edgesOf(c *memory.Change, id string) []*graph.Edge { return append(c.Out(id), c.In(id)...) }

// replaceNode moves these edges from one node to another, and deletes the first node.
func replaceNode(c *memory.Change, from, to string, edges []*graph.Edge) error {
	for _, old := range edges {
		e := *old
		if e.SourceID == from {
			e.SourceID = to
		}
		if e.TargetID == from {
			e.TargetID = to
		}
		if _, err := c.SaveEdge(e); err != nil {
			return err
		}
	}
	c.DeleteNode(from)
	return nil
}
