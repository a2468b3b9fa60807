// Package duckdb keeps a memory in a DuckDB file. It also reads, copies and
// cleans such files while no process has them open, as backups are.
package duckdb

import (
	"cmp"
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// store is a datastore.Store in a DuckDB file.
type store struct {
	datastore.Coordinator
	tables.Reader
	path  string
	setup datastore.Setup

	attached  sync.RWMutex // locked for writing while the file is closed or swapped
	engine    *engine
	file      atomic.Pointer[disk.Pin] // nil while the store itself replaces the file
	handle    disk.Handle              // closed only after DuckDB has closed the file
	loaded    atomic.Bool              // every node and edge has been read, so the file is sound
	logLost   atomic.Bool              // the log is gone, and its changes are only in RAM
	idleTimer *time.Timer              // runs idle
	logTimer  *time.Timer              // runs watchLog
	closed    bool

	writing sync.Mutex
	log     os.FileInfo // the log as the last commit left it; nil if there was none
	writer  *session
	// inserter commits what only adds rows. It has the optimizer off, which on an
	// insert finds nothing to do and takes a sixth of the time.
	inserter *session
}

// openStores maps each open *store to the disk.Pin of its file. It is global
// because the system's locks on a file belong to the whole process.
var openStores sync.Map

// isOpenHere reports whether this process has the file open. It must not open
// it again: closing any descriptor of a file drops DuckDB's lock on it.
func isOpenHere(path string) bool {
	for _, own := range openStores.Range {
		if own.(disk.Pin).IsAt(path) {
			return true
		}
	}
	return false
}

// read runs work in a session of its own, beside the writer.
func (s *store) read(ctx context.Context, work func(context.Context, tables.DB) error) error {
	s.attached.RLock()
	defer s.attached.RUnlock()
	if s.writer == nil {
		return datastore.ErrClosed
	}
	return Explain(s.path, s.engine.with(ctx, liveCatalog, func(db *session) error { return work(ctx, db.DB) }))
}

// Load reads nodes and edges side by side.
func (s *store) Load(ctx context.Context) (*datastore.Contents, error) {
	ctx = context.WithoutCancel(ctx) // a load that fails marks the file as unsound
	var (
		contents datastore.Contents
		edgeErr  error
		edges    sync.WaitGroup
	)
	edges.Go(func() {
		edgeErr = s.read(ctx, func(ctx context.Context, db tables.DB) (err error) {
			contents.Edges, err = db.Edges(ctx, datastore.Format)
			return err
		})
	})
	err := s.read(ctx, func(ctx context.Context, db tables.DB) (err error) {
		contents.Nodes, err = db.Nodes(ctx, datastore.Format)
		if err != nil {
			return err
		}
		return db.Head(ctx, &contents)
	})
	edges.Wait()
	err = cmp.Or(err, edgeErr)
	s.loaded.Store(err == nil)
	s.idleTimer.Reset(0)
	return &contents, err
}

func (s *store) Changes(ctx context.Context, first, last int64, visit func(*datastore.Record) error) error {
	if last-first > bulkItems {
		defer s.bulk(ctx)()
	}
	return s.Reader.Changes(ctx, first, last, visit)
}

func (s *store) Backup(ctx context.Context, path string) error {
	defer s.bulk(ctx)()
	return s.read(ctx, func(ctx context.Context, _ tables.DB) error {
		return Explain(path, s.engine.copyTo(ctx, liveCatalog, path))
	})
}

func (s *store) Concurrent() datastore.Store { return s }

func (s *store) LostChanges() bool { return s.logLost.Load() }

func (s *store) InPlace() error {
	if file := s.file.Load(); file == nil || file.Holds() {
		return nil
	}
	return fault.New(fault.Unavailable, "%s was deleted, moved or replaced while in use, so nothing more is stored. Put it back, or restart the clients that use it", s.path)
}

func (s *store) Reopen(ctx context.Context) (datastore.Store, error) {
	_ = s.Close()     // whatever is wrong with the file, opening it will say
	s.file.Store(nil) // opening may finish a purge, which swaps the file
	return Open(ctx, s.path, s.setup)
}

func (s *store) Close() error {
	s.attached.Lock()
	defer s.attached.Unlock()
	defer openStores.Delete(s)
	s.idleTimer.Stop()
	s.logTimer.Stop()
	s.closed = true
	if s.writer != nil {
		if s.logIsAtRisk() {
			_ = s.checkpoint(context.Background()) // LostChanges tells of a failure
		}
		// A checkpoint would write to a file that may be damaged, or delete a log that is now another file's.
		if !s.loaded.Load() || s.InPlace() != nil {
			_ = s.writer.Exec(context.Background(), "PRAGMA disable_checkpoint_on_shutdown") // a failed engine makes none
		}
		s.disconnect()
	}
	defer s.handle.Close()
	return s.engine.close()
}
