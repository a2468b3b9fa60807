package duckdb

import (
	"context"
	"os"
	"time"

	"loregraph/internal/disk"
)

// DuckDB keeps writing to its log after someone has deleted, replaced or
// truncated that file, and a crash would then lose every change in it. So the
// store looks at the log around each commit, and at intervals. If the log is not
// as the last commit left it, a checkpoint writes the changes from RAM to the database.
// The same happens if the database is renamed, and so leaves its log behind.

const watchLogEvery = 250 * time.Millisecond

// statLog returns nil if there is no log.
func (s *store) statLog() os.FileInfo { return disk.Stat(s.path + logSuffix) }

// logIsIntact reports whether the log is as it was last seen. The caller holds s.writing.
func (s *store) logIsIntact() bool { return disk.Unchanged(s.statLog(), s.log) }

// logIsAtRisk reports whether the next start might miss changes that are in the log. The caller holds s.writing.
func (s *store) logIsAtRisk() bool {
	return s.loaded.Load() && (!s.logIsIntact() || (s.log != nil && s.InPlace() != nil))
}

// mayCheckpoint reports whether a checkpoint is safe. DuckDB writes it to the
// file that it has open, but then deletes whatever log is at the old path.
//
// A deleted file gets none, since its log may complete a copy of it. A file
// that moved with its folder needs none, since its log moved too.
func (s *store) mayCheckpoint() bool {
	return s.InPlace() == nil || (s.handle.LeftItsPlace() && (s.statLog() == nil || s.logIsIntact()))
}

// guardLog runs commit, and returns only once a crash can't lose what it wrote.
// The caller holds s.writing.
func (s *store) guardLog(ctx context.Context, commit func() error) error {
	intact := s.logIsIntact()
	if !intact {
		if err := s.checkpoint(ctx); err != nil {
			return err
		}
	}
	before := s.log
	if err := commit(); err != nil {
		s.log = s.statLog()
		return err
	}
	after := s.statLog()
	grew := after != nil && (before == nil || (os.SameFile(before, after) && after.Size() >= before.Size()))
	if !intact || !grew {
		// If DuckDB itself removed the log with a checkpoint, this one has nothing to do.
		return s.checkpoint(ctx)
	}
	s.log = after
	return nil
}

// checkpoint writes the changes from RAM to the database, which then needs no log.
// The caller holds s.writing.
func (s *store) checkpoint(ctx context.Context) error {
	if !s.mayCheckpoint() {
		return nil
	}
	err := s.writer.Exec(ctx, "FORCE CHECKPOINT")
	s.logLost.Store(err != nil)
	if err != nil {
		return err
	}
	if s.log != nil {
		s.handle.RemoveFromFolder(s.log) // DuckDB misses it in a folder that was renamed
	}
	s.log = nil
	if s.InPlace() != nil {
		return nil
	}
	// An old log that was put back holds nothing new, and DuckDB would add to it.
	return RemoveLogs(s.path)
}

// watchLog saves the changes of a lost log even if no further write comes.
func (s *store) watchLog() {
	s.attached.RLock()
	defer s.attached.RUnlock()
	if s.closed {
		return
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.writer != nil && s.logIsAtRisk() {
		_ = s.checkpoint(context.Background()) // the next write reports a failure
	}
	s.logTimer.Reset(watchLogEvery)
}
