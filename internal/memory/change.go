package memory

import (
	"fmt"
	"time"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Change is a change in the making. Its reads see its own writes, and nobody
// else sees them until it commits.
type Change struct {
	base   *State
	clock  *moment.Clock
	schema *schema.Schema
	who    caller.Caller
	ahead  int64 // the changes between base and this one, when they share a commit

	nodes   overlay[graph.Node]
	edges   overlay[graph.Edge]
	out, in map[string][]string // ids of the edges written here, by end
	indexed map[*Index]*pendingKeys
	ledger  *succession.Ledger // follows what is written here; nil until it is needed

	warnings    []string
	warned      map[string]bool
	extras      []Extra
	reply       string
	undoes      int64 // the change that this one reverses
	needsBackup bool  // the new schema rewrites rows
	discarded   bool
}

// newChange starts a change that sees the earlier ones as if they were stored.
func (m *Memory) newChange(earlier []*datastore.Record) *Change {
	c := m.replay(earlier)
	c.nodes.inherit()
	c.edges.inherit()
	return c
}

// replay returns a change that does to the state what the records do together.
func (m *Memory) replay(records []*datastore.Record) *Change {
	c := &Change{
		base: m.state, clock: &m.clock, schema: m.state.Schema, ahead: int64(len(records)),
		out: map[string][]string{}, in: map[string][]string{}, indexed: map[*Index]*pendingKeys{}, warned: map[string]bool{},
	}
	for _, record := range records {
		for _, p := range record.Nodes {
			c.putNode(p.Latest().ID, p.After)
		}
		for _, p := range record.Edges {
			c.putEdge(p.Latest().ID, p.After)
		}
	}
	return c
}

// Base returns the state before the change.
func (c *Change) Base() *State { return c.base }

// Ahead returns, by id, the nodes that Base lacks or has out of date, as the
// earlier writes of a group commit left them. A deleted one is nil.
func (c *Change) Ahead() map[string]*graph.Node {
	if c.ahead == 0 {
		return nil
	}
	nodes := map[string]*graph.Node{}
	for id, i := range c.nodes.place {
		if n := c.nodes.pairs[i].Before; n != c.base.Graph.Node(id) {
			nodes[id] = n
		}
	}
	return nodes
}

// Schema returns the schema in force within the change.
func (c *Change) Schema() *schema.Schema { return c.schema }

// Now returns the time for an item written now. Each call gives a later one.
func (c *Change) Now() moment.Time { return c.clock.Tick() }

// Zone returns the zone in which the dates of the change were given.
func (c *Change) Zone() *time.Location { return c.who.Zone() }

// Warn tells the caller something, once however often it is said.
func (c *Change) Warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !c.warned[text] {
		c.warned[text] = true
		c.warnings = append(c.warnings, text)
	}
}

// Warnings returns what Warn was told.
func (c *Change) Warnings() []string { return c.warnings }

// Delta returns the net effect of the change so far.
func (c *Change) Delta() graph.Delta { return graph.Delta{Nodes: c.nodes.net(), Edges: c.edges.net()} }

// Seq returns the number that the change will have in the journal, or 0 if it
// will store nothing.
func (c *Change) Seq() int64 {
	if c.discarded || (c.schema == c.base.Schema && !c.nodes.changed() && !c.edges.changed()) {
		return 0
	}
	return c.base.Seq + c.ahead + 1
}

// Discard makes the change a dry run.
func (c *Change) Discard() { c.discarded = true }

// Discarded reports whether the change is only a trial.
func (c *Change) Discarded() bool { return c.discarded }

// SetReply gives the answer for a caller that repeats this request.
func (c *Change) SetReply(reply string) { c.reply = reply }

// SaveExtra stores an entry together with the change.
func (c *Change) SaveExtra(e Extra) { c.extras = append(c.extras, e) }
