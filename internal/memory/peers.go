package memory

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/datastore"
	"loregraph/internal/fault"
)

// peers is what a memory needs when other servers write to it too.
type peers struct {
	store  datastore.Shared // reads and writes for the holder of the writing lock
	beside datastore.Store  // for all others
	leave  func()           // stops following

	wake   chan struct{}
	heard  atomic.Int64 // the latest change announced
	poll   atomic.Bool  // look at the journal whatever was heard
	behind atomic.Bool  // the last look failed
	// replaced says that services may hold what a purge or a restore has removed.
	replaced atomic.Bool
	saves    atomic.Int64 // counts this process's saves of extras
}

// writeLock is the lock among this process's writers. Giving it up also ends
// their turn among servers.
type writeLock struct {
	sync.Mutex
	shared datastore.Shared
}

func (l *writeLock) Unlock() {
	if l.shared != nil {
		l.shared.EndTurn()
	}
	l.Mutex.Unlock()
}

// join opens a memory in PostgreSQL, and starts to follow it.
func (m *Memory) join(ctx context.Context) error {
	store, err := m.loc.Database().Open(ctx, m.loc.Name, m.creation())
	if err != nil {
		return err
	}
	following, stop := context.WithCancel(context.Background())
	var jobs sync.WaitGroup
	m.writing.shared = store
	m.peers = &peers{store: store, beside: store.Beside(), wake: make(chan struct{}, 1), leave: func() {
		stop()
		jobs.Wait()
	}}
	m.clock.SetSkew(store.Skew())
	if err := m.load(ctx); err != nil {
		stop()
		_ = store.Close()
		return err
	}
	jobs.Go(func() { store.Watch(following, m.peers.hear) })
	jobs.Go(func() { m.follow(following) })
	return nil
}

// hear has the follower catch up with the change seq, or with whatever is new if that is 0.
func (p *peers) hear(seq int64) {
	if seq == 0 {
		p.poll.Store(true)
	} else {
		p.heard.Store(seq)
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// takeTurn holds off other servers and catches up, so that a change is built
// and validated on the newest state. The caller holds writing.
func (m *Memory) takeTurn(ctx context.Context) error {
	if err := m.peers.store.TakeTurn(ctx); err != nil {
		return err
	}
	return m.catchUp(ctx)
}

// away spares a write the wait behind others that can only fail.
func (m *Memory) away() error {
	if m.peers == nil {
		return nil
	}
	if err := m.peers.store.Away(); err != nil {
		return fmt.Errorf("nothing was stored: %w", err)
	}
	return nil
}

// Shared reports whether other servers may write to the memory too.
func (m *Memory) Shared() bool { return m.peers != nil }

// Stale reports whether other servers may have made changes that this one can't see.
func (m *Memory) Stale() bool {
	return m.peers != nil && (m.peers.behind.Load() || m.peers.store.Away() != nil)
}

// RunForLeader says that this process lasts, and so may do the background work.
func (m *Memory) RunForLeader() {
	if m.peers != nil {
		m.peers.store.RunForLeader()
	}
}

// Leads reports whether background work falls to this process. Of the servers
// of a memory in PostgreSQL, one leads at a time.
func (m *Memory) Leads() bool { return m.peers == nil || m.peers.store.Leads() }

// Await waits briefly until reads show the change seq.
func (m *Memory) Await(ctx context.Context, seq int64) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for {
		changed := m.Changed()
		var have int64
		if err := m.Read(func(s *State) error { have = s.Seq; return nil }); err != nil || have >= seq {
			return err
		}
		if m.peers != nil && m.away() == nil {
			m.peers.hear(0)
			select {
			case <-changed:
				continue
			case <-ctx.Done():
			}
		}
		return fault.New(fault.Unavailable, "this server has seen changes up to %d, and not yet %d. Try again, or check that the number came from this memory", have, seq)
	}
}
