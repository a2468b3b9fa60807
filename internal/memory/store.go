package memory

import (
	"context"
	"errors"
	"time"

	"loregraph/datastore"
	"loregraph/internal/caller"
)

// openFile opens the database. It gives a dying owner a moment to let go of it.
func (m *Memory) openFile(ctx context.Context) (datastore.Store, error) {
	setup := datastore.Setup{
		Start:         func(adopted bool) *datastore.Change { return m.firstChange(adopted, m.loc.Path) },
		UpgradeBackup: m.upgradeBackup,
	}
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		store, err := datastore.Open(ctx, m.loc.Path, setup)
		if !errors.Is(err, datastore.ErrHeld) || pause > time.Second/2 {
			return store, err
		}
		time.Sleep(pause)
	}
}

// withStore runs work that needs no lock of the memory's. If a purge, a
// restore or a recovery has closed the store, it waits for the next one.
func (m *Memory) withStore(ctx context.Context, work func(datastore.Store) error) error {
	for {
		m.mu.RLock()
		store := m.store
		m.mu.RUnlock()
		if store == nil {
			return m.closedError()
		}
		if m.peers != nil {
			return work(m.peers.beside)
		}
		err := work(store)
		if !errors.Is(err, datastore.ErrClosed) {
			return err
		}
		m.writing.Lock()
		failure := m.prepare(ctx, caller.Caller{})
		replaced := m.store != store
		m.writing.Unlock()
		if failure != nil {
			return failure
		}
		if !replaced {
			return err
		}
	}
}

// HeadersInUpdate is Headers for a change that is being built. In PostgreSQL it
// needs no second connection, which a pooler may not have.
func (m *Memory) HeadersInUpdate(ctx context.Context, filter Filter) ([]datastore.Header, error) {
	return m.store.Headers(ctx, filter)
}

// InPlace fails if the open file has been deleted, moved or replaced, since
// whatever is written to it then is lost.
func (m *Memory) InPlace() error {
	if file := m.file.Load(); file == nil || file.Holds() {
		return nil
	}
	return datastore.MovedError(m.loc.Path)
}
