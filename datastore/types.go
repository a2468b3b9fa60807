package datastore

import (
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Contents is the state of a memory after the change Seq.
type Contents struct {
	Nodes  []*graph.Node
	Edges  []*graph.Edge
	Schema string // empty in a file of mcp-memory-graphdb, which keeps it outside
	Seq    int64
	At     moment.Time
	// Began is the time of the journal's first entry.
	Began moment.Time
	// PurgePending says that purged rows are gone, but their bytes may not be.
	PurgePending bool
}

// Header says who made a change, and when.
type Header struct {
	Seq        int64 // 0 is the state that the journal began with
	At         moment.Time
	Client     string
	Connection string
	Op         string
	RequestID  string // set if the caller may ask again
	Reply      string // what a repeat of RequestID is told
	Undoes     int64
}

// Record is one entry of the journal.
type Record struct {
	Header
	graph.Delta
	SchemaBefore, SchemaAfter string // YAML; empty if the schema stayed

	// Purged counts, when reading, the items that a purge has erased.
	Purged int
	// Extras are committed with the change, and are not journalled.
	Extras []Extra
	// JournalOnly says that the tables hold the Delta already.
	JournalOnly bool
}

// Skimmed is a change that may have been read only in part.
type Skimmed struct {
	*Record
	// Counts tell of all its nodes and edges if Record lacks some, and are nil otherwise.
	Counts []ItemCount
}

// ItemCount says to how many items of one type a change did the same.
type ItemCount struct {
	Type                   string
	IsEdge, Added, Deleted bool
	Count                  int
}

// NodeAfter names a node as it stood after the change Seq.
type NodeAfter struct {
	ID  string
	Seq int64
}

// Filter picks changes. Zero fields pick all.
type Filter struct {
	ItemID     string   // touched this node or edge, or an edge of this node
	ExactItem  bool     // with ItemID: not merely an edge of the node
	ProjectID  string   // is ItemID, and also takes in the facts that were stored in that project
	Client     string   // in any letter case
	Clients    []string // any of these, exactly
	Connection string
	RequestID  string
	Op         string
	ExceptOp   string
	Since      moment.Time // inclusive
	Until      moment.Time // inclusive
	Below      int64       // Seq is less than this
	OnlyUndos  bool
	Limit      int
	Offset     int
}

// Extra is a piece of data outside the graph and the journal, such as a
// setting, a count of uses or a cached vector.
type Extra struct {
	Space, Key string
	NodeID     string // purging this node erases the entry
	Value      []byte
	// Merge, if set, is for an entry that other servers save too. A store that has
	// other writers calls it with the stored value, and saves its result in place of Value.
	Merge func(stored []byte) []byte
}

// Eraser says what a purge leaves of each thing that a memory holds.
//
// Node and Edge see every version of an item, in the tables and on both sides
// of each change. They return their argument to keep it, a copy to replace it,
// or nil to erase it. Equal versions must get equal answers, or the journal
// would no longer lead to the tables.
type Eraser interface {
	Node(*graph.Node) *graph.Node
	Edge(*graph.Edge) *graph.Edge
	// YAML returns what is left of a schema.
	YAML(text string) string
	// Text returns what is left of other text, such as a client's name.
	Text(text string) string
	// Keeps reports whether an entry stays.
	Keeps(Extra) bool
	// Marks returns entries of MarkSpace, which are stored together with the purge.
	Marks() []Extra
}

// MarkSpace has the entries by which purged things are known, should they come
// again. No later purge erases them, and a restore carries them over.
const MarkSpace = "purged"

// Holdings is what a memory or a backup holds, from which a purge is planned.
type Holdings struct {
	Nodes  []*graph.Node
	Edges  []*graph.Edge
	Schema string
	// Journal reads every change, in order. It may be called more than once.
	Journal func(visit func(*Record) error) error
}
