package memory

import (
	"fmt"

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
	ahead  int64 // the changes between base and this one, when they share a commit

	nodes   overlay[graph.Node]
	edges   overlay[graph.Edge]
	out, in map[string][]string // ids of the edges written here, by end
	written []*graph.Node
	indexed map[*Index]*pendingKeys
	ledger  *succession.Ledger // follows what is written here; nil until it is needed

	warnings    []string
	warned      map[string]bool
	extras      []Extra
	reply       string
	undoes      int64
	needsBackup bool
	discarded   bool
}

// Base returns the state before the change.
func (c *Change) Base() *State { return c.base }

// Schema returns the schema in force within the change.
func (c *Change) Schema() *schema.Schema { return c.schema }

// Now returns the time for an item written now. Each call gives a later one.
func (c *Change) Now() moment.Time { return c.clock.Tick() }

// Warn tells the caller something, once however often it is said.
func (c *Change) Warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if c.warned == nil {
		c.warned = map[string]bool{}
	}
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

// SetReply gives the answer for a caller that repeats this request.
func (c *Change) SetReply(reply string) { c.reply = reply }

// SaveExtra stores an entry together with the change.
func (c *Change) SaveExtra(e Extra) { c.extras = append(c.extras, e) }
