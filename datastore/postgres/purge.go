package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/lists"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

func (s *store) Purge(ctx context.Context, eraser datastore.Eraser, header datastore.Header) error {
	if err := s.commit(ctx, []*datastore.Record{{Header: header, Purged: 1}}, eraser); err != nil {
		return err
	}
	if err := s.vacuum(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("%w, but PostgreSQL's files hold their bytes until you run VACUUM FULL on the memory's tables: %w", datastore.ErrBytesRemain, err)
	}
	return nil
}

// vacuum rewrites the tables' files without the erased rows. It also renews
// the planner's statistics, which hold samples of each column's values.
func (s *store) vacuum(ctx context.Context) error {
	names := lists.Map(tables.All, func(t tables.Table) string { return pgx.Identifier{s.schema, t.Name}.Sanitize() })
	return s.attempt(ctx, func(ctx context.Context) error {
		return s.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
			if err := awaitOlderTransactions(ctx, conn); err != nil {
				return err
			}
			// For a role that may not vacuum a table, PostgreSQL only warns. A new file is the proof.
			const files = `SELECT array_agg(pg_relation_filenode(name::regclass)::bigint) FROM unnest($1::text[]) AS name`
			var before, after []int64
			if err := conn.QueryRow(ctx, files, names).Scan(&before); err != nil {
				return err
			}
			if _, err := conn.Exec(ctx, "VACUUM (FULL, ANALYZE) "+strings.Join(names, ", ")); err != nil {
				return err
			}
			if err := conn.QueryRow(ctx, files, names).Scan(&after); err != nil {
				return err
			}
			if slices.ContainsFunc(after, func(file int64) bool { return slices.Contains(before, file) }) {
				return errors.New("only the tables' owner may do that")
			}
			return nil
		})
	})
}

// awaitOlderTransactions waits a little for those that began before the purge.
// VACUUM keeps every row that one of them could still see, and does not say so.
func awaitOlderTransactions(ctx context.Context, conn *pgxpool.Conn) error {
	const older = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
		AND greatest(age(backend_xmin), age(backend_xid)) > age($1::text::xid8::xid)`
	var now string
	if err := conn.QueryRow(ctx, `SELECT pg_current_xact_id()::text`).Scan(&now); err != nil {
		return err
	}
	_, err := backoff.Retry(ctx, func() (count int, err error) {
		if err := conn.QueryRow(ctx, older, now).Scan(&count); err != nil || count == 0 {
			return 0, backoff.Permanent(err)
		}
		return count, errors.New("an older transaction is still open in the database")
	}, every(50*time.Millisecond), backoff.WithMaxElapsedTime(answerTimeout))
	return err
}
