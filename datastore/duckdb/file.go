package duckdb

import (
	"context"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
)

// The functions here work on a memory or a backup that no process has open.

// ReadTables lets work read a file, and leaves it untouched. Format 0 is that of mcp-memory-graphdb.
func ReadTables(ctx context.Context, path string, work func(db tables.DB, format int) error) error {
	return withEngine(func(e *engine) error {
		format, err := e.inspect(ctx, path, otherCatalog)
		if err != nil {
			return err
		}
		return Explain(path, e.with(ctx, otherCatalog, func(s *session) error { return work(s.DB, format) }))
	})
}

// WriteTables makes a new file whose empty tables fill writes to.
func WriteTables(ctx context.Context, path string, fill func(tables.DB) error) error {
	return Explain(path, withEngine(func(e *engine) error {
		return e.build(ctx, path, "", func(draft *session, _ string) error {
			if err := draft.Exec(ctx, createGraph+addValidity+addOwnTables); err != nil {
				return err
			}
			return fill(draft.DB)
		})
	}))
}

// FileFormat returns the format of a file.
func FileFormat(ctx context.Context, path string) (format int, err error) {
	err = ReadTables(ctx, path, func(_ tables.DB, found int) error {
		format = found
		return nil
	})
	return format, err
}

// ReadMarks returns the marks that purges have left in a file.
func ReadMarks(ctx context.Context, path string) (marks []datastore.Extra, err error) {
	err = ReadTables(ctx, path, func(db tables.DB, format int) error {
		if format == 0 {
			return nil
		}
		return db.Extras(ctx, datastore.MarkSpace, func(e datastore.Extra) { marks = append(marks, e) })
	})
	return marks, err
}

// AddExtras stores entries in a file of the present format, which then has no log.
func AddExtras(ctx context.Context, path string, entries []datastore.Extra) error {
	return editCopy(ctx, path, datastore.Setup{}, func(s *store) error { return s.SaveExtras(ctx, entries) })
}

// ReadFile returns what a file holds, as the present format would have it.
func ReadFile(ctx context.Context, path string) (*datastore.Contents, error) {
	var contents datastore.Contents
	return &contents, ReadTables(ctx, path, func(db tables.DB, format int) error {
		if err := db.Contents(ctx, format, &contents); err != nil {
			return err
		}
		switch format {
		case 0:
			separateLabels(contents.Nodes)
		case 1:
			return db.UpgradeRows(ctx, contents.Nodes, contents.Edges)
		}
		return nil
	})
}

// ReadHead is ReadFile without the nodes and edges. It fails for a file of format 0.
func ReadHead(ctx context.Context, path string) (*datastore.Contents, error) {
	var contents datastore.Contents
	return &contents, ReadTables(ctx, path, func(db tables.DB, _ int) error { return db.Head(ctx, &contents) })
}

// CopyAndCommit copies a file with its log, brings the copy to the present
// format, and commits to it the change that next returns. The copy then has no
// log. Every row is read, so it fails on a damaged file.
func CopyAndCommit(ctx context.Context, from, to string, setup datastore.Setup, next func(*datastore.Contents) (*datastore.Record, error)) error {
	err := withEngine(func(e *engine) error {
		if _, err := e.inspect(ctx, from, otherCatalog); err != nil {
			return err
		}
		return Explain(from, e.copyTo(ctx, otherCatalog, to))
	})
	if err != nil {
		return err
	}
	return editCopy(ctx, to, setup, func(s *store) error {
		contents, err := s.Load(ctx)
		if err != nil {
			return err
		}
		change, err := next(contents)
		if err != nil {
			return err
		}
		return s.Commit(ctx, change)
	})
}

// editCopy opens a file for an edit, and leaves it with no log.
func editCopy(ctx context.Context, path string, setup datastore.Setup, edit func(*store) error) error {
	defer func() { _ = RemoveLogs(path) }()
	s, err := openOnce(ctx, path, setup)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := edit(s); err != nil {
		return err
	}
	s.attached.Lock() // keeps the timers' work away
	defer s.attached.Unlock()
	return Explain(path, s.checkpoint(ctx))
}
