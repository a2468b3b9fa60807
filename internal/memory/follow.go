package memory

import (
	"context"

	"loregraph/datastore"
	"loregraph/schema"
)

// follow keeps the projection up with what other servers write.
func (m *Memory) follow(ctx context.Context) {
	p := m.peers
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.wake:
		}
		m.look(ctx)
		if p.replaced.Swap(false) {
			m.services.stop(false)
		}
	}
}

func (m *Memory) look(ctx context.Context) {
	m.writing.Lock()
	defer m.writing.Unlock()
	p := m.peers
	if !p.poll.Swap(false) && p.heard.Load() <= m.state.Seq {
		return
	}
	err := m.catchUp(ctx)
	switch was := p.behind.Swap(err != nil); {
	case err != nil && !was && ctx.Err() == nil:
		m.log.Warn("lost touch with the database; writes fail and reads may be stale until it is back", "error", err)
	case err == nil && was:
		m.log.Info("the database is back")
	}
}

// catchUp takes in the changes that the projection lacks. The caller holds writing.
func (m *Memory) catchUp(ctx context.Context) error {
	// All servers go by the database's clock, so what one has just written holds on the others.
	m.clock.SetSkew(m.peers.store.Skew())
	var missed []*datastore.Change
	next, rewritten := m.state.Schema, m.suspect.Load()
	follows, err := m.peers.store.Since(ctx, m.state.Seq, m.state.at, func(c *datastore.Change) (err error) {
		// After these the journal does not lead from the projection to the tables.
		rewritten = rewritten || c.Purged > 0 || c.Op == acceptOp
		if missed = append(missed, c); c.SchemaAfter != "" {
			next, err = schema.Parse(c.SchemaAfter)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case rewritten || !follows:
		if err := m.load(ctx); err != nil {
			return err
		}
		m.peers.replaced.Store(true)
		m.peers.hear(m.state.Seq)
	case len(missed) > 0:
		last := missed[len(missed)-1].Header
		m.clock.Observe(last.At)
		m.show(next, []*datastore.Change{{Header: last, Delta: m.stack(missed).Delta()}})
	}
	return nil
}
