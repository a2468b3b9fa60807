package tables

import (
	"cmp"
	"context"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// Reader runs work on a connection that can read the memory. A store that
// embeds its Reader has the methods of datastore.Store that only read.
type Reader func(ctx context.Context, work func(context.Context, DB) error) error

// Headers finds changes in the journal, newest first.
func (read Reader) Headers(ctx context.Context, filter datastore.Filter) (headers []datastore.Header, err error) {
	query, args := headersQuery(filter)
	err = read(ctx, func(ctx context.Context, db DB) error {
		return db.Query(ctx, query, args, func(r Row) error {
			h := header(r)
			h.Reply = r.Text(7)
			headers = append(headers, h)
			return nil
		})
	})
	return headers, err
}

// Changes reads the journal from first to last, both included, in order.
func (read Reader) Changes(ctx context.Context, first, last int64, visit func(*datastore.Record) error) error {
	return read(ctx, func(ctx context.Context, db DB) error { return db.Changes(ctx, first, last, visit) })
}

// Extras reads the entries of one space.
func (read Reader) Extras(ctx context.Context, space string, visit func(datastore.Extra)) error {
	return read(ctx, func(ctx context.Context, db DB) error { return db.Extras(ctx, space, visit) })
}

// Extras reads the entries of one space.
func (s DB) Extras(ctx context.Context, space string, visit func(datastore.Extra)) error {
	return s.Query(ctx, `SELECT key, node_id, value FROM extras WHERE space = $1`, Row{space}, func(r Row) error {
		visit(datastore.Extra{Space: space, Key: r.Text(0), NodeID: r.Text(1), Value: r.Bytes(2)})
		return nil
	})
}

// Setting returns a value from the table of settings.
func (s DB) Setting(ctx context.Context, key string) (string, error) {
	r, err := s.QueryRow(ctx, `SELECT value FROM loregraph WHERE key = $1`, key)
	return r.Text(0), err
}

// Contents reads a memory of any format. Format 0 has only nodes and edges.
func (s DB) Contents(ctx context.Context, format int, into *datastore.Contents) (err error) {
	into.Nodes, into.Edges, err = s.Graph(ctx, format)
	if err != nil || format == 0 {
		return err
	}
	return s.Head(ctx, into)
}

// Graph reads every node and edge of a memory of that format.
func (s DB) Graph(ctx context.Context, format int) ([]*graph.Node, []*graph.Edge, error) {
	nodes, nodeErr := s.Nodes(ctx, format)
	edges, edgeErr := s.Edges(ctx, format)
	return nodes, edges, cmp.Or(nodeErr, edgeErr)
}

// Head reads all of the contents but the nodes and edges.
func (s DB) Head(ctx context.Context, into *datastore.Contents) error {
	// The last change need not have the latest time: an earlier one may have been made under a wrong clock.
	r, err := s.QueryRow(ctx, `SELECT
		(SELECT value FROM loregraph WHERE key = 'schema'), (SELECT value FROM loregraph WHERE key = 'compact'),
		(SELECT changed_at FROM journal WHERE change = 0 AND item = 0 LIMIT 1),
		(SELECT max(change) FROM journal), (SELECT changed_at FROM journal ORDER BY change DESC LIMIT 1)`)
	into.Schema, into.PurgePending = r.Text(0), r.Text(1) != ""
	into.Began, into.Seq, into.At = r.Time(2), r.Int(3), r.Time(4)
	return err
}

func validityColumns(format int) string {
	if format == 0 {
		return "NULL::TIMESTAMPTZ, NULL::TIMESTAMPTZ"
	}
	return "valid_from, valid_to"
}

// Nodes reads every node of a memory of that format.
func (s DB) Nodes(ctx context.Context, format int) (nodes []*graph.Node, err error) {
	shared := interner{}
	query := `SELECT id, type, labels, properties::VARCHAR, created_at, updated_at, ` + validityColumns(format) + ` FROM nodes`
	err = s.Query(ctx, query, nil, func(r Row) error {
		nodes = append(nodes, &graph.Node{
			ID: r.Text(0), Type: shared.of(r.Text(1)), Labels: shared.of(r.Text(2)), Properties: properties(r.Text(3)),
			CreatedAt: r.Time(4), UpdatedAt: r.Time(5), Validity: graph.Validity{ValidFrom: r.Time(6), ValidTo: r.Time(7)},
		})
		return nil
	})
	return nodes, err
}

// Edges reads every edge of a memory of that format.
func (s DB) Edges(ctx context.Context, format int) (edges []*graph.Edge, err error) {
	shared := interner{}
	query := `SELECT id, type, source_id, target_id, properties::VARCHAR, created_at, ` + validityColumns(format) + ` FROM edges`
	err = s.Query(ctx, query, nil, func(r Row) error {
		edges = append(edges, &graph.Edge{
			ID: r.Text(0), Type: shared.of(r.Text(1)), SourceID: r.Text(2), TargetID: r.Text(3), Properties: properties(r.Text(4)),
			CreatedAt: r.Time(5), Validity: graph.Validity{ValidFrom: r.Time(6), ValidTo: r.Time(7)},
		})
		return nil
	})
	return edges, err
}

// properties makes an object of a stored value. Other programs may have
// written it, with spaces, escapes or no object at all.
func properties(text string) rawjson.Object {
	if text == "" || text == string(rawjson.Empty) {
		return rawjson.Empty
	}
	if text[0] == '{' && rawjson.IsClean(text) {
		return rawjson.Object(text)
	}
	value, err := rawjson.Clean([]byte(strings.TrimSpace(text)))
	if err != nil {
		value = rawjson.String(text)
	}
	if value.Kind() != rawjson.KindObject {
		return rawjson.NewObject(rawjson.Member{Key: "value", Value: value})
	}
	return rawjson.Object(value)
}

// interner lets equal strings share their bytes.
type interner map[string]string

func (in interner) of(text string) string {
	if known, ok := in[text]; ok {
		return known
	}
	in[text] = text
	return text
}
