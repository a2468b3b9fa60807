package duckdb

import (
	"context"
	"errors"

	"loregraph/internal/disk"
)

// LogSuffixes name the logs that DuckDB may keep beside a database. The last
// two exist only during a checkpoint or a recovery, or after a crash in one.
func LogSuffixes() []string {
	return []string{logSuffix, logSuffix + ".checkpoint", logSuffix + ".recovery"}
}

const logSuffix = ".wal"

// RemoveLogs deletes the logs of a database that no process has open.
func RemoveLogs(path string) error {
	for _, suffix := range LogSuffixes() {
		if err := disk.Remove(path + suffix); err != nil {
			return err
		}
	}
	return nil
}

// CopyBytes copies a database that no process is writing to, byte for byte and
// with its logs. The database comes last, so a copy that exists is whole.
func CopyBytes(from, to string) error {
	for _, suffix := range append(LogSuffixes(), "") {
		if !disk.Exists(from + suffix) {
			continue
		}
		if err := disk.Copy(from+suffix, to+suffix); err != nil {
			_ = RemoveLogs(to)
			return err
		}
	}
	return nil
}

// SameBytes reports whether two databases and their logs are identical.
func SameBytes(a, b string) bool {
	for _, suffix := range append(LogSuffixes(), "") {
		if !disk.SameBytes(a+suffix, b+suffix) {
			return false
		}
	}
	return true
}

// build makes a new database, lets fill write to it, and moves it to path. In
// fill's session, table names mean those of the new database.
func (e *engine) build(ctx context.Context, path, options string, fill func(s *session, catalog string) error) error {
	draft, discard, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer discard()
	defer func() { _ = RemoveLogs(draft) }()
	catalog := "draft_" + draft[len(draft)-8:]
	if err := e.attach(ctx, draft, catalog, options); err != nil {
		return err
	}
	err = e.with(ctx, catalog, func(s *session) error { return fill(s, catalog) })
	if err == nil {
		err = e.exec(ctx, "CHECKPOINT "+catalog)
	}
	if err := errors.Join(err, e.exec(context.WithoutCancel(ctx), "DETACH "+catalog)); err != nil {
		return err
	}
	return disk.Publish(draft, path)
}

// copyTo writes an attached database to a new file. One transaction reads it
// all, so the copy is of one moment however many writes go on.
func (e *engine) copyTo(ctx context.Context, source, path string) error {
	return e.build(ctx, path, "", func(s *session, target string) error {
		return s.transact(ctx, func() error { return s.Exec(ctx, "COPY FROM DATABASE "+source+" TO "+target) })
	})
}
