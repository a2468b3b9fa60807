package duckdb

import (
	"context"
	"os"

	"loregraph/datastore"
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
		return db.Write(ctx, &datastore.Change{Header: header, Purged: 1})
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
