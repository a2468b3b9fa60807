package succession

import (
	"maps"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Change is a change in the making, as a Ledger needs it.
type Change interface {
	Graph
	Between(source, target string) []*graph.Edge
	Schema() *schema.Schema
	Now() moment.Time
	// Writes returns every write so far in order, each with the version that it replaced.
	Writes() graph.Delta
	// PutNode and PutEdge write with no checks, and make up a missing id.
	PutNode(n graph.Node) string
	PutEdge(e graph.Edge) string
	DeleteNode(id string) int
	DeleteEdge(id string)
}

// Cause is the kind of writes that are to be settled.
type Cause int

// The causes differ in what a deletion means, and in whether a start is news.
const (
	// Edit takes what was deleted to have been wrong.
	Edit Cause = iota
	// Rearrangement is a merge, an undo, or a correction of the past or the future. It has itself
	// seen to what follows from its deletions, and its dates replace no undated item.
	Rearrangement
)

// Ledger applies the rule to the writes of one change.
type Ledger struct {
	c      Change
	index  *Index
	schema *schema.Schema
	rules  rules
	began  moment.Time
	// filed has the items as they were after the writes that have been seen. It is made when first needed.
	filed                *register
	nodesSeen, edgesSeen int
}

// NewLedger starts the ledger of a change to a graph that has the index and the
// schema. The first so many writes of nodes and edges are settled already.
func NewLedger(c Change, index *Index, base *schema.Schema, nodesSettled, edgesSettled int) *Ledger {
	return &Ledger{c: c, index: index, schema: base, rules: rulesOf(base), began: c.Now(), nodesSeen: nodesSettled, edgesSeen: edgesSettled}
}

// register returns the items as the writes that have been seen left them.
func (l *Ledger) register() *register {
	if l.filed != nil {
		return l.filed
	}
	l.filed = newRegister(l.index.under(l.rules), l.rules)
	writes := l.c.Writes()
	seen := l.rules.touched(graph.Delta{Nodes: writes.Nodes[:l.nodesSeen], Edges: writes.Edges[:l.edgesSeen]})
	if len(seen) > 0 {
		earlier := rewind(l.c, l.unseen())
		for _, ref := range seen {
			l.filed.refile(earlier, ref)
		}
	}
	return l.filed
}

func (l *Ledger) unseen() graph.Delta {
	writes := l.c.Writes()
	return graph.Delta{Nodes: writes.Nodes[l.nodesSeen:], Edges: writes.Edges[l.edgesSeen:]}
}

func (l *Ledger) markSeen() {
	writes := l.c.Writes()
	l.nodesSeen, l.edgesSeen = len(writes.Nodes), len(writes.Edges)
}

// followSchema takes up the change's schema. It returns the edges, oldest
// first, whose type has become single or has changed in symmetry.
func (l *Ledger) followSchema() []Ref {
	if l.schema == l.c.Schema() {
		return nil
	}
	before := l.rules
	l.schema, l.rules = l.c.Schema(), rulesOf(l.c.Schema())
	if maps.Equal(before, l.rules) {
		return nil
	}
	l.filed = nil
	var refs []Ref
	for _, e := range l.index.graph.SortedEdges() {
		symmetric, single := l.rules[e.Type]
		wasSymmetric, wasSingle := before[e.Type]
		if single && (!wasSingle || symmetric != wasSymmetric) {
			refs = append(refs, Ref{schema.Edge, e.ID})
		}
	}
	return refs
}

// Accept takes the new writes as they are, for an exact copy of another memory.
func (l *Ledger) Accept() {
	l.followSchema()
	l.markSeen()
	l.filed = nil
}

// Settle applies the rule to what has been written since it was last called.
func (l *Ledger) Settle(cause Cause) Outcome {
	newlyRuled := l.followSchema()
	s := &settling{c: l.c, cause: cause, began: l.began, claiming: map[Ref]bool{}}
	if cause == Edit {
		s.Resumed = reopenAfterDeletions(l.c, l.unseen())
	}
	if touched := l.rules.touched(l.unseen()); len(touched)+len(newlyRuled) > 0 {
		s.register = l.register()
		s.run(touched, newlyRuled)
	}
	l.markSeen()
	return s.Outcome
}
