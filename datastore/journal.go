package datastore

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"loregraph/internal/graph"
)

const headerColumns = `change, changed_at, client, connection, op, request_id, undoes`

func header(r row) Header {
	return Header{
		Seq: r.integer(0), At: r.time(1), Client: r.text(2), Connection: r.text(3),
		Op: r.text(4), RequestID: r.text(5), Undoes: r.integer(6),
	}
}

// factChanges finds the changes to facts while they were about a node. Each
// journal row of an _about edge to the node vouches for the fact's changes up
// to it and, if it leaves the edge standing, until that edge's next row.
//
// The journal has no column for a type. An edge's own type is the first in its
// JSON, as only the id comes before it.
const factChanges = `
SELECT fact.change FROM journal link JOIN journal fact ON fact.id = link.source_id AND fact.kind = 'node'
WHERE link.target_id = ?
AND strpos(coalesce(link.after, link.before), ',"type":"` + graph.About + `"') = strpos(coalesce(link.after, link.before), ',"type":"')
AND (fact.change <= link.change OR link.after IS NOT NULL AND NOT EXISTS (
	SELECT 1 FROM journal later
	WHERE later.id = link.id AND later.kind = 'edge' AND later.change > link.change AND later.change < fact.change))`

// headersQuery turns a filter into SQL. A reply is read only for a repeated request.
func headersQuery(f Filter) (query string, args row) {
	conditions := []string{"item = 0", "change > 0"}
	where := func(set bool, condition string, arg driver.Value) {
		if set {
			if text, ok := arg.(string); ok {
				arg = strings.ToValidUTF8(text, "?")
			}
			args = append(args, arg)
			conditions = append(conditions, strings.ReplaceAll(condition, "?", "$"+strconv.Itoa(len(args))))
		}
	}
	where(f.ItemID != "" && f.ExactItem, "change IN (SELECT change FROM journal WHERE id = ?)", f.ItemID)
	where(f.ItemID != "" && !f.ExactItem, "change IN (SELECT change FROM journal WHERE id = ? OR source_id = ? OR target_id = ? UNION ALL "+factChanges+")", f.ItemID)
	where(f.Client != "", "lower(client) = lower(?)", f.Client)
	where(f.Connection != "", "connection = ?", f.Connection)
	where(f.RequestID != "", "request_id = ?", f.RequestID)
	where(f.Op != "", "op = ?", f.Op)
	// A change that is dated ahead of the clock was made no later than those after it.
	const since = "changed_at >= ? AND (changed_at <= now() OR change > (SELECT coalesce(max(change), 0) FROM journal WHERE changed_at < ?))"
	where(f.Since != 0, since, timeValue(f.Since))
	where(f.Until != 0, "changed_at <= ?", timeValue(f.Until))
	where(f.Below != 0, "change < ?", f.Below)
	where(f.OnlyUndos, "undoes > ?", int64(0))
	reply := "''"
	if f.RequestID != "" {
		reply = "reply"
	}
	query = "SELECT " + headerColumns + ", " + reply + " FROM journal WHERE " + strings.Join(conditions, " AND ") + " ORDER BY change DESC"
	if f.Limit > 0 {
		query += " LIMIT " + strconv.Itoa(f.Limit)
	}
	return query + " OFFSET " + strconv.Itoa(f.Offset), args
}

func (s *fileStore) Headers(ctx context.Context, filter Filter) (headers []Header, err error) {
	err = s.reading(ctx, func(db *session) error {
		headers, err = db.headers(ctx, filter)
		return err
	})
	return headers, err
}

func (s tables) headers(ctx context.Context, filter Filter) (headers []Header, err error) {
	query, args := headersQuery(filter)
	err = s.query(ctx, query, args, func(r row) error {
		h := header(r)
		h.Reply = r.text(7)
		headers = append(headers, h)
		return nil
	})
	return headers, err
}

// changesPerQuery bounds a read of the journal, since DuckDB holds a whole result in RAM.
const changesPerQuery = 20_000

const changesQuery = `SELECT ` + headerColumns + `, kind, before, after FROM journal WHERE change BETWEEN $1 AND $2 ORDER BY change, item`

// changeReader gathers the rows of changesQuery into changes.
type changeReader struct {
	visit   func(*Change) error
	current *Change
}

func (c *changeReader) add(r row) error {
	if c.current == nil || c.current.Seq != r.integer(0) {
		if err := c.flush(); err != nil {
			return err
		}
		c.current = &Change{Header: header(r)}
	}
	if err := c.current.addItem(r.text(7), r.text(8), r.text(9)); err != nil {
		return fmt.Errorf("a journal row of change %d is corrupt: %w", c.current.Seq, err)
	}
	return nil
}

func (c *changeReader) flush() error {
	change := c.current
	if c.current = nil; change == nil {
		return nil
	}
	return c.visit(change)
}

func (s *fileStore) Changes(ctx context.Context, first, last int64, visit func(*Change) error) error {
	if last-first > bulkItems {
		defer s.bulk(ctx)()
	}
	return s.reading(ctx, func(db *session) error { return db.changes(ctx, first, last, visit) })
}

func (s tables) changes(ctx context.Context, first, last int64, visit func(*Change) error) error {
	reader := changeReader{visit: visit}
	for from := first; from <= last; from += changesPerQuery {
		if err := s.query(ctx, changesQuery, row{from, min(from+changesPerQuery-1, last)}, reader.add); err != nil {
			return err
		}
	}
	return reader.flush()
}
