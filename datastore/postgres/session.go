package postgres

import (
	"context"
	"database/sql/driver"
	"strings"

	"loregraph/datastore/internal/tables"

	"github.com/jackc/pgx/v5"
)

// session is one connection to PostgreSQL. Edits wait in a batch until the
// next query or flush, so that a small commit costs one round trip.
type session struct {
	tables.DB
	conn  *pgx.Conn
	batch pgx.Batch
}

func newSession(conn *pgx.Conn) *session {
	s := &session{conn: conn}
	s.DB = tables.DB{Conn: s}
	return s
}

const batchSize = 2000

func (s *session) Exec(ctx context.Context, query string, args ...driver.Value) error {
	s.batch.Queue(query, withoutNUL(args)...)
	if s.batch.Len() >= batchSize {
		return s.flush(ctx)
	}
	return nil
}

func (s *session) flush(ctx context.Context) error {
	if s.batch.Len() == 0 {
		return nil
	}
	batch := s.batch
	s.batch = pgx.Batch{}
	return s.conn.SendBatch(ctx, &batch).Close()
}

func (s *session) Query(ctx context.Context, query string, args tables.Row, visit func(tables.Row) error) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	rows, err := s.conn.Query(ctx, query, withoutNUL(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var r tables.Row
	for rows.Next() {
		values, err := rows.Values()
		if err != nil {
			return err
		}
		r = r[:0]
		for _, value := range values {
			r = append(r, value)
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *session) Run(ctx context.Context, st tables.Statement, rows []tables.Row) error {
	const worthCopying = 50
	if st.Into == "" || len(rows) < worthCopying {
		for _, r := range rows {
			query, args := st.One(r)
			if err := s.Exec(ctx, query, args...); err != nil {
				return err
			}
		}
		return nil
	}
	if err := s.flush(ctx); err != nil {
		return err
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return withoutNUL(rows[i]), nil })
	_, err := s.conn.CopyFrom(ctx, pgx.Identifier{st.Into}, tables.Names(st.Columns), source)
	return err
}

// withoutNUL replaces NUL, which PostgreSQL's text can't hold. Ids never have
// one and properties have it escaped, so this touches only such text as a client's name.
func withoutNUL(r tables.Row) []any {
	values := make([]any, len(r))
	for i, value := range r {
		if text, ok := value.(string); ok && strings.ContainsRune(text, 0) {
			value = strings.ReplaceAll(text, "\x00", "\ufffd")
		}
		values[i] = value
	}
	return values
}
