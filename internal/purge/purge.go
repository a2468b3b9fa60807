// Package purge works out what must go when a node, an edge or a piece of text
// is erased for good. It reads the records of a memory or of a backup, and
// returns an eraser, which package datastore applies to every stored version.
package purge

import (
	"regexp"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Planner plans one purge: for the memory first, and then for each of its
// backups, since a backup may know a node only by a former id.
type Planner interface {
	memory.Planner
	// Summary tells of the first plan.
	Summary() Summary
	// Marks keep out the chats and messages that the plans so far have found.
	Marks() []datastore.Extra
}

// Summary is what a purge does to a memory.
type Summary struct {
	Found bool
	Nodes []string // the ids under which the erased node and its passages were stored
	Edges int
	// Changed are the nodes that stay, but lose something.
	Changed []string
	// Facts stay, and may repeat what is erased: they were about it, or drawn from it.
	Facts []string

	// WholeChat says that the erased node is a chat.
	WholeChat bool
	// Messages counts those that are erased or changed. Nodes and Changed leave them out.
	Messages int
	// InChats are the chats that stay, and have those messages.
	InChats []string
	// LostTitle says that the title of an erased message's chat goes with it.
	LostTitle bool
	// Repeats counts the other messages of that chat with the same role and text, which stay.
	Repeats int
}

// instance is one node from its creation on. Its id alone would not do, since
// another node may take the id of one that was deleted or renamed.
type instance struct {
	id      string
	created moment.Time
}

func instanceOf(n *graph.Node) instance { return instance{n.ID, n.CreatedAt} }

// importSuffix is what an import adds to an id that is taken, as in "ana~2".
var importSuffix = regexp.MustCompile(`(~\d+)+$`)

// originOf returns the instance of the item that a version is a copy of, or else its own.
// An import makes copies, and so does an interruption of a fact or a single edge.
func originOf(id string, created moment.Time, properties rawjson.Object) instance {
	id = succession.WholeID(id, properties)
	if strings.Contains(id, "~") {
		id = importSuffix.ReplaceAllString(id, "")
	}
	return instance{id, created}
}

func originOfEdge(e *graph.Edge) instance { return originOf(e.ID, e.CreatedAt, e.Properties) }

// replay visits the journal, and then the present rows as if one last change
// had added them. They may be in no journal, if another program wrote them.
func replay(records datastore.Holdings, visit func(*datastore.Record)) error {
	err := records.Journal(func(c *datastore.Record) error {
		visit(c)
		return nil
	})
	if err != nil {
		return err
	}
	present := &datastore.Record{}
	for _, n := range records.Nodes {
		present.Nodes = append(present.Nodes, graph.Pair[graph.Node]{After: n})
	}
	for _, e := range records.Edges {
		present.Edges = append(present.Edges, graph.Pair[graph.Edge]{After: e})
	}
	visit(present)
	return nil
}

// versions returns the versions that a pair has.
func versions[T graph.Node | graph.Edge](p graph.Pair[T]) []*T {
	if p.Before == nil || p.After == nil {
		return []*T{p.Latest()}
	}
	return []*T{p.Before, p.After}
}

// isVectorOf reports whether an entry is the vector of one of the nodes. A
// vector reveals much of the text that it was made from.
func isVectorOf(entry datastore.Extra, ids map[string]bool) bool {
	return entry.Space == meaning.VectorSpace && ids[entry.NodeID]
}
