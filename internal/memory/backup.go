package memory

import (
	"context"
	"path/filepath"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/moment"
)

// Backup writes a copy that holds every change acknowledged before the call.
// Writes go on meanwhile.
func (m *Memory) Backup(ctx context.Context, path string, overwrite bool) error {
	if err := m.checkBackupTarget(ctx, path, overwrite); err != nil {
		return err
	}
	defer m.loc.WillWriteIn(filepath.Dir(path))()
	draft, discard, err := disk.NewDraft(path)
	if err != nil {
		return datastore.Explain(path, err)
	}
	defer discard()
	if err := m.withStore(ctx, func(store datastore.Store) error { return store.Backup(ctx, draft) }); err != nil {
		return err
	}
	// A large backup takes a while, in which somebody else may have taken the name.
	if err := m.checkBackupTarget(ctx, path, overwrite); err != nil {
		return err
	}
	if overwrite {
		return datastore.Explain(path, disk.Publish(draft, path))
	}
	return datastore.Explain(path, disk.PublishNew(draft, path))
}

// BackupNow adds a backup to the automatic ones, and returns its path.
func (m *Memory) BackupNow(ctx context.Context) (path string, err error) {
	var seq int64
	if err := m.Read(func(s *State) error { seq = s.Seq; return nil }); err != nil {
		return "", err
	}
	err = m.withStore(ctx, func(store datastore.Store) error {
		path, err = m.autoBackup(ctx, store, backup.BeforeEdits, seq)
		return err
	})
	return path, err
}

// BackupIfDue makes the daily backup, unless one was made within a day or
// nothing has changed since the last.
func (m *Memory) BackupIfDue(ctx context.Context) {
	m.daily.Lock()
	defer m.daily.Unlock()
	var seq int64
	var last moment.Time
	var blank bool
	err := m.Read(func(s *State) error {
		seq, last, blank = s.Seq, s.at, s.Seq == 0 && s.Graph.NodeCount() == 0
		return nil
	})
	if err != nil || blank || m.InPlace() != nil {
		return
	}
	m.loc.ClearDrafts() // a process that lasts would otherwise leave them until its next start
	if !backup.IsDue(m.loc, seq, last) {
		return
	}
	err = m.withStore(ctx, func(store datastore.Store) error {
		_, err := m.autoBackup(ctx, store, backup.Daily, seq)
		return err
	})
	if err != nil && ctx.Err() == nil {
		m.log.Warn("the daily backup failed", "error", err)
	}
}

func (m *Memory) autoBackup(ctx context.Context, store datastore.Store, reason backup.Reason, seq int64) (string, error) {
	m.backups.Lock()
	defer m.backups.Unlock()
	return backup.Add(ctx, m.loc, store, reason, seq)
}
