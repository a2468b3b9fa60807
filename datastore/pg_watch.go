package datastore

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// contact is one spell of being in touch with the database. It ends with the cause.
type contact struct {
	context.Context
	lose context.CancelCauseFunc
}

func newContact() *contact {
	ctx, cancel := context.WithCancelCause(context.Background())
	return &contact{ctx, cancel}
}

func (s *pgStore) Away() error { return context.Cause(s.contact.Load()) }

func (s *pgStore) RunForLeader() { s.stands.Store(true) }

func (s *pgStore) Leads() bool { return s.leads.Load() }

func (s *pgStore) Watch(ctx context.Context, heard func(seq int64)) {
	const retryEvery = 200 * time.Millisecond
	for {
		err := s.listen(ctx, heard)
		if s.leads.Store(false); ctx.Err() != nil {
			return
		}
		// The latest cause replaces the first, since the remedy may be another by now.
		away, cause := newContact(), s.database.explain(err)
		away.lose(cause)
		s.contact.Swap(away).lose(cause)
		heard(0)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryEvery):
		}
	}
}

// listen holds one connection until it fails. The lead lock lasts as long as that does.
func (s *pgStore) listen(ctx context.Context, heard func(seq int64)) error {
	conn, err := pgx.ConnectConfig(ctx, cancelOnlyIf(&s.direct, s.pool.Config().ConnConfig))
	if err != nil {
		return err
	}
	defer func() { _ = briefly(context.Background(), conn.Close) }()
	// A busy pooler may keep even the first statement waiting.
	wait := patience
	if !s.direct.Load() {
		wait = poolerPatience
	}
	settingUp, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err = s.setUp(settingUp, conn)
	direct := s.direct.Load()
	if err == nil && direct {
		_, err = conn.Exec(settingUp, "LISTEN "+pgx.Identifier{s.schema}.Sanitize())
	}
	if err == nil && s.Away() != nil {
		s.pool.Reset() // its connections are from before
		s.contact.Store(newContact())
	}
	if err == nil && !direct {
		return s.poll(ctx, conn, heard)
	}
	for err == nil {
		if err = briefly(ctx, func(ctx context.Context) error { return s.probe(ctx, conn) }); err == nil {
			heard(0)
			err = relay(ctx, conn, heard)
		}
	}
	return err
}

func briefly(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return work(ctx)
}

// probe sees that the database answers, and takes the lead if that is free.
func (s *pgStore) probe(ctx context.Context, conn *pgx.Conn) error {
	if _, err := s.compareClocks(ctx, conn); err != nil || !s.stands.Load() || s.leads.Load() {
		return err
	}
	var won bool
	err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1)`, s.lockKey(leadLock)).Scan(&won)
	s.leads.Store(won)
	return err
}

// compareClocks measures the skew. It returns the id of the database's process that answered.
func (s *pgStore) compareClocks(ctx context.Context, conn *pgx.Conn) (backend uint32, err error) {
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

func (s *pgStore) Skew() time.Duration { return time.Duration(s.skew.Load()) }

// relay passes notifications on for a second.
func relay(ctx context.Context, conn *pgx.Conn, heard func(seq int64)) error {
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
		seq, _ := strconv.ParseInt(note.Payload, 10, 64) // 0 makes the hearer look for itself
		heard(seq)
	}
}
