package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/schema"
)

const restoreOp = "restore"

// Restore replaces the memory with a backup, and returns where it has kept the
// file that it replaced. It also works on a memory too damaged to open.
func (m *Memory) Restore(ctx context.Context, who caller.Caller, backup string) (kept string, err error) {
	if m.loc.Shared() {
		return "", fault.Invalid("restore can't replace a memory in PostgreSQL. Bring the backup in under a new name with `loregraph copy FILE postgres://…#NAME`, or use the database's own restore")
	}
	if disk.SameFile(backup, m.loc.Path) {
		return "", fault.Invalid("%s is the memory itself. Name a backup; `loregraph doctor` lists them", backup)
	}
	m.services.stop(false)
	defer m.services.stop(false) // any started meanwhile saw the old memory
	m.writing.Lock()
	defer m.writing.Unlock()
	kept, err = m.restore(ctx, who, backup)
	if err != nil {
		return kept, err
	}
	return kept, disk.Remove(m.loc.RestoreFile())
}

func (m *Memory) restore(ctx context.Context, who caller.Caller, backup string) (kept string, err error) {
	if m.state != nil && !m.suspect.Load() {
		err := m.checkRepeat(ctx, who)
		if repeat, ok := errors.AsType[*RepeatedError](err); ok {
			return repeat.Reply, nil
		} else if err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(m.loc.Folder(), disk.FolderMode); err != nil {
		return "", err
	}
	if kept, err = m.safetyCopyPath(ctx); err != nil {
		return "", err
	}
	incoming, discard, err := disk.NewDraft(m.loc.Path)
	if err != nil {
		return "", err
	}
	defer discard()
	if err := m.stage(ctx, who, backup, incoming, kept); err != nil {
		return "", err
	}
	if err := m.MayStore(); err != nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx)
	m.suspect.Store(true)
	m.closeStore()
	if _, err := datastore.FileFormat(ctx, m.loc.Path); errors.Is(err, datastore.ErrHeld) {
		return "", err
	}
	if err = m.setAside(kept); err == nil {
		err = disk.Publish(incoming, m.loc.Path)
	}
	if err != nil {
		return "", fmt.Errorf("the memory was not replaced: %w", err)
	}
	if err := m.reopen(ctx, false); err != nil {
		return kept, err
	}
	m.syncMirror(ctx)
	return kept, nil
}

// safetyCopyPath names the copy of what a restore replaces. If an earlier
// restore was cut short after it had replaced the memory, that is the copy it made.
func (m *Memory) safetyCopyPath(ctx context.Context) (string, error) {
	if name, err := os.ReadFile(m.loc.RestoreFile()); err == nil {
		for _, b := range backup.List(m.loc) {
			if filepath.Base(b.Path) == string(name) && m.holdsOnlyARestore(ctx) {
				return b.Path, nil
			}
		}
	}
	if !m.loc.Exists() {
		return "", nil
	}
	var seq int64
	if m.state != nil {
		seq = m.state.Seq
	}
	return backup.NewPath(m.loc, backup.BeforeRestore, seq)
}

// holdsOnlyARestore reports whether the file is as a restore leaves it: emptied
// half-way, or replaced with nothing written since.
func (m *Memory) holdsOnlyARestore(ctx context.Context) bool {
	if info, err := os.Stat(m.loc.Path); err == nil && info.Size() == 0 {
		return true
	}
	if m.state == nil {
		return false
	}
	last, err := m.store.Headers(ctx, Filter{Limit: 1})
	return err == nil && len(last) == 1 && last[0].Op == restoreOp
}

// stage copies the backup to incoming, brings it to the present format, and
// proves that it opens. It also journals the restore there, so that one rename
// both replaces the memory and tells a repeated request that this is done.
func (m *Memory) stage(ctx context.Context, who caller.Caller, backup, incoming, kept string) error {
	if err := datastore.CopyFile(ctx, backup, incoming); err != nil {
		return err
	}
	defer func() { _ = datastore.RemoveLogs(incoming) }()
	store, err := datastore.Open(ctx, incoming, datastore.Setup{Start: func(adopted bool) *datastore.Change { return m.firstChange(adopted, backup) }})
	if err != nil {
		return err
	}
	defer store.Close()
	contents, err := store.Load(ctx)
	if err != nil {
		return err
	}
	if _, err := schema.Parse(contents.Schema); err != nil {
		return fault.New(fault.Unavailable, "the schema in %s is damaged (%v). Try another backup", backup, err)
	}
	m.clock.Observe(contents.At)
	// Callers still hold numbers of the replaced changes, so none is used again.
	last := contents.Seq
	if m.state != nil {
		last = max(last, m.state.Seq)
	}
	record := &datastore.Change{Header: m.headerAfter(last, who, restoreOp)}
	record.Reply = kept
	if err := store.Commit(ctx, record); err != nil {
		return err
	}
	return datastore.Checkpoint(ctx, store)
}

// setAside copies the closed file byte for byte, with its logs and schema
// file. It then clears those, since they don't belong with the restored file.
func (m *Memory) setAside(kept string) error {
	if kept == "" {
		return nil
	}
	// A file that has lost its mark may have become another program's, so its place is no evidence here.
	mirror := findMirror(m.loc, mirrorRecord{Hashes: m.mirror.record.Hashes})
	if !disk.Exists(kept) {
		if err := disk.Copy(mirror, location.Location{Path: kept}.OwnSchemaFile()); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := datastore.CopyBytes(m.loc.Path, kept); err != nil {
			return err
		}
	}
	if err := disk.WriteText(m.loc.RestoreFile(), filepath.Base(kept)); err != nil {
		return err
	}
	// Without its log the file would pass for a sound, older memory after a crash here.
	if disk.Exists(m.loc.LogFile()) {
		if err := disk.WriteText(m.loc.Path, ""); err != nil {
			return err
		}
	}
	if err := datastore.RemoveLogs(m.loc.Path); err != nil {
		return err
	}
	// The bare mark keeps this memory's claim to the file.
	return disk.WriteText(mirror, markLine(filepath.Base(m.loc.Path)))
}
