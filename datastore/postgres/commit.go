package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/fault"
)

// begin starts a transaction that holds a lock. PostgreSQL grants it in the order asked.
func (s *store) begin(ctx context.Context, lock string) (*pgxpool.Conn, error) {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	// With any other isolation, the transaction would not see what was written while it waited.
	start := "BEGIN ISOLATION LEVEL READ COMMITTED;" + s.settings() + commitDurably
	if _, err := conn.Exec(ctx, start+s.lockStatement(lock)); err != nil {
		release(conn)
		return nil, err
	}
	return conn, nil
}

func (s *store) lockStatement(lock string) string {
	return fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", s.lockKey(lock))
}

// release rolls back what is unfinished. The pool drops a connection on which that fails.
func release(conn *pgxpool.Conn) {
	if conn.Conn().PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	conn.Release()
}

// transact commits what work does under a lock, or none of it. After Lock, it
// goes on with that transaction, and ends it.
func (s *store) transact(ctx context.Context, lock string, work func(context.Context, *session) error) error {
	return s.attempt(ctx, func(ctx context.Context) (err error) {
		conn := s.locked
		if conn != nil {
			s.locked = nil
		} else {
			conn, err = s.begin(ctx, lock)
		}
		if err != nil {
			return err
		}
		defer release(conn)
		db := newSession(conn.Conn())
		if lock != writeLock { // Lock has taken only that one
			db.batch.Queue(s.lockStatement(lock))
		}
		if err := work(ctx, db); err != nil {
			return err
		}
		db.batch.Queue("COMMIT")
		return db.flush(ctx)
	})
}

func (s *store) Lock(ctx context.Context) error {
	return s.attempt(ctx, func(ctx context.Context) (err error) {
		if s.locked == nil {
			s.locked, err = s.begin(ctx, writeLock)
		}
		return err
	})
}

func (s *store) Unlock() {
	if s.locked != nil {
		release(s.locked)
		s.locked = nil
	}
}

func (s *store) Commit(ctx context.Context, changes ...*datastore.Record) error {
	return s.commit(ctx, changes, nil)
}

// commit adds changes to the journal, if that still ends just before them.
// An eraser, if there is one, is applied first.
func (s *store) commit(ctx context.Context, changes []*datastore.Record, eraser datastore.Eraser) error {
	ctx = context.WithoutCancel(ctx)
	last := changes[len(changes)-1]
	if last.RequestID == "" {
		last.RequestID = rand.Text() // findOutcome looks for it
	}
	var commitSent bool
	err := s.transact(ctx, writeLock, func(ctx context.Context, db *session) error {
		latest, err := db.QueryRow(ctx, `SELECT max(change) FROM journal`)
		if err != nil {
			return err
		}
		if latest.Int(0) != changes[0].Seq-1 {
			return fault.New(fault.Conflict, "another server wrote first. Try again")
		}
		if eraser != nil || slices.ContainsFunc(changes, func(c *datastore.Record) bool { return len(c.Extras) > 0 }) {
			db.batch.Queue(s.lockStatement(extrasLock))
		}
		if eraser != nil {
			if err := db.Erase(ctx, datastore.Format, eraser); err != nil {
				return err
			}
		}
		if err := db.Write(ctx, changes...); err != nil {
			return err
		}
		s.announce(db, last.Seq)
		commitSent = true
		return nil
	})
	switch {
	case err == nil:
		return nil
	case commitSent:
		return s.findOutcome(ctx, last.Header, err)
	}
	return fmt.Errorf("the change was not stored: %w", err)
}

// announce tells the other servers of a change, once the transaction commits.
func (s *store) announce(db *session, seq int64) {
	db.batch.Queue(`SELECT pg_notify($1, $2)`, s.schema, strconv.FormatInt(seq, 10))
}

// findOutcome looks in the journal for a change whose COMMIT got no clear answer.
// Once it has the write lock, that transaction has ended one way or the other.
func (s *store) findOutcome(ctx context.Context, h datastore.Header, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*answerTimeout)
	defer cancel()
	found, err := backoff.Retry(ctx, func() (found tables.Row, err error) {
		err = s.transact(ctx, writeLock, func(ctx context.Context, db *session) error {
			found, err = db.QueryRow(ctx, `SELECT 1 FROM journal WHERE change = $1 AND item = 0 AND request_id = $2`, h.Seq, h.RequestID)
			return err
		})
		return found, err
	}, every(50*time.Millisecond))
	switch {
	case err != nil:
		return fmt.Errorf("the change may or may not have been stored; history will tell once the database is back: %w", failure)
	case found == nil:
		return fmt.Errorf("the change was not stored: %w", failure)
	}
	return nil
}

func every(pause time.Duration) backoff.RetryOption {
	return backoff.WithBackOff(backoff.NewConstantBackOff(pause))
}
