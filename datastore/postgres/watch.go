package postgres

import (
	"context"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
)

// online is a context that lasts while the database is reachable. Its cause
// says why it no longer is. A new one takes its place when the database is back.
type online struct {
	context.Context
	end context.CancelCauseFunc
}

func newOnline() *online {
	ctx, cancel := context.WithCancelCause(context.Background())
	return &online{ctx, cancel}
}

func (s *store) Unreachable() error { return context.Cause(s.online.Load()) }

func (s *store) RunForLeader() { s.candidate.Store(true) }

func (s *store) Leads() bool { return s.leads.Load() }

func (s *store) Watch(ctx context.Context, notify func(seq int64)) {
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		err := s.listen(ctx, notify)
		s.leads.Store(false)
		if ctx.Err() == nil {
			// The latest cause replaces the first, since the remedy may be another by now.
			cause := s.database.explain(err)
			offline := newOnline()
			offline.end(cause)
			s.online.Swap(offline).end(cause)
			notify(0)
		}
		return struct{}{}, err
	}, every(200*time.Millisecond), backoff.WithMaxElapsedTime(0))
}

// listen holds one connection until it fails. The leader's lock lasts as long as that does.
func (s *store) listen(ctx context.Context, notify func(seq int64)) error {
	conn, err := pgx.ConnectConfig(ctx, cancelOnlyIf(&s.direct, s.pool.Config().ConnConfig))
	if err != nil {
		return err
	}
	defer func() { _ = withTimeout(context.Background(), conn.Close) }()
	// A busy pooler may keep even the first statement waiting.
	wait := answerTimeout
	if !s.direct.Load() {
		wait = poolerTimeout
	}
	settingUp, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if err := s.setUp(settingUp, conn); err != nil {
		return err
	}
	direct := s.direct.Load()
	if direct {
		if _, err := conn.Exec(settingUp, "LISTEN "+pgx.Identifier{s.schema}.Sanitize()); err != nil {
			return err
		}
	}
	if s.Unreachable() != nil {
		s.pool.Reset() // its connections are from before the outage
		s.online.Store(newOnline())
	}
	if !direct {
		return s.poll(ctx, conn, notify)
	}
	for {
		if err := withTimeout(ctx, func(ctx context.Context) error { return s.probe(ctx, conn) }); err != nil {
			return err
		}
		notify(0)
		if err := relay(ctx, conn, notify); err != nil {
			return err
		}
	}
}

func withTimeout(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	return work(ctx)
}

// probe checks that the database answers, and becomes the leader if there is none.
func (s *store) probe(ctx context.Context, conn *pgx.Conn) error {
	if _, err := s.compareClocks(ctx, conn); err != nil || !s.candidate.Load() || s.leads.Load() {
		return err
	}
	var won bool
	err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1)`, s.lockKey(leaderLock)).Scan(&won)
	s.leads.Store(won)
	return err
}

// compareClocks measures the skew. It returns the id of the database's process that answered.
func (s *store) compareClocks(ctx context.Context, conn *pgx.Conn) (backend uint32, err error) {
	var theirs time.Time
	asked := time.Now()
	if err := conn.QueryRow(ctx, `SELECT clock_timestamp(), pg_backend_pid()`).Scan(&theirs, &backend); err != nil {
		return 0, err
	}
	// The database read its clock between the question and the answer. A skew
	// that fits those bounds stays, so that a slow answer does not move it.
	least, most := time.Until(theirs), theirs.Sub(asked)
	s.skew.Store(int64(min(max(s.Skew(), least), most)))
	return backend, nil
}

func (s *store) Skew() time.Duration { return time.Duration(s.skew.Load()) }

// relay passes notifications on, and returns after a second.
func relay(ctx context.Context, conn *pgx.Conn, notify func(seq int64)) error {
	second, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for {
		note, err := conn.WaitForNotification(second)
		if second.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		seq, _ := strconv.ParseInt(note.Payload, 10, 64) // 0 makes the listener look for itself
		notify(seq)
	}
}
