package memory

import (
	"iter"

	"loregraph/schema"
)

// Rows yields the stored items of a kind, for the schema package to judge.
// Call it before the change has written any.
func (c *Change) Rows(kind schema.Kind) iter.Seq[schema.Row] {
	return func(yield func(schema.Row) bool) {
		if kind == schema.Node {
			for _, n := range c.base.Graph.Nodes() {
				if !yield(nodeRow(n)) {
					return
				}
			}
			return
		}
		for e := range c.base.Graph.Edges() {
			if !yield(c.edgeRow(e)) {
				return
			}
		}
	}
}

// Migrate puts a plan's schema in force and moves the rows as it says.
func (c *Change) Migrate(plan *schema.Plan) {
	for _, warning := range plan.Warnings {
		c.Warn("%s", warning)
	}
	if !plan.Changed {
		return
	}
	c.schema = plan.Next
	if !plan.MovesRows() {
		return
	}
	c.needsBackup = true
	for _, old := range c.base.Graph.SortedEdges() {
		if row, moved := plan.Migrate(schema.Edge, c.edgeRow(old)); moved {
			e := *old
			e.Type, e.Properties = row.Type, row.Properties
			c.putEdge(e.ID, &e)
		}
	}
	// The times stay, or a rename would make every node of a type fresh to search and to decay.
	for _, old := range c.base.Graph.SortedNodes() {
		if row, moved := plan.Migrate(schema.Node, nodeRow(old)); moved {
			n := *old
			n.Type, n.Properties = row.Type, row.Properties
			c.putNode(n.ID, &n)
		}
	}
}
