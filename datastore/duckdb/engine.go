package duckdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"loregraph/datastore/internal/tables"
	"loregraph/internal/fault"
)

// engine is a DuckDB instance. Files are attached to it rather than opened
// through the driver, whose connection string can't hold every path.
type engine struct{ connector *duckdb.Connector }

func newEngine() (*engine, error) {
	connector, err := duckdb.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false&temp_directory=", nil)
	if err != nil {
		return nil, fmt.Errorf("start DuckDB: %w", err)
	}
	return &engine{connector}, nil
}

// withEngine runs work in an engine of its own.
func withEngine(work func(*engine) error) error {
	e, err := newEngine()
	if err != nil {
		return err
	}
	defer e.close()
	return work(e)
}

func (e *engine) close() error { return e.connector.Close() }

// session is one connection. It is not safe for concurrent use.
type session struct {
	tables.DB
	conn     *duckdb.Conn
	prepared map[string]driver.Stmt
}

// connect returns a session in which table names mean those of catalog, if given.
func (e *engine) connect(ctx context.Context, catalog string) (*session, error) {
	conn, err := e.connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{conn: conn.(*duckdb.Conn), prepared: map[string]driver.Stmt{}}
	s.DB = tables.DB{Conn: s}
	if catalog != "" {
		if err := s.Exec(ctx, "USE "+catalog); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

// with runs work in a session of its own.
func (e *engine) with(ctx context.Context, catalog string, work func(*session) error) error {
	s, err := e.connect(ctx, catalog)
	if err != nil {
		return err
	}
	defer s.close()
	return work(s)
}

// exec runs statements that name no table.
func (e *engine) exec(ctx context.Context, query string) error {
	return e.with(ctx, "", func(s *session) error { return s.Exec(ctx, query) })
}

// attach opens or creates a file. options are further ones for ATTACH, each after a comma.
func (e *engine) attach(ctx context.Context, path, catalog, options string) error {
	// DuckDB takes what follows a "?" for a URL's query, and would look for the log in the wrong place.
	if strings.Contains(strings.TrimPrefix(path, `\\?\`), "?") {
		return fault.Invalid(`DuckDB can't keep a file safely at a path that holds "?", as %s does. Rename the file or its folder`, path)
	}
	return e.exec(ctx, "ATTACH "+quote(path)+" AS "+catalog+" (TYPE duckdb"+options+")")
}

func (s *session) close() {
	for _, stmt := range s.prepared {
		_ = stmt.Close()
	}
	_ = s.conn.Close()
}

func (s *session) Exec(ctx context.Context, query string, args ...driver.Value) error {
	_, err := s.conn.ExecContext(ctx, query, named(args))
	return err
}

func (s *session) Query(ctx context.Context, query string, args tables.Row, visit func(tables.Row) error) error {
	rows, err := s.conn.QueryContext(ctx, query, named(args))
	if err != nil {
		return err
	}
	defer rows.Close()
	values := make(tables.Row, len(rows.Columns()))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(values); err != nil {
			return err
		}
	}
}

// transact commits what work does, or none of it.
func (s *session) transact(ctx context.Context, work func() error) error {
	// A commit that has begun must finish, or nobody would know its outcome.
	ctx = context.WithoutCancel(ctx)
	if err := s.execPrepared(ctx, "BEGIN", nil); err != nil {
		return err
	}
	if err := work(); err != nil {
		_ = s.Exec(ctx, "ROLLBACK") // the first error is the one to report
		return err
	}
	return s.execPrepared(ctx, "COMMIT", nil)
}

func (s *session) execPrepared(ctx context.Context, query string, args tables.Row) (err error) {
	stmt := s.prepared[query]
	if stmt == nil {
		stmt, err = s.conn.PrepareContext(ctx, query)
		if err != nil {
			return err
		}
		s.prepared[query] = stmt
	}
	_, err = stmt.(driver.StmtExecContext).ExecContext(ctx, named(args))
	return err
}

// Run applies a statement to rows. A prepared statement is quicker for one
// row, and an appender for more.
func (s *session) Run(ctx context.Context, st tables.Statement, rows []tables.Row) error {
	switch len(rows) {
	case 0:
		return nil
	case 1:
		query, args := st.One(rows[0])
		return s.execPrepared(ctx, query, args)
	}
	types := make([]duckdb.TypeInfo, len(st.Columns))
	for i, c := range st.Columns {
		info, err := duckdb.NewTypeInfo(duckTypes[c.Kind])
		if err != nil {
			return err
		}
		types[i] = info
	}
	appender, err := duckdb.NewQueryAppender(s.conn, st.Many, "batch", types, tables.Names(st.Columns))
	if err != nil {
		return err
	}
	for _, r := range rows {
		if err := appender.AppendRow(r[:len(st.Columns)]...); err != nil {
			return errors.Join(err, appender.Close())
		}
	}
	return appender.Close()
}

var duckTypes = map[tables.ColumnType]duckdb.Type{
	tables.TextColumn: duckdb.TYPE_VARCHAR, tables.IntegerColumn: duckdb.TYPE_BIGINT,
	tables.TimeColumn: duckdb.TYPE_TIMESTAMP_TZ, tables.BlobColumn: duckdb.TYPE_BLOB,
}

func named(args []driver.Value) []driver.NamedValue {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return values
}

// quote makes a string literal, for the few statements that take no parameters.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
