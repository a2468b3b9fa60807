package datastore

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"loregraph/internal/fault"
)

var settingsTable = table{"loregraph", 1, []column{{"key", textColumn}, {"value", textColumn}}}

// Backup writes the memory as of one moment to a DuckDB file.
func (s *pgStore) Backup(ctx context.Context, path string) error {
	e, err := newEngine()
	if err != nil {
		return err
	}
	defer e.close()
	return Explain(path, e.build(ctx, path, func(catalog string) error {
		return e.with(ctx, catalog, func(draft *session) error {
			if err := draft.exec(ctx, createGraph+addValidity+addFormat1); err != nil {
				return err
			}
			return s.reading(ctx, func(ctx context.Context, db tables) error { return copyTables(ctx, db, draft.tables) })
		})
	}))

}

// Upload copies a DuckDB file that no process has open into a memory that is
// new or empty, wholly or not at all.
func (d Database) Upload(ctx context.Context, name, path string) error {
	s, err := d.connect(name)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.transact(ctx, writeLock, func(ctx context.Context, db *pgSession) error {
		if _, err := s.create(ctx, db); err != nil {
			return err
		}
		err := db.query(ctx, `SELECT 1 FROM journal WHERE change > 0 OR item > 0 LIMIT 1`, nil, func(row) error {
			return fault.New(fault.Conflict, "%s#%s is not empty, and a copy would replace it. Name a new memory", d, name)
		})
		if err != nil {
			return err
		}
		db.batch.Queue(`SELECT pg_advisory_xact_lock($1)`, s.lockKey(extrasLock))
		err = withFile(ctx, path, func(e *engine, _ int) error {
			return e.with(ctx, otherCatalog, func(file *session) error { return d.explain(copyTables(ctx, file.tables, tables{db})) })
		})
		if err != nil {
			return err
		}
		return s.announce(ctx, db, 0)
	})
}

// copyTables replaces every row of one memory with those of another, and reads them back.
func copyTables(ctx context.Context, from, to tables) error {
	for _, t := range []table{settingsTable, nodesTable, edgesTable, journalTable, extrasTable} {
		if err := to.exec(ctx, "DELETE FROM "+t.name); err != nil {
			return err
		}
		var batch []row
		insert := t.edits().insert
		sent, err := from.scan(ctx, t, func(r row) (err error) {
			if batch = append(batch, append(row(nil), r...)); len(batch) == 10*batchSize {
				err, batch = to.run(ctx, insert, batch), nil
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := to.run(ctx, insert, batch); err != nil {
			return err
		}
		stored, err := to.scan(ctx, t, func(row) error { return nil })
		if err != nil {
			return err
		}
		if stored != sent {
			return fault.New(fault.Unavailable, "the copy of the table %s differs from its source, so it was dropped. Run `loregraph check` on the source", t.name)
		}
	}
	return nil
}

// checksum stands for a table's rows, in whatever order they come.
type checksum struct{ rows, sum uint64 }

// scan visits every row of a table.
func (s tables) scan(ctx context.Context, t table, visit func(row) error) (total checksum, err error) {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		if names[i] = c.name; c.kind == textColumn {
			names[i] += "::VARCHAR"
		}
	}
	query := "SELECT " + strings.Join(names, ", ") + " FROM " + t.name
	if t.name == extrasTable.name {
		query += " WHERE space <> " + quote(leaseSpace) // it belongs to the running servers
	}
	var text []byte
	err = s.query(ctx, query, nil, func(r row) error {
		text = text[:0]
		for _, value := range r {
			if at, ok := value.(time.Time); ok {
				value = at.UnixMicro()
			}
			text = fmt.Appendf(text, "%T %x,", value, value)
		}
		digest := sha256.Sum256(text)
		total = checksum{total.rows + 1, total.sum + binary.BigEndian.Uint64(digest[:])}
		return visit(r)
	})
	return total, err
}
