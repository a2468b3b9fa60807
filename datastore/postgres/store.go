// Package postgres keeps each memory in a schema of a PostgreSQL database,
// where several servers may write to it.
package postgres

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/moment"
)

// store is a datastore.Store in one schema of a PostgreSQL database.
type store struct {
	*client
	tables.Reader
	// locked is the connection that holds the write lock, or nil. The writer's reads
	// use it too, because writers that wait may hold all others that a pooler has.
	locked *pgxpool.Conn
}

// client is what a store has in common with those that Concurrent returns.
type client struct {
	database Database
	schema   string
	pool     *pgxpool.Pool

	online    atomic.Pointer[online]
	candidate atomic.Bool // this process wants to lead
	leads     atomic.Bool
	direct    atomic.Bool // there is no pooler in front of the database
	skew      atomic.Int64
}

func newStore(c *client) *store {
	s := &store{client: c}
	s.Reader = s.read
	return s
}

func (s *store) Concurrent() datastore.Store { return newStore(s.client) }

// A failed transaction leaves nothing behind, and there is no file to lose.

func (s *store) Reopen(context.Context) (datastore.Store, error) { return s, nil }
func (s *store) InPlace() error                                  { return nil }
func (s *store) LostChanges() bool                               { return false }

// attempt runs work, and cuts it short if the database becomes unreachable.
func (s *store) attempt(ctx context.Context, work func(context.Context) error) error {
	online := s.online.Load()
	if err := context.Cause(online); err != nil {
		return err
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(online, cancel)()
	switch err := work(bounded); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case online.Err() != nil:
		return context.Cause(online)
	default:
		return s.database.explain(err)
	}
}

// read runs work in a transaction in which every query sees the same moment.
func (s *store) read(ctx context.Context, work func(context.Context, tables.DB) error) error {
	return s.attempt(ctx, func(ctx context.Context) error {
		if locked := s.locked; locked != nil {
			s.locked = nil // a read within this one needs a connection of its own
			defer func() { s.locked = locked }()
			return work(ctx, newSession(locked.Conn()).DB)
		}
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer release(conn)
		if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"+s.settings()); err != nil {
			return err
		}
		return work(ctx, newSession(conn.Conn()).DB)
	})
}

func (s *store) Load(ctx context.Context) (*datastore.Contents, error) {
	var contents datastore.Contents
	err := s.read(ctx, func(ctx context.Context, db tables.DB) error { return db.Contents(ctx, datastore.Format, &contents) })
	contents.PurgePending = false // only a file has that step
	return &contents, err
}

func (s *store) Since(ctx context.Context, seq int64, at moment.Time, visit func(*datastore.Record) error) (follows bool, err error) {
	err = s.read(ctx, func(ctx context.Context, db tables.DB) error {
		follows, err = db.Since(ctx, seq, at, visit)
		return err
	})
	return follows, err
}

func (s *store) Close() error {
	s.Unlock()
	s.online.Load().end(datastore.ErrClosed)
	s.pool.Close()
	return nil
}
