package datastore

import (
	"context"
	"os"

	"loregraph/internal/disk"
)

func (s *fileStore) Purge(ctx context.Context, eraser Eraser, header Header) error {
	defer s.bulk(ctx)()
	err := s.transact(ctx, false, func(ctx context.Context, db *session) error {
		if err := db.erase(ctx, eraser); err != nil {
			return err
		}
		if err := db.setSetting(ctx, "compact", "pending"); err != nil {
			return err
		}
		return db.write(ctx, &Change{Header: header, Purged: 1})
	})
	if err != nil {
		return err
	}
	s.attached.Lock()
	defer s.attached.Unlock()
	return Explain(s.path, s.compact(context.WithoutCancel(ctx)))
}

// compact swaps the file for a fresh copy, because DuckDB leaves the bytes of
// deleted rows in free blocks.
func (s *fileStore) compact(ctx context.Context) error {
	fresh := disk.Draft(s.path)
	defer os.Remove(fresh)
	if err := s.engine.copyTo(ctx, liveCatalog, fresh); err != nil {
		return err
	}
	if err := s.writer.exec(ctx, "FORCE CHECKPOINT"); err != nil {
		return err
	}
	s.disconnect()
	if err := s.engine.exec(ctx, "DETACH "+liveCatalog); err != nil {
		return err
	}
	if err := RemoveLogs(s.path); err != nil {
		return err
	}
	if err := disk.Publish(fresh, s.path); err != nil {
		return err
	}
	if err := s.attach(ctx); err != nil {
		return err
	}
	return s.writer.setSetting(ctx, "compact", "")
}
