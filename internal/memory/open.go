package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/schema"

	"loregraph"
)

// Open loads the memory, and creates it if it does not exist.
func (m *Memory) Open(ctx context.Context) error {
	m.loc.ClearDrafts()
	backup.ClearOrphanLogs(m.loc)
	m.lock()
	err := m.reload(ctx)
	m.unlock()
	if err != nil {
		return err
	}
	if m.Shared() {
		m.startFollowing()
	}
	m.Refresh(ctx)
	return nil
}

// reload opens the store afresh, and replaces the state with what it holds. It is for the writer.
func (m *Memory) reload(ctx context.Context) error { return m.load(ctx, true) }

// load is reload. Without keepUnsaved, it gives up any changes that only the state holds.
func (m *Memory) load(ctx context.Context, keepUnsaved bool) (err error) {
	m.suspect.Store(true)
	var store datastore.Store
	if m.store == nil {
		store, err = m.loc.Open(ctx, datastore.Setup{
			Start:         m.firstChange(m.loc.Path),
			UpgradeBackup: func() error { return backup.AddBeforeUpgrade(m.loc) },
		})
	} else {
		store, err = m.store.Reopen(ctx)
	}
	if err != nil {
		return err
	}
	if keepUnsaved && m.store != nil && m.store.LostChanges() {
		err = m.recoverUnsaved(ctx, store)
	}
	if err == nil {
		err = m.loadState(ctx, store)
	}
	if err != nil && store != m.store {
		_ = store.Close()
	}
	return err
}

// firstChange returns the maker of a journal's first entry, which gives the memory its
// schema. An adopted file, which mcp-memory-graphdb wrote at origin, takes the one beside it.
func (m *Memory) firstChange(origin string) func(adopted bool) *datastore.Record {
	return func(adopted bool) *datastore.Record {
		start := &datastore.Record{Header: datastore.Header{At: m.clock.Tick(), Op: "create"}, SchemaAfter: loregraph.DefaultSchema}
		if parsed, err := schema.Parse(start.SchemaAfter); err == nil {
			start.SchemaAfter = parsed.YAML()
		}
		if adopted {
			start.Op = "adopt"
			m.schemaFile.Adopt(origin, start)
		}
		return start
	}
}

// loadState reads the store, and makes it and its contents the memory's.
func (m *Memory) loadState(ctx context.Context, store datastore.Store) error {
	contents, err := store.Load(ctx)
	if err != nil {
		return err
	}
	// Another server may have dropped the memory and made a new one. A memory with
	// no changes yet is an exception: a copy may fill it, and brings its own journal.
	if m.Shared() && m.state != nil && m.state.Seq > 0 && m.state.began != contents.Began {
		return m.loc.ReplacedError()
	}
	current, err := schema.Parse(contents.Schema)
	if err != nil {
		return fault.New(fault.Unavailable, "the schema stored in %s is damaged (%v). %s brings a backup back", m.loc.Path, err, fault.Command("restore FILE"))
	}
	if err := m.schemaFile.Load(ctx, store); err != nil {
		return err
	}
	m.clock.SetSkew(store.Skew())
	m.clock.Observe(contents.At)
	state := &State{Graph: graph.New(contents.Nodes, contents.Edges), Schema: current, Seq: contents.Seq, at: contents.At, began: contents.Began}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store, m.state = store, state
	m.past.Store(nil)
	m.suspect.Store(false)
	m.announce()
	return nil
}

// recoverUnsaved stores what the state in RAM holds and a reopened file lacks.
// That happens when the log is deleted while the disk is too full for a
// checkpoint. The lost changes come back as one, under the number of the last,
// so that no number is used twice.
func (m *Memory) recoverUnsaved(ctx context.Context, store datastore.Store) error {
	file, err := store.Load(ctx)
	if err != nil || file.Seq >= m.state.Seq {
		return err
	}
	var records []*datastore.Record
	for seq := file.Seq; seq < m.state.Seq; seq++ {
		records = append(records, &datastore.Record{Header: m.headerAfter(seq, caller.Caller{Client: "loregraph"}, "recover")})
	}
	last := records[len(records)-1]
	last.Delta = itemsOf(file.Nodes, file.Edges).changesTo(m.state.items())
	if text := m.state.Schema.YAML(); text != file.Schema {
		last.SchemaBefore, last.SchemaAfter = file.Schema, text
	}
	if err := store.Commit(ctx, records...); err != nil {
		return fmt.Errorf("the memory's log was deleted, so changes %d to %d are only in this process. Keep it running until a write succeeds: %w", file.Seq+1, m.state.Seq, err)
	}
	return nil
}

// withStore runs work beside the writer. If a purge, a restore or a reload has
// closed the store, it waits for the next one.
func (m *Memory) withStore(ctx context.Context, work func(datastore.Store) error) error {
	for {
		store := m.currentStore()
		if store == nil {
			return m.closedError()
		}
		err := work(store.Concurrent())
		if !errors.Is(err, datastore.ErrClosed) {
			return err
		}
		m.lock()
		failure := m.prepare(ctx, caller.Caller{})
		replaced := m.store != store
		m.unlock()
		if failure != nil || !replaced {
			return cmp.Or(failure, err)
		}
	}
}

// fromStore is withStore for work that has a result.
func fromStore[T any](ctx context.Context, m *Memory, work func(datastore.Store) (T, error)) (result T, err error) {
	err = m.withStore(ctx, func(store datastore.Store) error {
		result, err = work(store)
		return err
	})
	return result, err
}

func (m *Memory) currentStore() datastore.Store {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.store
}

// InPlace fails if the open file has been deleted, moved or replaced, since
// whatever is written to it then is lost.
func (m *Memory) InPlace() error {
	if store := m.currentStore(); store != nil {
		return store.InPlace()
	}
	return nil
}

// closeStore closes the store, if one is open. Reads go on from the state.
func (m *Memory) closeStore() {
	if m.store == nil {
		return
	}
	if err := m.store.Close(); err != nil {
		m.log.Warn("closing the memory failed", "error", err)
	}
}

// Close closes the store. End every Scope first.
func (m *Memory) Close() {
	if m.peers.jobs != nil {
		m.peers.jobs.End()
	}
	m.lock()
	defer m.unlock()
	m.closeStore()
	if m.store != nil && m.store.LostChanges() && m.InPlace() == nil {
		if err := m.reload(context.Background()); err != nil {
			m.log.Error("acknowledged changes could not be saved", "error", err)
		}
		m.closeStore()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store, m.state = nil, nil
}
