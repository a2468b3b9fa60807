package datastore

import (
	"errors"

	"loregraph/internal/graph"
)

// ErrBytesRemain is wrapped by the error of a purge that is stored, but whose
// erased rows may still be in the database's files.
var ErrBytesRemain = errors.New("the rows are erased")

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
}

// Records is what a memory or a backup holds, from which a purge is planned.
type Records struct {
	Nodes  []*graph.Node
	Edges  []*graph.Edge
	Schema string
	// Journal reads every change, in order. It may be called more than once.
	Journal func(visit func(*Change) error) error
}
