package duckdb

import (
	"context"
	"time"

	"loregraph/datastore/internal/tables"
)

const (
	// idleAfter is the pause after bulk work, so that a series of such calls keeps DuckDB's cache.
	idleAfter = 3 * time.Second
	bulkItems = 1000
)

// bulk lets DuckDB use every core until done is called, and a little longer.
func (s *store) bulk(ctx context.Context) (done func()) {
	s.idleTimer.Stop()
	_ = s.read(ctx, func(ctx context.Context, db tables.DB) error { return db.Exec(ctx, "RESET threads") }) // the work itself will report a failure
	return func() { s.idleTimer.Reset(idleAfter) }
}

// idle tunes DuckDB for small commits. Handing their steps to other threads costs
// more than the steps, and its cache is only a second copy of the graph in RAM.
func (s *store) idle() {
	// A query that ran meanwhile would meet the low limit.
	if !s.attached.TryLock() {
		s.idleTimer.Reset(idleAfter / 20)
		return
	}
	defer s.attached.Unlock()
	if s.writer != nil {
		_ = s.writer.Exec(context.Background(), "SET memory_limit = '4MB'")            // refused while more is not yet checkpointed
		_ = s.writer.Exec(context.Background(), "RESET memory_limit; SET threads = 1") // fails only in an engine that has failed
	}
}
