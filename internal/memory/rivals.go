package memory

import (
	"fmt"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
	"loregraph/schema"
)

var rivalIndex = Derive(succession.NewIndex)

// Ledger returns what keeps one rival valid at a time in this change.
func (c *Change) Ledger() *succession.Ledger {
	if c.ledger == nil {
		c.ledger = succession.NewLedger(c.Unchecked(), rivalIndex.Of(c.base), c.base.Schema, c.nodes.inherited, c.edges.inherited)
	}
	return c.ledger
}

// ResolveRivals gives the facts with a key and the edges of a single type the validity
// that follows from the writes so far, and warns of each item that this changes.
// Every way of writing such items must end with it, or with the Ledger's own methods.
func (c *Change) ResolveRivals() {
	cause := succession.Edit
	if c.undoes != 0 {
		cause = succession.Rearrangement
	}
	c.WarnOf(c.Ledger().Reconcile(cause))
}

// WarnOf tells the caller what the rule has done.
func (c *Change) WarnOf(o succession.Outcome) {
	c.warnOfItems(o.Ended, "these now end where a later one with the same key or single type begins")
	c.warnOfItems(o.Resumed, "these hold again for the time that another had taken")
	c.warnOfItems(o.Split, "these hold before and after another, and are stored once for each stretch of time")
	c.warnOfItems(o.Removed, "these said the same for another stretch of time, and were deleted too")
	c.warnOfItems(o.Unkeyed, "these have lost a subject, so their key is now "+succession.FormerKey+" and replaces nothing")
}

func (c *Change) warnOfItems(refs []succession.Ref, what string) {
	const mostNamed = 10
	if len(refs) == 0 {
		return
	}
	var names []string
	for _, ref := range refs {
		noun := "edge "
		if ref.Kind == schema.Node {
			noun = "fact "
		}
		names = append(names, noun+fault.Quote(ref.ID))
	}
	names = lists.SortedSet(names)
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	c.WarnAs("", "%s: %s", what, strings.Join(names, ", "))
}

// Unchecked returns the change as the rule writes to it. The rule alters only
// dates, so an item that has drifted from a strict schema must not stop it.
func (c *Change) Unchecked() succession.Change { return unchecked{c} }

type unchecked struct{ *Change }

func (u unchecked) Writes() graph.Delta { return graph.Delta{Nodes: u.nodes.log, Edges: u.edges.log} }

func (u unchecked) PutNode(n graph.Node) string {
	if n.ID == "" {
		n.ID = u.newID(n.Type)
	}
	u.putNode(n.ID, &n)
	return n.ID
}

func (u unchecked) PutEdge(e graph.Edge) string {
	u.fillIn(&e)
	u.putEdge(e.ID, &e)
	return e.ID
}
