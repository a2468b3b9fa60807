package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"loregraph/datastore/internal/tables"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Behind a pooler, a connection has no session of its own to LISTEN with or to
// hold the leader's lock in. So it asks for the latest change at short intervals,
// and leads by a lease, which is a row that it keeps renewing.

const (
	pollsPerSecond = 5
	// poolerTimeout is longer than answerTimeout, since a pooler that is merely busy is silent too.
	poolerTimeout = time.Minute
	leaseSpace    = "lease"
)

// cancelOnlyIf lets one connection send a cancel request only while direct is
// true. pgx sends one, over a second connection, when a call is interrupted.
// Through a pooler it can hit another client's statement, and it can crash
// PgBouncer 1.18 and 1.19. Closing the connection ends the statement as well.
func cancelOnlyIf(direct *atomic.Bool, config *pgx.ConnConfig) *pgx.ConnConfig {
	var connected atomic.Bool
	dial := config.DialFunc
	config.AfterConnect = func(context.Context, *pgconn.PgConn) error {
		connected.Store(true)
		return nil
	}
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if connected.Load() && !direct.Load() {
			return nil, errors.New("no cancel request is sent through a pooler")
		}
		return dial(ctx, network, address)
	}
	return config
}

// poll is listen for a connection through a pooler.
func (s *store) poll(ctx context.Context, conn *pgx.Conn, notify func(seq int64)) error {
	candidate := rand.Text()
	ticker := time.NewTicker(time.Second / pollsPerSecond)
	defer ticker.Stop()
	for round := 0; ; round++ {
		seq, err := s.pollOnce(ctx, conn, candidate, round%pollsPerSecond == 0)
		if err != nil {
			return err
		}
		notify(seq)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
}

// pollOnce returns the number of the latest change. A thorough poll instead
// measures the skew and renews the lease. It returns 0, which makes the listener look for itself.
func (s *store) pollOnce(ctx context.Context, conn *pgx.Conn, candidate string, thorough bool) (seq int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, poolerTimeout)
	defer cancel()
	if !thorough {
		err := conn.QueryRow(ctx, `SELECT coalesce(max(change), 0) FROM `+pgx.Identifier{s.schema, tables.Journal.Name}.Sanitize()).Scan(&seq)
		return seq, err
	}
	if _, err := s.compareClocks(ctx, conn); err != nil || !s.candidate.Load() {
		return 0, err
	}
	return 0, s.renewLease(ctx, conn, candidate)
}

// takeLease stores "CANDIDATE SECONDS", unless another candidate has done so in
// the last five seconds, or a server with a direct connection holds the leader's lock.
const takeLease = `
INSERT INTO extras AS held (space, key, value)
SELECT $1::text, 'lead', convert_to($2::text || ' ' || extract(epoch FROM now()), 'UTF8')
WHERE pg_try_advisory_xact_lock_shared($3)
ON CONFLICT (space, key) DO UPDATE SET value = excluded.value
WHERE split_part(convert_from(held.value, 'UTF8'), ' ', 1) = $2::text
   OR abs(extract(epoch FROM now()) - split_part(convert_from(held.value, 'UTF8'), ' ', 2)::numeric) > 5`

func (s *store) renewLease(ctx context.Context, conn *pgx.Conn, candidate string) error {
	// A lease that a crash loses is merely taken again, so it need not wait for the disk.
	if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = off;"+s.settings()); err != nil {
		return err
	}
	taken, err := conn.Exec(ctx, takeLease, leaseSpace, candidate, s.lockKey(leaderLock))
	if err == nil {
		_, err = conn.Exec(ctx, "COMMIT")
	}
	s.leads.Store(err == nil && taken.RowsAffected() == 1)
	return err
}
