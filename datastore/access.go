package datastore

import (
	"context"
	"sync"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// ErrClosed is the answer of a Store after Close.
var ErrClosed = fault.New(fault.Unavailable, "the memory's file is closed. Try again")

// MovedError refuses a write to a file that is no longer at its path.
func MovedError(path string) error {
	return fault.New(fault.Unavailable, "%s was deleted, moved or replaced while in use, so nothing more is stored. Put it back, or restart the clients that use it", path)
}

// openStores maps each open *fileStore to the disk.Pin of its file.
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

// reading runs work in a session of its own, beside the writer.
func (s *fileStore) reading(ctx context.Context, work func(*session) error) error {
	s.attached.RLock()
	defer s.attached.RUnlock()
	if s.writer == nil {
		return ErrClosed
	}
	return Explain(s.path, s.engine.with(ctx, liveCatalog, work))
}

// transact runs work in a transaction. One runs at a time.
func (s *fileStore) transact(ctx context.Context, onlyAdds bool, work func(context.Context, *session) error) error {
	s.attached.RLock()
	defer s.attached.RUnlock()
	db := s.writer
	if db == nil {
		return ErrClosed
	}
	if onlyAdds {
		db = s.adder
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.file.Holds() { // DuckDB would start a log at the old path, or add to another file's
		return MovedError(s.path)
	}
	ctx = context.WithoutCancel(ctx)
	commit := func() error { return db.transact(ctx, func() error { return work(ctx, db) }) }
	return Explain(s.path, s.logged(ctx, commit))
}

func (s *fileStore) Close() error {
	s.attached.Lock()
	defer s.attached.Unlock()
	defer openStores.Delete(s)
	s.resting.Stop()
	s.watching.Stop()
	s.closed = true
	if s.writer != nil {
		if s.logIsAtRisk() {
			_ = s.saveFromRAM(context.Background()) // LostLog tells of a failure
		}
		// A checkpoint would write to a file that may be damaged, or delete a log that is now another file's.
		if !s.loaded.Load() || !s.file.Holds() {
			_ = s.writer.exec(context.Background(), "PRAGMA disable_checkpoint_on_shutdown") // a failed engine makes none
		}
		s.disconnect()
	}
	defer s.handle.Close()
	return s.engine.close()
}
