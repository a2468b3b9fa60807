package memory

import (
	"context"
	"fmt"
	"sync"
	"time"

	"loregraph/datastore"
)

// Extra is a piece of data kept with the memory, outside its graph and journal.
type Extra = datastore.Extra

// Extras reads the entries of one space.
func (m *Memory) Extras(ctx context.Context, space string, visit func(Extra)) error {
	return m.withStore(ctx, func(store datastore.Store) error { return store.Extras(ctx, space, visit) })
}

// SaveExtras stores entries, and deletes those with no value.
func (m *Memory) SaveExtras(ctx context.Context, entries ...Extra) error {
	return m.withStore(ctx, func(store datastore.Store) error { return m.saveExtras(ctx, store, entries...) })
}

func (m *Memory) saveExtras(ctx context.Context, store datastore.Store, entries ...Extra) error {
	if err := m.MayStore(); err != nil {
		return err
	}
	err := store.SaveExtras(ctx, entries)
	m.peers.saves.Add(1)
	if err == nil {
		return nil
	}
	if datastore.IsUncertain(err) {
		m.suspect.Store(true)
	}
	return fmt.Errorf("nothing was stored: %w", err)
}

// Track keeps a service's cache of one small space up to date. It calls take with
// all entries of the space: once now, and each second if other servers may change
// them. take runs with cache locked.
func (s *Scope) Track(space string, cache sync.Locker, take func([]Extra)) error {
	read := func(ctx context.Context, current func() bool) error {
		var entries []Extra
		err := s.Extras(ctx, space, func(e Extra) { entries = append(entries, e) })
		cache.Lock()
		defer cache.Unlock()
		if err == nil && current() {
			take(entries)
		}
		return err
	}
	if err := read(context.Background(), func() bool { return true }); err != nil || !s.Shared() {
		return err
	}
	s.Go(func(ctx context.Context) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
			// What this process saves meanwhile is newer than what is read. After a failure the cache stays.
			saves := s.peers.saves.Load()
			_ = read(ctx, func() bool { return s.peers.saves.Load() == saves })
		}
	})
	return nil
}
