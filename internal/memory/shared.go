package memory

import (
	"context"
	"slices"
	"sync"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
)

// A commit is shared by so many writes, or until they have touched so many
// items, as each write begins from a copy of what the earlier ones did.
const (
	maxSharers     = 64
	maxSharedItems = 1000
	// maxSharedBytes keeps a large write, which may not fit on the disk, from
	// taking small ones down with it.
	maxSharedBytes = 32 << 10
)

// write is one caller's wait for a commit.
type write struct {
	ctx   context.Context
	who   caller.Caller
	op    string
	build func(*Change) error

	// These are guarded by the memory's writing lock.
	done     bool
	err      error
	panicked any
}

type waitingWrites struct {
	mu    sync.Mutex
	queue []*write
}

func (w *waitingWrites) add(next *write) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue = append(w.queue, next)
}

func (w *waitingWrites) take() (first *write) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.queue) > 0 {
		first, w.queue[0], w.queue = w.queue[0], nil, w.queue[1:]
	}
	return first
}

type inLineKey struct{}

// WhenInLine returns a context with which UpdateShared calls tell as soon as
// no later write can overtake this one.
func WhenInLine(ctx context.Context, tell func()) context.Context {
	return context.WithValue(ctx, inLineKey{}, tell)
}

// UpdateShared is Update for a write that may share its commit with others
// that are waiting, which is most of a write's cost. It is still a change of
// its own. build must leave the schema alone, and must not rely on Base, which
// lacks the writes ahead of it.
func (m *Memory) UpdateShared(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	// A retry's first attempt may be among those not yet in the journal.
	if who.Retry || m.away() != nil {
		return m.Update(ctx, who, op, build)
	}
	w := &write{ctx: ctx, who: who, op: op, build: build}
	m.waiting.add(w)
	if tell, ok := ctx.Value(inLineKey{}).(func()); ok && !m.rehearsing { // after a rehearsal the real write is still to come
		tell()
	}
	m.writing.Lock()
	defer m.writing.Unlock()
	for !w.done {
		m.commitWaiting(context.WithoutCancel(ctx))
	}
	if w.panicked != nil {
		panic(w.panicked) // in the goroutine whose fault it is
	}
	return w.err
}

var errInterrupted = fault.New(fault.Unavailable, "the write met a fault in Loregraph; history will tell whether it was stored")

// commitWaiting builds waiting writes one on another, and commits them together.
func (m *Memory) commitWaiting(ctx context.Context) {
	var sharers []*write
	var records []*datastore.Change
	outcome := errInterrupted
	defer func() {
		for _, w := range sharers {
			w.done = true
			// A refusal may rest on a write ahead, so it too falls with the commit.
			if outcome != nil {
				w.err = outcome
			}
		}
	}()
	failure := m.prepare(ctx, caller.Caller{})
	for items, bytes := 0, 0; len(sharers) < maxSharers && items < maxSharedItems; {
		w := m.waiting.take()
		if w == nil {
			break
		}
		sharers = append(sharers, w)
		if failure != nil {
			continue
		}
		c := m.changeAfter(records)
		if !w.try(c) || c.Seq() == 0 {
			continue
		}
		record := m.record(c, w.who, w.op)
		items += record.Len()
		bytes += storedBytes(record)
		// Among several servers a commit ends the turn. Another server could then write
		// before this record, which is built already, so there all go in one commit.
		if bytes > maxSharedBytes && len(records) > 0 && m.peers == nil {
			// The writes ahead are committed first. This one was built on them, so it falls if they do.
			failure = m.commit(ctx, m.state.Schema, records...)
			records = nil
			if failure != nil {
				break
			}
			for _, ahead := range sharers[:len(sharers)-1] {
				ahead.done = true
			}
			sharers = []*write{w}
		}
		records = append(records, record)
		// The search for duplicates reads a subject's facts from Base, and adds the nodes of Ahead. After a
		// merge has moved edges, it would miss the facts that the subject has gained, so the commit ends here.
		if bytes > maxSharedBytes || slices.ContainsFunc(record.Edges, isMoved) {
			break
		}
	}
	if len(records) > 0 {
		failure = m.commit(ctx, m.state.Schema, records...)
	}
	outcome = failure
}

// storedBytes estimates how much a change adds to the disk, by its largest part.
func storedBytes(c *datastore.Change) int {
	const perItem = 100
	bytes := perItem * c.Len()
	for _, p := range c.Nodes {
		bytes += len(p.Latest().Properties)
	}
	for _, p := range c.Edges {
		bytes += len(p.Latest().Properties)
	}
	return bytes
}

func isMoved(p graph.Pair[graph.Edge]) bool {
	return p.Before != nil && p.After != nil && (p.Before.SourceID != p.After.SourceID || p.Before.TargetID != p.After.TargetID)
}

func (w *write) try(c *Change) (built bool) {
	defer func() { w.panicked = recover() }()
	w.err = w.build(c)
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err == nil
}

// changeAfter starts a change that sees the earlier ones as if they were stored.
func (m *Memory) changeAfter(earlier []*datastore.Change) *Change {
	c := m.stack(earlier)
	c.nodes.settle()
	c.edges.settle()
	return c
}

// Ahead returns, by id, the nodes that Base lacks or has out of date, as the
// earlier writes of a shared commit left them. A deleted one is nil.
func (c *Change) Ahead() map[string]*graph.Node {
	if c.ahead == 0 {
		return nil
	}
	nodes := map[string]*graph.Node{}
	for id, i := range c.nodes.place {
		if n := c.nodes.pairs[i].Before; n != c.base.Graph.Node(id) {
			nodes[id] = n
		}
	}
	return nodes
}

// stack returns a change that does to the projection what the earlier ones do together.
func (m *Memory) stack(earlier []*datastore.Change) *Change {
	c := &Change{base: m.state, clock: &m.clock, schema: m.state.Schema, ahead: int64(len(earlier))}
	for _, record := range earlier {
		for _, p := range record.Nodes {
			c.putNode(p.Latest().ID, p.After)
		}
		for _, p := range record.Edges {
			c.putEdge(p.Latest().ID, p.After)
		}
	}
	return c
}
