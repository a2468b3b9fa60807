package memory

import (
	"context"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/backup"
)

// Backup writes a copy that holds every change acknowledged before the call.
// Writes go on meanwhile.
func (m *Memory) Backup(ctx context.Context, path string, overwrite bool) error {
	isOwn := func(path string) bool { return m.IsBackup(ctx, path) }
	return backup.Write(ctx, m.loc, path, overwrite, isOwn, func(draft string) error {
		return m.withStore(ctx, func(store datastore.Store) error { return store.Backup(ctx, draft) })
	})
}

// IsBackup reports whether the file at path is a backup of this memory and
// holds nothing more, so that replacing it with a new one loses nothing.
func (m *Memory) IsBackup(ctx context.Context, path string) bool {
	file, err := duckdb.ReadHead(ctx, path)
	if err != nil {
		return false
	}
	holds, err := m.holds(ctx, Position{file.Began, file.Seq, file.At})
	return err == nil && holds
}

// BackupNow adds a backup to the automatic ones, and returns its path.
func (m *Memory) BackupNow(ctx context.Context) (string, error) {
	last, err := m.position()
	if err != nil {
		return "", err
	}
	return fromStore(ctx, m, func(store datastore.Store) (string, error) {
		return m.addBackup(ctx, store, backup.BeforeEdits, last.Seq)
	})
}

// BackupIfDue makes the daily backup, unless one was made within a day or
// nothing has changed since the last.
func (m *Memory) BackupIfDue(ctx context.Context) {
	m.daily.Lock()
	defer m.daily.Unlock()
	var last Position
	var blank bool
	err := m.Read(func(s *State) error {
		last = s.Position()
		blank = s.Seq == 0 && s.Graph.NodeCount() == 0
		return nil
	})
	if err != nil || blank || m.InPlace() != nil {
		return
	}
	m.loc.ClearDrafts() // a process that lasts would otherwise leave them until its next start
	if !backup.IsDue(m.loc, last.Seq, last.At) {
		return
	}
	_, err = fromStore(ctx, m, func(store datastore.Store) (string, error) { return m.addBackup(ctx, store, backup.Daily, last.Seq) })
	if err != nil && ctx.Err() == nil {
		m.log.Warn("the daily backup failed", "error", err)
	}
}

func (m *Memory) addBackup(ctx context.Context, store datastore.Store, reason backup.Reason, seq int64) (string, error) {
	m.backups.Lock()
	defer m.backups.Unlock()
	return backup.Add(ctx, m.loc, store, reason, seq)
}
