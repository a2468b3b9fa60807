package datastore

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"loregraph/internal/fault"
)

var errBehind = fault.New(fault.Conflict, "another server wrote first. Try again")

// begin starts a transaction that holds a lock. PostgreSQL grants it in the order asked.
func (s *pgStore) begin(ctx context.Context, lock string) (*pgxpool.Conn, error) {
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

func (s *pgStore) lockStatement(lock string) string {
	return fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", s.lockKey(lock))
}

// beginOrGoOn is begin, but a turn that is under way becomes the transaction.
func (s *pgStore) beginOrGoOn(ctx context.Context, lock string) (*pgxpool.Conn, error) {
	conn := s.turn
	if conn == nil {
		return s.begin(ctx, lock)
	}
	s.turn = nil
	if _, err := conn.Exec(ctx, s.lockStatement(lock)); err != nil {
		release(conn)
		return nil, err
	}
	return conn, nil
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

// transact commits what work does under a lock, or none of it.
func (s *pgStore) transact(ctx context.Context, lock string, work func(context.Context, *pgSession) error) error {
	return s.attempt(ctx, func(ctx context.Context) error {
		conn, err := s.beginOrGoOn(ctx, lock)
		if err != nil {
			return err
		}
		defer release(conn)
		db := &pgSession{conn: conn.Conn()}
		if err := work(ctx, db); err != nil {
			return err
		}
		db.batch.Queue("COMMIT")
		return db.flush(ctx)
	})
}

func (s *pgStore) TakeTurn(ctx context.Context) error {
	return s.attempt(ctx, func(ctx context.Context) (err error) {
		if s.turn == nil {
			s.turn, err = s.begin(ctx, writeLock)
		}
		return err
	})
}

func (s *pgStore) EndTurn() {
	if s.turn != nil {
		release(s.turn)
		s.turn = nil
	}
}

func (s *pgStore) Commit(ctx context.Context, changes ...*Change) error {
	return s.extend(ctx, changes, nil)
}

// extend adds changes to the journal, if that still ends just before them.
// first, if set, makes edits that go ahead of theirs.
func (s *pgStore) extend(ctx context.Context, changes []*Change, first func(context.Context, tables) error) error {
	ctx = context.WithoutCancel(ctx)
	last := changes[len(changes)-1]
	if last.RequestID == "" {
		last.RequestID = rand.Text()
	}
	sent := false
	err := s.TakeTurn(ctx)
	if err == nil {
		err = s.attempt(ctx, func(ctx context.Context) error {
			db := &pgSession{conn: s.turn.Conn()}
			if err := s.stage(ctx, db, changes, first); err != nil {
				return err
			}
			sent = true
			db.batch.Queue("COMMIT")
			return db.flush(ctx)
		})
	}
	switch s.EndTurn(); {
	case err == nil:
		return nil
	case sent:
		return s.settle(ctx, last.Header, err)
	}
	return fmt.Errorf("the change was not stored: %w", err)
}

func (s *pgStore) stage(ctx context.Context, db *pgSession, changes []*Change, first func(context.Context, tables) error) error {
	err := db.query(ctx, `SELECT max(change) FROM journal`, nil, func(r row) error {
		if r.integer(0) != changes[0].Seq-1 {
			return errBehind
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, c := range changes {
		if len(c.Extras) > 0 || c.Purged > 0 {
			db.batch.Queue(`SELECT pg_advisory_xact_lock($1)`, s.lockKey(extrasLock))
		}
	}
	if first != nil {
		if err := first(ctx, tables{db}); err != nil {
			return err
		}
	}
	if err := (tables{db}).write(ctx, changes...); err != nil {
		return err
	}
	return s.announce(ctx, db, changes[len(changes)-1].Seq)
}

// announce tells the other servers of a change, once the transaction commits.
func (s *pgStore) announce(ctx context.Context, db *pgSession, seq int64) error {
	return db.exec(ctx, `SELECT pg_notify($1, $2)`, s.schema, strconv.FormatInt(seq, 10))
}

// settle finds out what became of a commit that got no clear answer. Once it
// has the write lock, that transaction has ended one way or the other.
func (s *pgStore) settle(ctx context.Context, h Header, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		outcome := fmt.Errorf("the change was not stored: %w", failure)
		err := s.transact(ctx, writeLock, func(ctx context.Context, db *pgSession) error {
			return db.query(ctx, `SELECT 1 FROM journal WHERE change = $1 AND item = 0 AND request_id = $2`, row{h.Seq, h.RequestID}, func(row) error {
				outcome = nil
				return nil
			})
		})
		if err == nil {
			return outcome
		}
	}
	return fmt.Errorf("the change may or may not have been stored; history will tell once the database is back: %w", failure)
}

func (s *pgStore) SaveExtras(ctx context.Context, entries []Extra) error {
	var nodeIDs []string
	for _, e := range entries {
		if e.NodeID != "" {
			nodeIDs = append(nodeIDs, e.NodeID)
		}
	}
	return s.transact(ctx, extrasLock, func(ctx context.Context, db *pgSession) error {
		entries, err := merged(ctx, db, entries)
		if err != nil {
			return err
		}
		if err := (tables{db}).saveExtras(ctx, entries); err != nil {
			return err
		}
		// This server may not have heard yet that another has purged one of the nodes.
		return db.exec(ctx, `DELETE FROM extras WHERE node_id = ANY($1)
			AND NOT EXISTS (SELECT FROM journal WHERE id = node_id) AND NOT EXISTS (SELECT FROM nodes WHERE id = node_id)
			AND NOT EXISTS (SELECT FROM journal WHERE source_id = node_id OR target_id = node_id)`, nodeIDs)
	})
}
