package memory

import (
	"context"
	"sync/atomic"
	"time"

	"loregraph/datastore"
	"loregraph/internal/fault"
	"loregraph/schema"
)

// peers keeps a shared memory up with what other servers write.
type peers struct {
	jobs   *Scope // nil unless the memory is shared
	wake   chan struct{}
	latest atomic.Int64 // the latest change that was announced
	poll   atomic.Bool  // read the journal, whatever was announced
	behind atomic.Bool  // the last try to catch up failed
	saves  atomic.Int64 // counts this process's saves of extras
}

// Shared reports whether other servers may write to the memory too.
func (m *Memory) Shared() bool { return m.loc.Shared() }

// Stale reports whether other servers may have made changes that this one can't see.
func (m *Memory) Stale() bool { return m.peers.behind.Load() || m.coordinator.Unreachable() != nil }

// RunForLeader says that this process lasts, and so may do the background work.
func (m *Memory) RunForLeader() { m.coordinator.RunForLeader() }

// Leads reports whether background work falls to this process. Of the servers
// of a shared memory, one leads at a time.
func (m *Memory) Leads() bool { return m.coordinator.Leads() }

func (m *Memory) startFollowing() {
	m.coordinator = m.store
	m.peers.wake = make(chan struct{}, 1)
	m.peers.jobs = m.NewScope()
	m.peers.jobs.Go(func(ctx context.Context) { m.coordinator.Watch(ctx, m.peers.notify) })
	m.peers.jobs.Go(m.follow)
}

// notify makes follow catch up with the change seq, or with whatever is new if that is 0.
func (p *peers) notify(seq int64) {
	if seq == 0 {
		p.poll.Store(true)
	} else {
		p.latest.Store(seq)
	}
	signal(p.wake)
}

// signal sends on a channel with room for one, unless the last signal has not been taken yet.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// follow catches up after each notify, until ctx ends.
func (m *Memory) follow(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.peers.wake:
		}
		m.followOnce(ctx)
	}
}

func (m *Memory) followOnce(ctx context.Context) {
	m.lock()
	defer m.unlock()
	if !m.peers.poll.Swap(false) && m.peers.latest.Load() <= m.state.Seq {
		return
	}
	err := m.catchUp(ctx)
	switch wasBehind := m.peers.behind.Swap(err != nil); {
	case err != nil && !wasBehind && ctx.Err() == nil:
		m.log.Warn("lost touch with the database; writes fail and reads may be stale until it is back", "error", err)
	case err == nil && wasBehind:
		m.log.Info("the database is back")
	}
}

// catchUp makes the state equal to what is stored. It is for the writer.
func (m *Memory) catchUp(ctx context.Context) error {
	// All servers go by the database's clock, so what one has just written holds on the others.
	m.clock.SetSkew(m.coordinator.Skew())
	var missed []*datastore.Record
	var rewritten bool
	next := m.state.Schema
	follows, err := m.coordinator.Since(ctx, m.state.Seq, m.state.at, func(c *datastore.Record) (err error) {
		missed = append(missed, c)
		// After these, applying the journal to the state would not give the tables' rows.
		rewritten = rewritten || c.Purged > 0 || c.Op == acceptOp
		if c.SchemaAfter != "" {
			next, err = schema.Parse(c.SchemaAfter)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case rewritten || !follows: // only another server can have done that
		if err := m.reload(ctx); err != nil {
			return err
		}
		signal(m.replaced)
	case m.suspect.Load():
		return m.reload(ctx)
	case len(missed) > 0:
		last := missed[len(missed)-1].Header
		m.clock.Observe(last.At)
		m.show(next, &datastore.Record{Header: last, Delta: m.replay(missed).Delta()})
	}
	return nil
}

// Await waits briefly until reads show the change seq.
func (m *Memory) Await(ctx context.Context, seq int64) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for {
		changed := m.Changed()
		have, err := m.position()
		if err != nil || have.Seq >= seq {
			return err
		}
		if m.Shared() && m.coordinator.Unreachable() == nil {
			m.peers.notify(0)
			select {
			case <-changed:
				continue
			case <-ctx.Done():
			}
		}
		return fault.New(fault.Unavailable, "this server has seen changes up to %d, and not yet %d. Try again, or check that the number came from this memory", have.Seq, seq)
	}
}
