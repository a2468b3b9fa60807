package tables

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

const headerColumns = `change, changed_at, client, connection, op, request_id, undoes`

func header(r Row) datastore.Header {
	return datastore.Header{
		Seq: r.Int(0), At: r.Time(1), Client: r.Text(2), Connection: r.Text(3),
		Op: r.Text(4), RequestID: r.Text(5), Undoes: r.Int(6),
	}
}

// typeOf is the SQL for the type of a journal row's item. The journal has no column for
// it. An item's own type is the first in its JSON, as only the id comes before it.
func typeOf(row string) string {
	return `split_part(split_part(coalesce(` + row + `.after, ` + row + `.before), ',"type":"', 2), '"', 1)`
}

// changesAround is the condition for changes to an item, to its edges, and to facts while they had an
// edge of one of the types to it. Take any journal row of such an edge. The fact's changes
// up to that row count. Unless the row deletes the edge, so do those until the edge's next row.
func changesAround(edgeTypes ...string) string {
	return `change IN (SELECT change FROM journal WHERE id = ? OR source_id = ? OR target_id = ? UNION ALL
SELECT fact.change FROM journal link JOIN journal fact ON fact.id = link.source_id AND fact.kind = 'node'
WHERE link.target_id = ? AND ` + typeOf("link") + ` IN ('` + strings.Join(edgeTypes, "', '") + `')
AND (fact.change <= link.change OR link.after IS NOT NULL AND NOT EXISTS (
	SELECT 1 FROM journal later
	WHERE later.id = link.id AND later.kind = 'edge' AND later.change > link.change AND later.change < fact.change)))`
}

// firstRows turns a filter into the SQL that picks the first row of each change.
func firstRows(f datastore.Filter) (from string, args Row) {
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
	where(f.ItemID != "" && !f.ExactItem, changesAround(graph.About), f.ItemID)
	where(f.ProjectID != "", changesAround(graph.About, graph.StoredIn), f.ProjectID)
	where(f.Client != "", "lower(client) = lower(?)", f.Client)
	// The names go as one argument, each between line breaks.
	where(len(f.Clients) > 0, "strpos(?, chr(10) || client || chr(10)) > 0", "\n"+strings.Join(f.Clients, "\n")+"\n")
	where(f.Connection != "", "connection = ?", f.Connection)
	where(f.RequestID != "", "request_id = ?", f.RequestID)
	where(f.Op != "", "op = ?", f.Op)
	where(f.ExceptOp != "", "op <> ?", f.ExceptOp)
	// A change that is dated ahead of the clock was made no later than those after it.
	const since = "changed_at >= ? AND (changed_at <= now() OR change > (SELECT coalesce(max(change), 0) FROM journal WHERE changed_at < ?))"
	where(f.Since != 0, since, timeValue(f.Since))
	where(f.Until != 0, "changed_at <= ?", timeValue(f.Until))
	where(f.Below != 0, "change < ?", f.Below)
	where(f.OnlyUndos, "undoes > ?", int64(0))
	return " FROM journal WHERE " + strings.Join(conditions, " AND "), args
}

// headersQuery turns a filter into SQL. A reply is read only for a repeated request.
func headersQuery(f datastore.Filter) (query string, args Row) {
	from, args := firstRows(f)
	reply := "''"
	if f.RequestID != "" {
		reply = "reply"
	}
	query = "SELECT " + headerColumns + ", " + reply + from + " ORDER BY change DESC"
	if f.Limit > 0 {
		query += " LIMIT " + strconv.Itoa(f.Limit)
	}
	return query + " OFFSET " + strconv.Itoa(f.Offset), args
}

// changesPerQuery bounds a read of the journal, since DuckDB holds a whole result in RAM.
const changesPerQuery = 20_000

const itemsQuery = `SELECT ` + headerColumns + `, kind, before, after FROM journal`

const changesQuery = itemsQuery + ` WHERE change BETWEEN $1 AND $2 ORDER BY change, item`

// changeReader gathers the rows of changesQuery into changes.
type changeReader struct {
	visit   func(*datastore.Record) error
	current *datastore.Record
}

func (c *changeReader) add(r Row) error {
	if c.current == nil || c.current.Seq != r.Int(0) {
		if err := c.flush(); err != nil {
			return err
		}
		c.current = &datastore.Record{Header: header(r)}
	}
	if err := addItem(c.current, r.Text(7), r.Text(8), r.Text(9)); err != nil {
		return fmt.Errorf("a journal row of change %d is corrupt: %w", c.current.Seq, err)
	}
	return nil
}

func (c *changeReader) flush() error {
	change := c.current
	if change == nil {
		return nil
	}
	c.current = nil
	return c.visit(change)
}

// Changes reads the journal from first to last, both included, in order.
func (s DB) Changes(ctx context.Context, first, last int64, visit func(*datastore.Record) error) error {
	reader := changeReader{visit: visit}
	for from := first; from <= last; from += changesPerQuery {
		if err := s.Query(ctx, changesQuery, Row{from, min(from+changesPerQuery-1, last)}, reader.add); err != nil {
			return err
		}
	}
	return reader.flush()
}

// Since is datastore.Coordinator's Since. It needs one query, so it sees one moment in any transaction.
func (s DB) Since(ctx context.Context, seq int64, at moment.Time, visit func(*datastore.Record) error) (follows bool, err error) {
	// Of the change seq itself, the first row's time is enough.
	const query = `SELECT ` + headerColumns + `, kind, CASE WHEN change > $1 THEN before END, CASE WHEN change > $1 THEN after END FROM (
		(SELECT * FROM journal WHERE change = $1 AND item = 0) UNION ALL (SELECT * FROM journal WHERE change > $1)) AS tail ORDER BY change, item`
	reader := changeReader{visit: visit}
	err = s.Query(ctx, query, Row{seq}, func(r Row) error {
		if r.Int(0) == seq {
			follows = r.Time(1) == at
		} else if follows {
			return reader.add(r)
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	return follows, reader.flush()
}
