package tables

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"time"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Row holds the values of one row, in the order of its columns. Its methods
// give the zero value for NULL, and for every column of a nil Row.
type Row []driver.Value

func valueAt[T any](r Row, i int) (value T) {
	if r != nil {
		value, _ = r[i].(T)
	}
	return value
}

// Text returns a text column.
func (r Row) Text(i int) string { return valueAt[string](r, i) }

// Int returns an integer column.
func (r Row) Int(i int) int64 { return valueAt[int64](r, i) }

// Bytes returns a blob column.
func (r Row) Bytes(i int) []byte { return valueAt[[]byte](r, i) }

// Time returns a time column.
func (r Row) Time(i int) moment.Time {
	if r == nil || r[i] == nil {
		return 0
	}
	return moment.Of(valueAt[time.Time](r, i))
}

// The kinds of journal row.
const (
	kindNode   = "node"
	kindEdge   = "edge"
	kindSchema = "schema"
	kindPurged = "purged"
	kindNone   = "none" // the one row of a change that touched no item
)

func nodeRow(n *graph.Node) Row {
	return Row{
		n.ID, n.Type, n.Labels, string(cmp.Or(n.Properties, rawjson.Empty)),
		timeValue(n.CreatedAt), timeValue(n.UpdatedAt), timeValue(n.ValidFrom), timeValue(n.ValidTo),
	}
}

func edgeRow(e *graph.Edge) Row {
	return Row{
		e.ID, e.Type, e.SourceID, e.TargetID, string(cmp.Or(e.Properties, rawjson.Empty)),
		timeValue(e.CreatedAt), timeValue(e.ValidFrom), timeValue(e.ValidTo),
	}
}

// journalRows returns one row per item. Only the first holds the request's id and the reply.
func journalRows(c *datastore.Record) ([]Row, error) {
	rows := make([]Row, 0, c.Len()+1)
	add := func(kind, id, source, target, before, after string) {
		var request, reply driver.Value
		if len(rows) == 0 {
			request, reply = orNull(c.RequestID), orNull(c.Reply)
		}
		rows = append(rows, Row{
			c.Seq, int64(len(rows)), timeValue(c.At), orNull(c.Client), orNull(c.Connection), c.Op, request, reply,
			orNull(c.Undoes), kind, orNull(id), orNull(source), orNull(target), orNull(before), orNull(after),
		})
	}
	if c.SchemaAfter != "" {
		add(kindSchema, "", "", "", c.SchemaBefore, c.SchemaAfter)
	}
	for _, p := range c.Nodes {
		before, after, err := encodePair(p)
		if err != nil {
			return nil, err
		}
		add(kindNode, p.Latest().ID, "", "", before, after)
	}
	for _, p := range c.Edges {
		before, after, err := encodePair(p)
		if err != nil {
			return nil, err
		}
		e := p.Latest()
		add(kindEdge, e.ID, e.SourceID, e.TargetID, before, after)
	}
	for range c.Purged {
		add(kindPurged, "", "", "", "", "")
	}
	if len(rows) == 0 {
		add(kindNone, "", "", "", "", "")
	}
	return rows, nil
}

func encodePair[T graph.Node | graph.Edge](p graph.Pair[T]) (before, after string, err error) {
	var sides [2]rawjson.Value
	for i, item := range []*T{p.Before, p.After} {
		if item != nil && err == nil {
			sides[i], err = rawjson.Marshal(item)
		}
	}
	return string(sides[0]), string(sides[1]), err
}

func decodePair[T graph.Node | graph.Edge](before, after string) (p graph.Pair[T], err error) {
	if before != "" {
		err = json.Unmarshal([]byte(before), &p.Before)
	}
	if after != "" && err == nil {
		err = json.Unmarshal([]byte(after), &p.After)
	}
	if err == nil && p.Latest() == nil {
		err = errors.New("it has neither a before nor an after")
	}
	return p, err
}

// addItem puts one journal row into the change that it belongs to.
func addItem(c *datastore.Record, kind, before, after string) error {
	switch kind {
	case kindNode:
		p, err := decodePair[graph.Node](before, after)
		c.Nodes = append(c.Nodes, p)
		return err
	case kindEdge:
		p, err := decodePair[graph.Edge](before, after)
		c.Edges = append(c.Edges, p)
		return err
	case kindSchema:
		c.SchemaBefore, c.SchemaAfter = before, after
	case kindPurged:
		c.Purged++
	}
	return nil
}

func orNull[T string | int64](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

func timeValue(t moment.Time) driver.Value {
	if t == 0 {
		return nil
	}
	return t.Std()
}
