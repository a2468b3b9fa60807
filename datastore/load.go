package datastore

import (
	"context"
	"errors"
	"strings"
	"sync"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// Load reads nodes and edges side by side. No commit may run meanwhile.
func (s *fileStore) Load(ctx context.Context) (*Contents, error) {
	var (
		contents Contents
		edgeErr  error
		wait     sync.WaitGroup
	)
	wait.Go(func() {
		edgeErr = s.reading(ctx, func(db *session) (err error) {
			contents.Edges, err = db.edges(ctx, true)
			return err
		})
	})
	err := s.reading(ctx, func(db *session) (err error) {
		if contents.Nodes, err = db.nodes(ctx, true); err != nil {
			return err
		}
		return db.head(ctx, &contents)
	})
	wait.Wait()
	if err == nil {
		err = edgeErr
	}
	s.loaded.Store(err == nil)
	s.resting.Reset(0)
	return &contents, err
}

// ReadFile reads a memory or a backup that no process has open, and leaves it
// untouched.
func ReadFile(ctx context.Context, path string) (*Contents, error) {
	var contents Contents
	return &contents, withFile(ctx, path, func(e *engine, format int) error {
		return e.with(ctx, otherCatalog, func(db *session) error { return db.contents(ctx, format, &contents) })
	})
}

// contents reads a file of any format. Format 0 has only nodes and edges.
func (s tables) contents(ctx context.Context, format int, into *Contents) error {
	var nodeErr, edgeErr error
	into.Nodes, nodeErr = s.nodes(ctx, format > 0)
	into.Edges, edgeErr = s.edges(ctx, format > 0)
	if err := errors.Join(nodeErr, edgeErr); err != nil || format == 0 {
		return err
	}
	return s.head(ctx, into)
}

// ReadHead is ReadFile without the nodes and edges.
func ReadHead(ctx context.Context, path string) (*Contents, error) {
	var contents Contents
	return &contents, withFile(ctx, path, func(e *engine, format int) error {
		if format == 0 {
			return nil
		}
		return e.with(ctx, otherCatalog, func(db *session) error { return db.head(ctx, &contents) })
	})
}

func (s tables) head(ctx context.Context, into *Contents) (err error) {
	if into.Schema, err = s.setting(ctx, "schema"); err != nil {
		return err
	}
	compact, err := s.setting(ctx, "compact")
	if err != nil {
		return err
	}
	into.PurgePending = compact != ""
	err = s.query(ctx, `SELECT changed_at FROM journal WHERE change = 0 AND item = 0`, nil, func(r row) error {
		into.Began = r.time(0)
		return nil
	})
	if err != nil {
		return err
	}
	// The last change need not have the latest time: an earlier one may have been made under a wrong clock.
	return s.query(ctx, `SELECT change, changed_at FROM journal ORDER BY change DESC LIMIT 1`, nil, func(r row) error {
		into.Seq, into.At = r.integer(0), r.time(1)
		return nil
	})
}

func validityColumns(present bool) string {
	if present {
		return "valid_from, valid_to"
	}
	return "NULL::TIMESTAMPTZ, NULL::TIMESTAMPTZ"
}

func (s tables) nodes(ctx context.Context, hasValidity bool) (nodes []*graph.Node, err error) {
	shared := interner{}
	query := `SELECT id, type, labels, properties::VARCHAR, created_at, updated_at, ` + validityColumns(hasValidity) + ` FROM nodes`
	err = s.query(ctx, query, nil, func(r row) error {
		nodes = append(nodes, &graph.Node{
			ID: r.text(0), Type: shared.of(r.text(1)), Labels: shared.of(r.text(2)), Properties: properties(r.text(3)),
			CreatedAt: r.time(4), UpdatedAt: r.time(5), Validity: graph.Validity{ValidFrom: r.time(6), ValidTo: r.time(7)},
		})
		return nil
	})
	return nodes, err
}

func (s tables) edges(ctx context.Context, hasValidity bool) (edges []*graph.Edge, err error) {
	shared := interner{}
	query := `SELECT id, type, source_id, target_id, properties::VARCHAR, created_at, ` + validityColumns(hasValidity) + ` FROM edges`
	err = s.query(ctx, query, nil, func(r row) error {
		edges = append(edges, &graph.Edge{
			ID: r.text(0), Type: shared.of(r.text(1)), SourceID: r.text(2), TargetID: r.text(3), Properties: properties(r.text(4)),
			CreatedAt: r.time(5), Validity: graph.Validity{ValidFrom: r.time(6), ValidTo: r.time(7)},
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

func additions[T graph.Node | graph.Edge](items []*T) []graph.Pair[T] {
	pairs := make([]graph.Pair[T], len(items))
	for i, item := range items {
		pairs[i].After = item
	}
	return pairs
}
