package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // for the bare transaction
)

// newNodes hands out writes of nodes that no server has yet.
type newNodes struct {
	corpus
	made atomic.Int64
}

func (n *newNodes) next(count int) []call {
	calls := make([]call, count)
	for i := range calls {
		calls[i] = graphDialect.write(n.node(2*n.size + int(n.made.Add(1))))
	}
	return calls
}

func timeWrites(c contender, dir string, server *conn, data corpus, o options) ([]extra, error) {
	var bare, tuned, add, update, batch timing
	bareInsert, closeBare, err := bareInserts(filepath.Join(dir, "bare.duckdb"), data, false)
	if err != nil {
		return nil, err
	}
	defer closeBare()
	tunedInsert, closeTuned, err := bareInserts(filepath.Join(dir, "tuned.duckdb"), data, true)
	if err != nil {
		return nil, err
	}
	defer closeTuned()
	nodes := &newNodes{corpus: data}
	err = sample(o, sampled{&bare, bareInsert}, sampled{&tuned, tunedInsert},
		sampled{&add, server.trial(func(int) call { return nodes.next(1)[0] })},
		sampled{&update, server.trial(func(n int) call {
			return call{"update_node", fmt.Sprintf(`{"id":%q,"properties":{"status":"s%d"}}`, data.sample(n).id, n), "status"}
		})})
	if err != nil {
		return nil, err
	}
	extras := []extra{
		{"A bare DuckDB transaction of one insert, in process", bare.String()},
		{"The same, prepared, on one thread and with no optimizer", tuned.String()},
		{"`add_node`, in turns with those", add.String()},
		{"`update_node`, likewise", update.String()},
	}
	for _, way := range []struct {
		name           string
		clients, ahead int
	}{{"one client", 1, 1}, {"eight clients", 8, 1}, {"one client that sends 64 at a time", 1, 64}} {
		servers := []*conn{server}
		for len(servers) < way.clients {
			other, err := dial(c.command(context.Background(), dir))
			if err != nil {
				return nil, err
			}
			defer other.close()
			servers = append(servers, other)
		}
		rate, err := writeRate(servers, nodes, way.ahead, o)
		if err != nil {
			return nil, err
		}
		extras = append(extras, extra{"Durable writes a second, by " + way.name, grouped(rate)})
	}
	err = sample(options{}, sampled{&batch, server.trial(func(int) call { return batchOf(nodes.next(10_000)) })})
	return append(extras, extra{"`batch` of 10,000 nodes", milliseconds(batch.median)}), err
}

// bareInserts makes a table as large as the corpus. A tuned insert has the settings of Loregraph's own.
func bareInserts(path string, data corpus, tuned bool) (insert trial, done func(), err error) {
	const query = `INSERT INTO nodes VALUES (?, ?, ?, ?)`
	db, err := sql.Open("duckdb", path)
	if err != nil {
		return nil, nil, err
	}
	db.SetMaxOpenConns(1)
	_, err = db.Exec(fmt.Sprintf(`CREATE TABLE nodes (id VARCHAR PRIMARY KEY, type VARCHAR, properties JSON, created_at TIMESTAMPTZ);
		INSERT INTO nodes SELECT i::VARCHAR, 'concept', '{}', now() FROM range(%d) t(i); CHECKPOINT`, data.size))
	if tuned && err == nil {
		_, err = db.Exec(`SET threads = 1; SET SESSION enable_optimizer = false`)
	}
	var prepared *sql.Stmt
	if err == nil {
		prepared, err = db.Prepare(query)
	}
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return func(i int) (took time.Duration, err error) {
		n := data.node(i)
		properties := fmt.Sprintf(`{"name":%q,"summary":%q}`, n.name, n.summary)
		start := time.Now()
		if tuned {
			_, err = prepared.Exec(n.id, n.kind, properties, start)
		} else {
			_, err = db.Exec(query, n.id, n.kind, properties, start)
		}
		return time.Since(start), err
	}, func() { _ = db.Close() }, nil
}

// writeRate has each connection write so many nodes at a time, again and again.
func writeRate(servers []*conn, nodes *newNodes, ahead int, o options) (int, error) {
	errs := make([]error, len(servers))
	var done sync.WaitGroup
	before := nodes.made.Load()
	start := time.Now()
	for i, server := range servers {
		done.Go(func() {
			for errs[i] == nil && time.Since(start) < o.perCall {
				errs[i] = server.pipeline(nodes.next(ahead))
			}
		})
	}
	done.Wait()
	return int(float64(nodes.made.Load()-before) / time.Since(start).Seconds()), errors.Join(errs...)
}
