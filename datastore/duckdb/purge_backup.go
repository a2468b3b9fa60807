package duckdb

import (
	"context"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/disk"
)

// PurgeBackup erases from a file that no process has open what plan tells it
// to, and reports whether there was anything. plan returns nil if there is not.
// The file keeps its format, so that the program that wrote it can still open it.
func PurgeBackup(ctx context.Context, path string, plan func(datastore.Records) (datastore.Eraser, error)) (purged bool, err error) {
	var eraser datastore.Eraser
	var format int
	err = ReadTables(ctx, path, func(db tables.DB, found int) (err error) {
		format = found
		var file datastore.Contents
		if err := db.Contents(ctx, format, &file); err != nil {
			return err
		}
		journal := func(visit func(*datastore.Change) error) error {
			if format == 0 {
				return nil
			}
			return db.Changes(ctx, 0, file.Seq, visit)
		}
		eraser, err = plan(datastore.Records{Nodes: file.Nodes, Edges: file.Edges, Schema: file.Schema, Journal: journal})
		return err
	})
	if err != nil || eraser == nil {
		return false, err
	}
	return true, Explain(path, withEngine(func(e *engine) error {
		return e.rewrite(ctx, path, func(db *session) error { return db.Erase(ctx, format, eraser) })
	}))
}

// rewrite replaces a file with a fresh copy that has the edit. The edit is
// never committed to the file itself. If it were, a crash would leave a file
// whose rows look clean and whose free blocks still hold the erased bytes.
func (e *engine) rewrite(ctx context.Context, path string, edit func(*session) error) error {
	const edited, fresh = "edited", "fresh"
	if err := e.attach(ctx, path, otherCatalog, false); err != nil {
		return err
	}
	version, err := e.storageVersion(ctx, otherCatalog)
	if err != nil {
		return err
	}
	editedPath, discardEdited, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer discardEdited()
	freshPath, discardFresh, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer discardFresh()
	defer func() { _, _ = RemoveLogs(editedPath), RemoveLogs(freshPath) }()
	copyInto := func(source, draft, target string) error {
		return e.exec(ctx, "ATTACH "+quote(draft)+" AS "+target+" (TYPE duckdb, STORAGE_VERSION "+quote(version)+"); "+
			"COPY FROM DATABASE "+source+" TO "+target+"; CHECKPOINT "+source+"; DETACH "+source)
	}
	// The checkpoint also takes in the file's log, which must not outlive it.
	if err := copyInto(otherCatalog, editedPath, edited); err != nil {
		return err
	}
	err = e.with(ctx, edited, func(db *session) error { return db.transact(ctx, func() error { return edit(db) }) })
	if err != nil {
		return err
	}
	if err := copyInto(edited, freshPath, fresh); err != nil {
		return err
	}
	if err := e.exec(ctx, "CHECKPOINT "+fresh+"; DETACH "+fresh); err != nil {
		return err
	}
	if err := RemoveLogs(path); err != nil {
		return err
	}
	return disk.Publish(freshPath, path)
}

// storageVersion returns the oldest release of DuckDB that can open an attached file.
func (e *engine) storageVersion(ctx context.Context, catalog string) (version string, err error) {
	const query = `SELECT regexp_extract(tags['storage_version'], 'v[0-9]+(\.[0-9]+)*') FROM duckdb_databases() WHERE database_name = $1`
	err = e.with(ctx, "", func(db *session) error {
		r, err := db.QueryRow(ctx, query, catalog)
		version = r.Text(0)
		return err
	})
	return version, err
}
