package duckdb

import (
	"context"
	"os"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/disk"
)

func (s *store) Purge(ctx context.Context, eraser datastore.Eraser, header datastore.Header) error {
	defer s.bulk(ctx)()
	err := s.transact(ctx, false, func(ctx context.Context, db *session) error {
		if err := db.Erase(ctx, datastore.Format, eraser); err != nil {
			return err
		}
		// After a crash, this mark makes the next Open compact the file.
		if err := db.SetSetting(ctx, "compact", "pending"); err != nil {
			return err
		}
		return db.Write(ctx, &datastore.Record{Header: header, Purged: 1})
	})
	if err != nil {
		return err
	}
	s.attached.Lock()
	defer s.attached.Unlock()
	if err := s.compact(context.WithoutCancel(ctx)); err != nil {
		return datastore.UncertainError{Err: Explain(s.path, err)}
	}
	return nil
}

// compact swaps the file for a fresh copy, because DuckDB leaves the bytes of
// deleted rows in free blocks.
func (s *store) compact(ctx context.Context) error {
	fresh := disk.Draft(s.path)
	defer os.Remove(fresh)
	if err := s.engine.copyTo(ctx, liveCatalog, fresh); err != nil {
		return err
	}
	if err := s.writer.Exec(ctx, "FORCE CHECKPOINT"); err != nil {
		return err
	}
	s.disconnect()
	if err := s.engine.exec(ctx, "DETACH "+liveCatalog); err != nil {
		return err
	}
	if err := RemoveLogs(s.path); err != nil {
		return err
	}
	s.file.Store(nil)
	if err := disk.Publish(fresh, s.path); err != nil {
		return err
	}
	if err := s.attach(ctx); err != nil {
		return err
	}
	return s.writer.SetSetting(ctx, "compact", "")
}

// PurgeBackup erases from a file that no process has open what plan tells it
// to, and reports whether there was anything. plan returns nil if there is not.
// The file keeps its format, so that the program that wrote it can still open it.
func PurgeBackup(ctx context.Context, path string, plan func(datastore.Holdings) (datastore.Eraser, error)) (purged bool, err error) {
	var eraser datastore.Eraser
	var format int
	err = ReadTables(ctx, path, func(db tables.DB, found int) (err error) {
		format = found
		var file datastore.Contents
		if err := db.Contents(ctx, format, &file); err != nil {
			return err
		}
		journal := func(visit func(*datastore.Record) error) error {
			if format == 0 {
				return nil
			}
			return db.Changes(ctx, 0, file.Seq, visit)
		}
		eraser, err = plan(datastore.Holdings{Nodes: file.Nodes, Edges: file.Edges, Schema: file.Schema, Journal: journal})
		return err
	})
	if err != nil || eraser == nil {
		return false, err
	}
	return true, Explain(path, withEngine(func(e *engine) error {
		return e.rewrite(ctx, path, func(db *session) error { return db.Erase(ctx, format, eraser) })
	}))
}

// rewrite replaces a file with a fresh copy that has the edit. The edit is made
// in a scratch copy, never in the file itself. If it were, a crash would leave a
// file whose rows look clean and whose free blocks still hold the erased bytes.
func (e *engine) rewrite(ctx context.Context, path string, edit func(*session) error) error {
	if err := e.attach(ctx, path, otherCatalog, ""); err != nil {
		return err
	}
	// The copies must open in the oldest release of DuckDB that could open the file.
	var options string
	err := e.with(ctx, "", func(s *session) error {
		r, err := s.QueryRow(ctx, `SELECT regexp_extract(tags['storage_version'], 'v[0-9]+(\.[0-9]+)*') FROM duckdb_databases() WHERE database_name = $1`, otherCatalog)
		options = ", STORAGE_VERSION " + quote(r.Text(0))
		return err
	})
	if err != nil {
		return err
	}
	scratch, discard, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer discard()
	defer func() { _ = RemoveLogs(scratch) }()
	if err := e.attach(ctx, scratch, "scratch", options); err != nil {
		return err
	}
	move := func(source, target string) error {
		return e.exec(ctx, "COPY FROM DATABASE "+source+" TO "+target+"; CHECKPOINT "+source+"; DETACH "+source)
	}
	// The checkpoint also takes in the file's log, which must not outlive it.
	if err := move(otherCatalog, "scratch"); err != nil {
		return err
	}
	if err := RemoveLogs(path); err != nil {
		return err
	}
	err = e.with(ctx, "scratch", func(db *session) error { return db.transact(ctx, func() error { return edit(db) }) })
	if err != nil {
		return err
	}
	return e.build(ctx, path, options, func(_ *session, fresh string) error { return move("scratch", fresh) })
}
