package purge

import (
	"cmp"
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// Reach is all that an eraser touches in some records.
type Reach struct {
	// Nodes and Edges have, for each item, the last version that is touched and what is left of it. The oldest come first.
	Nodes []graph.Pair[graph.Node]
	Edges []graph.Pair[graph.Edge]
	// Changes counts the changes of the journal that are touched.
	Changes  int
	InSchema bool

	latest map[string]*graph.Node
	wholes map[string]string // for a passage or a message, the id of its note or chat
	live   map[string]*graph.Node
}

// Survey tries an eraser, which may be nil, on every version in the records.
func Survey(records datastore.Holdings, eraser datastore.Eraser) (*Reach, error) {
	r := &Reach{latest: map[string]*graph.Node{}, wholes: map[string]string{}, live: map[string]*graph.Node{}}
	if eraser == nil {
		return r, nil
	}
	nodes, edges := map[string]graph.Pair[graph.Node]{}, map[string]graph.Pair[graph.Edge]{}
	inSchema := func(text string) bool { return eraser.YAML(text) != text }
	r.InSchema = inSchema(records.Schema)
	err := replay(records, func(c *datastore.Record) {
		touched := c.SchemaAfter != "" && inSchema(c.SchemaAfter)
		r.InSchema = r.InSchema || touched
		for _, p := range c.Nodes {
			for _, n := range versions(p) {
				left := eraser.Node(n)
				if left != n {
					nodes[n.ID], touched = graph.Pair[graph.Node]{Before: n, After: left}, true
				}
				shown := cmp.Or(left, n)
				r.latest[shown.ID] = shown
			}
		}
		for _, p := range c.Edges {
			for _, e := range versions(p) {
				left := eraser.Edge(e)
				if left != e {
					edges[e.ID], touched = graph.Pair[graph.Edge]{Before: e, After: left}, true
				}
				if e.Type == graph.PassageOf || e.Type == graph.MessageOf {
					r.wholes[e.SourceID] = cmp.Or(left, e).TargetID
				}
			}
		}
		if touched && c.Seq != 0 {
			r.Changes++
		}
	})
	for _, n := range records.Nodes {
		if nodes[n.ID].Before != nil {
			r.live[n.ID] = n
		}
	}
	r.Nodes = slices.SortedFunc(maps.Values(nodes), func(a, b graph.Pair[graph.Node]) int { return graph.CompareNodes(a.Before, b.Before) })
	r.Edges = slices.SortedFunc(maps.Values(edges), func(a, b graph.Pair[graph.Edge]) int { return graph.CompareEdges(a.Before, b.Before) })
	return r, err
}

// Node returns the last version of a node, live or deleted, without an erased text. It is nil if no node has had the id.
func (r *Reach) Node(id string) *graph.Node { return r.latest[id] }

// WholeOf returns the note of a passage or the chat of a message, as Node would, or nil.
func (r *Reach) WholeOf(n *graph.Node) *graph.Node { return r.latest[r.wholes[n.ID]] }

// IsLive reports whether one of the versions in Nodes is the present one.
func (r *Reach) IsLive(n *graph.Node) bool { return r.live[n.ID] != nil && *r.live[n.ID] == *n }
