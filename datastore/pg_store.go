package datastore

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"loregraph/internal/moment"
)

// Shared is a Store that other processes write to as well.
type Shared interface {
	Store
	// TakeTurn waits for other writers, and holds them off until EndTurn or the
	// end of the next Commit, Purge or SaveExtras. Reads use the turn's connection
	// meanwhile, because writers that wait may hold all others that a pooler has.
	// So one goroutine at a time may read and write through a Shared.
	TakeTurn(ctx context.Context) error
	EndTurn()
	// Beside returns the memory for all other goroutines, which must not commit.
	Beside() Store
	// Since reads the changes after seq, all as of one moment. It reports false
	// if the journal has no change seq made at that time, as after a restore.
	Since(ctx context.Context, seq int64, at moment.Time, visit func(*Change) error) (follows bool, err error)
	// Watch keeps in touch with the database until ctx ends. It calls heard with
	// the number of each new change, and about once a second with 0.
	Watch(ctx context.Context, heard func(seq int64))
	// Away returns why Watch has lost touch, or nil. Meanwhile every call fails at once.
	Away() error
	// RunForLeader makes this process a candidate to lead.
	RunForLeader()
	// Leads reports whether this is the one process that does background work.
	Leads() bool
	// Skew returns how far the database's clock is ahead of this machine's.
	Skew() time.Duration
}

// pgStore is a Store in one schema of a PostgreSQL database.
type pgStore struct {
	*pgLink
	turn *pgxpool.Conn // in a transaction that holds the write lock
}

// pgLink is what a pgStore shares with those beside it.
type pgLink struct {
	database Database
	schema   string
	pool     *pgxpool.Pool

	contact       atomic.Pointer[contact]
	stands, leads atomic.Bool
	direct        atomic.Bool // no pooler stands before the database
	skew          atomic.Int64
}

func (s *pgStore) Beside() Store { return &pgStore{pgLink: s.pgLink} }

// attempt runs work, and cuts it short if the database goes away.
func (s *pgStore) attempt(ctx context.Context, work func(context.Context) error) error {
	contact := s.contact.Load()
	if err := context.Cause(contact); err != nil {
		return err
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(contact, cancel)()
	switch err := work(bounded); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case contact.Err() != nil:
		return context.Cause(contact)
	default:
		return s.database.explain(err)
	}
}

// reading runs work in a transaction in which every query sees the same moment.
func (s *pgStore) reading(ctx context.Context, work func(context.Context, tables) error) error {
	return s.attempt(ctx, func(ctx context.Context) error {
		if turn := s.turn; turn != nil {
			s.turn = nil // a read within this one needs a connection of its own
			defer func() { s.turn = turn }()
			return work(ctx, tables{&pgSession{conn: turn.Conn()}})
		}
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer release(conn)
		if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"+s.settings()); err != nil {
			return err
		}
		return work(ctx, tables{&pgSession{conn: conn.Conn()}})
	})
}

func (s *pgStore) Load(ctx context.Context) (*Contents, error) {
	var contents Contents
	err := s.reading(ctx, func(ctx context.Context, db tables) (err error) {
		if contents.Nodes, err = db.nodes(ctx, true); err != nil {
			return err
		}
		if contents.Edges, err = db.edges(ctx, true); err != nil {
			return err
		}
		return db.head(ctx, &contents)
	})
	contents.PurgePending = false // only a file has that step
	return &contents, err
}

func (s *pgStore) Since(ctx context.Context, seq int64, at moment.Time, visit func(*Change) error) (follows bool, err error) {
	// Of the change seq itself, the first row's time is enough.
	const query = `SELECT ` + headerColumns + `, kind, CASE WHEN change > $1 THEN before END, CASE WHEN change > $1 THEN after END FROM (
		(SELECT * FROM journal WHERE change = $1 AND item = 0) UNION ALL (SELECT * FROM journal WHERE change > $1)) AS tail ORDER BY change, item`
	reader := changeReader{visit: visit}
	err = s.reading(ctx, func(ctx context.Context, db tables) error {
		err := db.query(ctx, query, row{seq}, func(r row) error {
			if r.integer(0) == seq {
				follows = r.time(1) == at
			} else if follows {
				return reader.add(r)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return reader.flush()
	})
	return follows, err
}

func (s *pgStore) Headers(ctx context.Context, filter Filter) (headers []Header, err error) {
	err = s.reading(ctx, func(ctx context.Context, db tables) error {
		headers, err = db.headers(ctx, filter)
		return err
	})
	return headers, err
}

func (s *pgStore) Changes(ctx context.Context, first, last int64, visit func(*Change) error) error {
	return s.reading(ctx, func(ctx context.Context, db tables) error { return db.changes(ctx, first, last, visit) })
}

func (s *pgStore) Extras(ctx context.Context, space string, visit func(Extra)) error {
	return s.reading(ctx, func(ctx context.Context, db tables) error { return db.extras(ctx, space, visit) })
}

func (s *pgStore) Close() error {
	s.EndTurn()
	s.contact.Load().lose(ErrClosed)
	s.pool.Close()
	return nil
}
