package briefing

import (
	"cmp"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// role is what a node can be in a briefing.
type role uint8

const (
	noRole role = iota
	roleThing
	rolePlainFact
	roleDrawnFact // from a line of a note
	roleKeyedFact // the present value of something
	roleDecision  // by its kind or a label
	rolePreference
	roleTask
	roleEvent
	roleHandoff
	roleChat
	roleMessage
	roleNote // one that sums itself up, as those of Claude Code do
)

func (r role) isFact() bool { return rolePlainFact <= r && r <= roleHandoff }

// entry is what a briefing needs to know of a node to rank it.
type entry struct {
	role     role
	pinned   bool
	hasDue   bool
	lifetime graph.Validity
	// at is when a task is due, or an event starts, or else when the node was stated. over is when an event ends.
	at, over moment.Time
}

// catalog has an entry for each handle. It spares a briefing the reading of every node's properties.
type catalog struct{ entries []entry }

var catalogs = memory.Derive(func(g *graph.Graph) *catalog {
	c := &catalog{make([]entry, g.Handles())}
	for h, n := range g.Nodes() {
		c.entries[h] = entryOf(n)
	}
	return c
})

// Follow implements memory.Follower.
func (c *catalog) Follow(g *graph.Graph, d graph.Delta) {
	c.entries = append(c.entries, make([]entry, g.Handles()-len(c.entries))...)
	for _, p := range d.Nodes {
		h, _ := g.Handle(p.Latest().ID)
		c.entries[h] = entryOf(p.After)
	}
}

func entryOf(n *graph.Node) entry {
	if n == nil || n.ID == graph.BootstrapID {
		return entry{}
	}
	e := entry{role: roleOf(n), pinned: n.HasLabel(graph.Pinned), lifetime: n.Lifetime(), at: dateOf(n)}
	switch {
	case n.HasLabel(graph.Archived):
		e.role = noRole
	case e.role == roleEvent:
		e.over = cmp.Or(n.ValidTo, e.at)
	case e.role == roleTask:
		due := n.Due()
		e.hasDue, e.at = due != 0, cmp.Or(due, e.at)
	}
	return e
}

func roleOf(n *graph.Node) role {
	switch n.Type {
	case graph.Fact:
		return roleOfFact(n)
	case graph.Chat:
		return roleChat
	case graph.Message:
		return roleMessage
	case graph.Document:
		if n.Text("description") != "" {
			return roleNote
		}
	case schema.OwnPerson, schema.OwnProject:
		return roleThing
	}
	if graph.IsSystem(n.Type) {
		return noRole
	}
	return roleThing
}

func roleOfFact(n *graph.Node) role {
	switch key, kind := succession.Key(n), n.Kind(); {
	case key == graph.HandoffKey:
		return roleHandoff
	case kind == graph.Task:
		return roleTask
	case kind == graph.Event:
		return roleEvent
	case kind == graph.Preference:
		return rolePreference
	case kind == decisionName || n.HasLabel(decisionName):
		return roleDecision
	case key != "":
		return roleKeyedFact
	case n.Text(graph.FromNoteKey) != "":
		return roleDrawnFact
	}
	return rolePlainFact
}
