package duckdb

import (
	"context"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// Commit writes the changes' rows and their journal rows in one transaction.
func (s *store) Commit(ctx context.Context, changes ...*datastore.Record) error {
	if slices.ContainsFunc(changes, func(c *datastore.Record) bool { return c.Len() > bulkItems }) {
		defer s.bulk(ctx)()
	}
	onlyInserts := !slices.ContainsFunc(changes, altersRows)
	return s.transact(ctx, onlyInserts, func(ctx context.Context, db *session) error { return db.Write(ctx, changes...) })
}

// altersRows reports whether storing the change means finding rows that are there.
func altersRows(c *datastore.Record) bool {
	return c.SchemaAfter != "" || len(c.Extras) > 0 || slices.ContainsFunc(c.Nodes, existed) || slices.ContainsFunc(c.Edges, existed)
}

func existed[T graph.Node | graph.Edge](p graph.Pair[T]) bool { return p.Before != nil }

func (s *store) SaveExtras(ctx context.Context, entries []datastore.Extra) error {
	return s.transact(ctx, false, func(ctx context.Context, db *session) error { return db.SaveExtras(ctx, entries) })
}

// transact runs work in a transaction, one at a time. DuckDB flushes its log to
// the disk before the transaction's COMMIT returns.
func (s *store) transact(ctx context.Context, onlyInserts bool, work func(context.Context, *session) error) error {
	s.attached.RLock()
	defer s.attached.RUnlock()
	db := s.writer
	if db == nil {
		return datastore.ErrClosed
	}
	if onlyInserts {
		db = s.inserter
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	ctx = context.WithoutCancel(ctx)
	err := s.InPlace() // or DuckDB would start a log at the old path, or add to another file's
	if err == nil {
		err = s.guardLog(ctx, func() error {
			return db.transact(ctx, func() error { return work(ctx, db) })
		})
	}
	if err != nil {
		// The change may be in the log, if what failed was the checkpoint after it.
		return datastore.UncertainError{Err: Explain(s.path, err)}
	}
	return nil
}
