package datastore

import (
	"context"
)

func (s *fileStore) Backup(ctx context.Context, path string) error {
	defer s.bulk(ctx)()
	s.attached.RLock()
	defer s.attached.RUnlock()
	if s.writer == nil {
		return ErrClosed
	}
	return Explain(path, s.engine.copyTo(ctx, liveCatalog, path))
}

// CopyFile copies a memory or a backup that no process has open. It reads
// every row, so it fails on a damaged file, and it includes the file's log.
func CopyFile(ctx context.Context, from, to string) error {
	return withFile(ctx, from, func(e *engine, _ int) error { return e.copyTo(ctx, otherCatalog, to) })
}

// copyTo writes an attached database to a new file. One transaction reads it
// all, so the copy is of one moment however many writes go on.
func (e *engine) copyTo(ctx context.Context, source, path string) error {
	return e.build(ctx, path, func(target string) error {
		return e.with(ctx, "", func(s *session) error {
			return s.transact(ctx, func() error { return s.exec(ctx, "COPY FROM DATABASE "+source+" TO "+target) })
		})
	})
}
