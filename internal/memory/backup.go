package memory

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/moment"
)

// Reason is why an automatic backup was made.
type Reason string

// The reasons for a backup.
const (
	Daily           Reason = "daily"
	BeforeMigration Reason = "before-migration"
	BeforeUpgrade   Reason = "before-upgrade"
	BeforeRestore   Reason = "before-restore"
	BeforeEdits     Reason = "before-edits" // a person asked for it
)

// Backup is one automatic backup.
type Backup struct {
	Path   string      `json:"path"`
	Reason Reason      `json:"reason"`
	At     moment.Time `json:"at"`
	Change int64       `json:"change"`
}

const backupTime = "20060102T150405.000Z"

var backupName = regexp.MustCompile(`-(\d{8}T\d{6}\.\d{3}Z)-(daily|before-[a-z]+)-(\d+)\.duckdb$`)

// Backups lists the memory's automatic backups, newest first.
func (l Location) Backups() []Backup {
	entries, _ := os.ReadDir(l.BackupFolder()) // no folder, no backups
	backups := []Backup{}
	for _, entry := range entries {
		m := backupName.FindStringSubmatch(entry.Name())
		if m == nil || entry.Name() != l.stem()+m[0] {
			continue
		}
		at, _ := time.Parse(backupTime, m[1])
		seq, _ := strconv.ParseInt(m[3], 10, 64)
		backups = append(backups, Backup{filepath.Join(l.BackupFolder(), entry.Name()), Reason(m[2]), moment.Of(at), seq})
	}
	return sortNewestFirst(backups, moment.Now())
}

// clearOrphanLogs deletes the logs of automatic backups that were never
// finished. No backup may be under way, since its log is copied first.
func (l Location) clearOrphanLogs() {
	entries, _ := os.ReadDir(l.BackupFolder()) // no folder, no logs
	for _, entry := range entries {
		name, isLog := strings.CutSuffix(entry.Name(), logSuffix)
		path := filepath.Join(l.BackupFolder(), name)
		if isLog && name == l.stem()+backupName.FindString(name) && name != l.stem() && !disk.Exists(path) {
			_ = datastore.RemoveLogs(path) // the next start tries again
		}
	}
}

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
		path, err = m.autoBackup(ctx, store, BeforeEdits, seq)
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
	m.loc.clearDrafts() // a process that lasts would otherwise leave them until its next start
	if !isDailyDue(m.loc.Backups(), seq, last, moment.Now()) {
		return
	}
	err = m.withStore(ctx, func(store datastore.Store) error {
		_, err := m.autoBackup(ctx, store, Daily, seq)
		return err
	})
	if err != nil && ctx.Err() == nil {
		m.log.Warn("the daily backup failed", "error", err)
	}
}

func (m *Memory) autoBackup(ctx context.Context, store datastore.Store, reason Reason, seq int64) (string, error) {
	m.backups.Lock()
	defer m.backups.Unlock()
	path, err := m.backupPath(reason, seq)
	if err != nil {
		return "", err
	}
	if err := store.Backup(ctx, path); err != nil {
		return "", err
	}
	for _, b := range surplus(m.loc.Backups(), reason, seq, moment.Now()) {
		if b.Path != path {
			_ = os.Remove(b.Path) // the next backup tries again
		}
	}
	return path, nil
}

func (m *Memory) backupPath(reason Reason, seq int64) (string, error) {
	if m.loc.InDatabase() {
		return "", fault.Invalid("a memory in PostgreSQL has no folder of backups. Use the database's own backups, or `loregraph backup FILE`")
	}
	if err := os.MkdirAll(m.loc.BackupFolder(), disk.FolderMode); err != nil {
		return "", fault.New(fault.Unavailable, "can't create the folder for backups (%v). Give your user write access", err)
	}
	name := fmt.Sprintf("%s-%s-%s-%d%s", m.loc.stem(), time.Now().UTC().Format(backupTime), reason, seq, extension)
	return filepath.Join(m.loc.BackupFolder(), name), nil
}
