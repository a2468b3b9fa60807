// Package tables holds the SQL that DuckDB and PostgreSQL have in common: how
// nodes, edges, changes and extras become rows, and rows become them again.
package tables

import (
	"context"
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/lists"
)

// Conn is a connection to either database.
type Conn interface {
	// Exec runs a statement. It may wait in a batch until the next Query or the commit.
	Exec(ctx context.Context, query string, args ...driver.Value) error
	// Query calls visit with each row, in a slice that the next row reuses.
	Query(ctx context.Context, query string, args Row, visit func(Row) error) error
	// Run applies a statement to each of the rows, in the quickest way.
	Run(ctx context.Context, st Statement, rows []Row) error
}

// DB reads and writes a memory through a connection.
type DB struct{ Conn }

// QueryRow runs a query that gives at most one row. It returns nil if there is none.
func (s DB) QueryRow(ctx context.Context, query string, args ...driver.Value) (found Row, err error) {
	err = s.Query(ctx, query, args, func(r Row) error {
		found = slices.Clone(r)
		return nil
	})
	return found, err
}

// ColumnType is the kind of value in a column.
type ColumnType int

// The types of column.
const (
	TextColumn ColumnType = iota
	IntegerColumn
	TimeColumn
	BlobColumn
)

// Column is one column of a table.
type Column struct {
	Name string
	Kind ColumnType
}

// Names returns the names of the columns.
func Names(columns []Column) []string {
	return lists.Map(columns, func(c Column) string { return c.Name })
}

// Table lists the columns that Loregraph writes.
type Table struct {
	Name    string
	keys    int // how many of the first columns make the primary key
	Columns []Column
}

// The tables of a memory.
var (
	Settings = Table{"loregraph", 1, []Column{{"key", TextColumn}, {"value", TextColumn}}}
	Nodes    = Table{"nodes", 1, []Column{
		{"id", TextColumn}, {"type", TextColumn}, {"labels", TextColumn}, {"properties", TextColumn},
		{"created_at", TimeColumn}, {"updated_at", TimeColumn}, {"valid_from", TimeColumn}, {"valid_to", TimeColumn},
	}}
	Edges = Table{"edges", 1, []Column{
		{"id", TextColumn}, {"type", TextColumn}, {"source_id", TextColumn}, {"target_id", TextColumn}, {"properties", TextColumn},
		{"created_at", TimeColumn}, {"valid_from", TimeColumn}, {"valid_to", TimeColumn},
	}}
	Journal = Table{"journal", 2, []Column{
		{"change", IntegerColumn}, {"item", IntegerColumn}, {"changed_at", TimeColumn}, {"client", TextColumn},
		{"connection", TextColumn}, {"op", TextColumn}, {"request_id", TextColumn}, {"reply", TextColumn},
		{"undoes", IntegerColumn}, {"kind", TextColumn}, {"id", TextColumn}, {"source_id", TextColumn},
		{"target_id", TextColumn}, {"before", TextColumn}, {"after", TextColumn},
	}}
	Extras = Table{"extras", 2, []Column{
		{"space", TextColumn}, {"key", TextColumn}, {"node_id", TextColumn}, {"value", BlobColumn},
	}}
	All = []Table{Settings, Nodes, Edges, Journal, Extras}
)

// Statement is one edit of a table in two forms: for one row, whose values are
// given as SQL, and for many rows in a temporary table named batch.
type Statement struct {
	with    func(values []string) string
	Many    string
	Columns []Column
	Into    string // the table, if the edit is an insert
}

// One returns the statement for a row, with its arguments. A NULL is written
// out, as DuckDB plans a prepared statement afresh whenever one is bound.
func (st Statement) One(r Row) (query string, args Row) {
	values, args := make([]string, len(st.Columns)), make(Row, 0, len(st.Columns))
	for i := range values {
		values[i] = "NULL"
		if r[i] != nil {
			args = append(args, r[i])
			values[i] = "$" + strconv.Itoa(len(args))
		}
	}
	return st.with(values), args
}

// edits holds the statements that change one table.
type edits struct{ insert, update, remove Statement }

var (
	nodeEdits    = Nodes.edits()
	edgeEdits    = Edges.edits()
	journalEdits = Journal.edits()
	extraEdits   = Extras.edits()
)

// Insert returns the statement that adds rows to the table.
func (t Table) Insert() Statement { return t.edits().insert }

func (t Table) edits() edits {
	names := Names(t.Columns)
	batch := lists.Map(names, func(name string) string { return "batch." + name })
	equal := func(prefix string, names, values []string, separator string) string {
		terms := make([]string, len(names))
		for i, name := range names {
			terms[i] = prefix + name + " = " + values[i]
		}
		return strings.Join(terms, separator)
	}
	where := func(values []string) string { return " WHERE " + equal(t.Name+".", names[:t.keys], values, " AND ") }
	update := func(values []string) string {
		return "UPDATE " + t.Name + " SET " + equal("", names[t.keys:], values[t.keys:], ", ")
	}
	insert := "INSERT INTO " + t.Name + " (" + strings.Join(names, ", ") + ")"
	remove := "DELETE FROM " + t.Name
	return edits{
		insert: Statement{
			func(values []string) string { return insert + " VALUES (" + strings.Join(values, ", ") + ")" },
			insert + " SELECT * FROM batch", t.Columns, t.Name,
		},
		update: Statement{
			func(values []string) string { return update(values) + where(values) },
			update(batch) + " FROM batch" + where(batch), t.Columns, "",
		},
		remove: Statement{
			func(values []string) string { return remove + where(values) },
			remove + " USING batch" + where(batch), t.Columns[:t.keys], "",
		},
	}
}
