package postgres

import (
	"context"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unique"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"loregraph/datastore/internal/tables"
	"loregraph/internal/fault"
)

// schemaPrefix starts the name of each PostgreSQL schema that holds a memory.
const schemaPrefix = "loregraph_"

// LongestName is the most bytes in the name of a memory in PostgreSQL,
// which cuts the names of schemas at 63.
const LongestName = 63 - len(schemaPrefix)

const (
	// answerTimeout is how long the database may be silent before it counts as unreachable.
	answerTimeout = 5 * time.Second
	// leastPool leaves room for a write, the reads that it makes, and other reads.
	leastPool = 4
)

// Database is the address of a PostgreSQL database. However it is printed, it
// shows no password.
type Database struct {
	url   unique.Handle[string] // a pointer, so that not even %#v reveals it
	shown string
}

// ParseDatabase reads a postgres:// URL, and returns the name after its "#".
// Its errors quote nothing, since any part of a malformed URL may be the password.
func ParseDatabase(address string) (db Database, name string, err error) {
	malformed := fault.Invalid("the PostgreSQL address is malformed, or has a setting or a certificate file that can't be used. " +
		"Write postgres://USER:PASSWORD@HOST:PORT/DATABASE#MEMORY, and percent-encode any @ / ? # & %% or space within a part")
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	if !strings.EqualFold(scheme, "postgres") && !strings.EqualFold(scheme, "postgresql") {
		return db, "", malformed
	}
	// An "@" after the host shows a password whose special characters are not encoded.
	if end := strings.IndexAny(rest, "/?#"); strings.Count(rest, "@") > 1 || (end >= 0 && strings.Contains(rest[end:], "@")) {
		return db, "", malformed
	}
	rest, name, _ = strings.Cut(rest, "#")
	name, err = url.PathUnescape(name)
	if err != nil {
		return db, "", malformed
	}
	db.url = unique.Make("postgres://" + rest)
	config, err := db.config()
	if err != nil {
		return Database{}, "", malformed
	}
	c := config.ConnConfig
	if strings.Contains(strings.ToLower(c.Host+c.Database+c.User), "password=") { // a "?" is missing
		return Database{}, "", malformed
	}
	shown := url.URL{Scheme: "postgres", User: url.User(c.User), Host: net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))), Path: "/" + c.Database}
	if strings.HasPrefix(c.Host, "/") {
		shown.Host, shown.RawQuery = "", "host="+c.Host+"&port="+strconv.Itoa(int(c.Port))
	}
	db.shown = shown.String()
	return db, name, nil
}

// String returns the address without its password and settings.
func (d Database) String() string { return d.shown }

func (d Database) config() (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(d.url.Value())
	if err != nil {
		return nil, err
	}
	if !strings.Contains(d.url.Value(), "pool_max_conns=") || config.MaxConns < leastPool {
		config.MaxConns = leastPool
	}
	c := config.ConnConfig
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = answerTimeout
	}
	// A named prepared statement belongs to a session, which a pooler shares among its clients.
	c.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	c.RuntimeParams["client_encoding"] = "UTF8"
	if c.RuntimeParams["application_name"] == "" {
		c.RuntimeParams["application_name"] = "loregraph"
	}
	return config, nil
}

// Memories lists the names of the memories in the database.
func (d Database) Memories(ctx context.Context) (names []string, err error) {
	config, err := d.config()
	if err != nil {
		return nil, d.explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*answerTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, cancelOnlyIf(new(atomic.Bool), config.ConnConfig))
	if err != nil {
		return nil, d.explain(err)
	}
	defer conn.Close(ctx)
	const query = `SELECT schemaname::text FROM pg_tables WHERE tablename = 'loregraph' AND starts_with(schemaname, $1) ORDER BY 1`
	err = newSession(conn).Query(ctx, query, tables.Row{schemaPrefix}, func(r tables.Row) error {
		names = append(names, strings.TrimPrefix(r.Text(0), schemaPrefix))
		return nil
	})
	return names, d.explain(err)
}
