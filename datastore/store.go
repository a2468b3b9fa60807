// Package datastore is the interface to the database that keeps a memory. The
// packages duckdb and postgres implement it, and hold all of Loregraph's SQL.
package datastore

import (
	"context"
	"errors"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Format is the version of the tables that this release writes.
const Format = 2

// Store is the record of one memory. One goroutine at a time may use it: the
// memory's writer. All others use the Store that Concurrent returns.
type Store interface {
	Coordinator

	// Load reads the present state.
	Load(ctx context.Context) (*Contents, error)
	// Commit stores consecutive changes with their journal rows, all or none.
	// Once it has returned nil, a crash can't lose them.
	Commit(ctx context.Context, changes ...*Record) error
	// Headers finds changes in the journal, newest first.
	Headers(ctx context.Context, filter Filter) ([]Header, error)
	// Changes reads the journal from first to last, both included, in order.
	Changes(ctx context.Context, first, last int64, visit func(*Record) error) error
	// Authors tells which client added each node, from the change first to last, in order. It leaves out messages.
	Authors(ctx context.Context, first, last int64, visit func(nodeID, client string)) error
	// CountByClient counts the changes that pass a filter, whatever its Limit and Offset.
	CountByClient(ctx context.Context, filter Filter) (map[string]int, error)
	// Skim reads one change, and returns nil if there is none. Of a large one it reads only the first items, and counts all.
	Skim(ctx context.Context, seq int64) (*Skimmed, error)
	// PartOfChange reads what a change did to one item and its first edges. It returns nil if it touched none of them.
	PartOfChange(ctx context.Context, seq int64, itemID string) (*Record, error)
	// FormerNodes returns each node as the first later change to it found it, which is
	// nil if that change added it. A node that no later change has touched is left out.
	FormerNodes(ctx context.Context, wanted []NodeAfter) (map[NodeAfter]*graph.Node, error)
	// Extras reads the entries of one space.
	Extras(ctx context.Context, space string, visit func(Extra)) error
	// SaveExtras stores entries, and deletes those with no value.
	SaveExtras(ctx context.Context, entries []Extra) error
	// Purge applies an eraser to every table, and journals that it did.
	Purge(ctx context.Context, eraser Eraser, header Header) error
	// Backup writes a DuckDB file that holds everything committed before the call.
	Backup(ctx context.Context, path string) error

	// Concurrent returns a Store that any number of goroutines may use while the
	// writer works. They must not call Commit, Purge or Lock on it.
	Concurrent() Store
	// InPlace fails if the open file has been deleted, moved or replaced, since
	// whatever is written to it then is lost. Any goroutine may call it.
	InPlace() error
	// Reopen returns a Store that sees just what is stored, with nothing left
	// over from a failed write. If that is a new Store, this one is closed.
	Reopen(ctx context.Context) (Store, error)
	// LostChanges reports whether acknowledged changes may be missing after
	// Reopen. That takes a deleted log and a full disk together.
	LostChanges() bool
	// Close ends the use of the store. Later calls fail with ErrClosed.
	Close() error
}

// Coordinator keeps the processes that write to one memory in step. Lock,
// Unlock and Since are for the writer; any goroutine may call the rest.
type Coordinator interface {
	// Lock waits for other processes' writes, and holds them off until Unlock or
	// the end of the next Commit, Purge or SaveExtras.
	Lock(ctx context.Context) error
	// Unlock lets other processes write. It does nothing if no lock is held.
	Unlock()
	// Since reads the changes that other processes have made after the change seq.
	// It reports false if the journal has no change seq with the time at, as
	// after the database was restored from a backup.
	Since(ctx context.Context, seq int64, at moment.Time, visit func(*Record) error) (follows bool, err error)
	// Watch calls notify with the number of each new change, and about once a
	// second with 0, until ctx ends.
	Watch(ctx context.Context, notify func(seq int64))
	// Unreachable returns why Watch has lost its connection, or nil. Meanwhile
	// every call fails at once.
	Unreachable() error
	// RunForLeader makes this process a candidate for leader.
	RunForLeader()
	// Leads reports whether this is the one process that does background work.
	Leads() bool
	// Skew returns how far the database's clock is ahead of this machine's.
	Skew() time.Duration
}

// Alone is the Coordinator of a store that no other process can write to.
var Alone Coordinator = alone{}

type alone struct{}

func (alone) Lock(context.Context) error         { return nil }
func (alone) Unlock()                            {}
func (alone) Watch(context.Context, func(int64)) {}
func (alone) Unreachable() error                 { return nil }
func (alone) RunForLeader()                      {}
func (alone) Leads() bool                        { return true }
func (alone) Skew() time.Duration                { return 0 }

func (alone) Since(context.Context, int64, moment.Time, func(*Record) error) (bool, error) {
	return true, nil
}

// Setup supplies what a memory lacks when Loregraph first opens it.
type Setup struct {
	// Start returns the journal's first entry, with the schema. adopted says
	// that the file is one of mcp-memory-graphdb.
	Start func(adopted bool) *Record
	// UpgradeBackup copies the file, which nothing has written to yet, before its
	// format changes. It is nil for a file that is itself a copy.
	UpgradeBackup func() error
}

// ErrClosed is the answer of a Store after Close.
var ErrClosed = fault.New(fault.Unavailable, "the memory's file is closed. Try again")

// ErrBytesRemain is wrapped by the error of a purge that is stored, but whose
// erased rows may still be in the database's files.
var ErrBytesRemain = errors.New("the rows are erased")

// UncertainError is a failed write that may be stored all the same. The Store
// must be reopened, both to find that out and to write again.
type UncertainError struct{ Err error }

func (e UncertainError) Error() string { return e.Err.Error() }
func (e UncertainError) Unwrap() error { return e.Err }

// IsUncertain reports whether err is an UncertainError, or wraps one.
func IsUncertain(err error) bool { return errors.As(err, new(UncertainError)) }
