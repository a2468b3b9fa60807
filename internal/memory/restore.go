package memory

import (
	"context"
	"errors"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/schema"
)

// Restore replaces the memory with the backup at from, and returns where it has
// kept the file that it replaced. It also works on a memory too damaged to open.
func (m *Memory) Restore(ctx context.Context, who caller.Caller, from string) (kept string, err error) {
	if err := backup.CheckRestore(m.loc, from); err != nil {
		return "", err
	}
	m.lock()
	defer m.unlock()
	if m.state != nil && !m.suspect.Load() {
		err = m.checkRepeat(ctx, who)
	}
	if repeat, ok := errors.AsType[*RepeatedError](err); ok {
		kept, err = repeat.Reply, nil
	} else if err == nil {
		kept, err = m.restore(ctx, who, from)
	}
	if err != nil {
		return kept, err
	}
	return kept, disk.Remove(m.loc.RestoreFile())
}

func (m *Memory) restore(ctx context.Context, who caller.Caller, from string) (kept string, err error) {
	var seq int64
	var justRestored bool
	if m.state != nil {
		seq = m.state.Seq
		last, _ := m.store.Headers(ctx, Filter{Limit: 1}) // a journal that can't be read gets a new safety copy
		justRestored = len(last) == 1 && last[0].Op == RestoreOp
	}
	kept, err = backup.SafetyCopyPath(m.loc, seq, justRestored)
	if err != nil {
		return "", err
	}
	incoming, discard, err := disk.NewDraft(m.loc.Path)
	if err != nil {
		return "", err
	}
	defer discard()
	// The restore is journalled in the copy of the backup. So one rename both
	// replaces the memory and tells a repeated request that this is done.
	setup := datastore.Setup{Start: m.firstChange(from)}
	err = duckdb.CopyAndCommit(ctx, from, incoming, setup, func(file *datastore.Contents) (*datastore.Record, error) {
		if _, err := schema.Parse(file.Schema); err != nil {
			return nil, fault.New(fault.Unavailable, "the schema in %s is damaged (%v). Try another backup", from, err)
		}
		m.clock.Observe(file.At)
		// Callers still hold numbers of the replaced changes, so none is used again.
		record := &datastore.Record{Header: m.headerAfter(max(file.Seq, seq), who, RestoreOp)}
		record.Reply = kept
		return record, m.MayStore()
	})
	if err != nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx)
	m.suspect.Store(true)
	m.closeStore()
	if err := backup.Replace(ctx, m.loc, m.schemaFile, incoming, kept); err != nil {
		return "", err
	}
	if err := m.load(ctx, false); err != nil {
		return kept, err
	}
	m.syncSchemaFile(ctx)
	return kept, nil
}
