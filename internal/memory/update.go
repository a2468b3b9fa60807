package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/schema"
)

// RepeatedError answers a retry of a request that has been carried out already.
type RepeatedError struct {
	Seq   int64
	Reply string // empty if none was kept
}

func (e *RepeatedError) Error() string {
	return fmt.Sprintf("the request was carried out as change %d", e.Seq)
}

// UpdateFunc makes one change, as Update does. Work that writes by itself is
// given one, so that its changes pass the same checks as a caller's.
type UpdateFunc func(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error

// Update is the only way to write. It lets build make a change, commits that
// with its journal rows, and only then shows it to readers. If build fails,
// nothing is stored. build must not call Update.
func (m *Memory) Update(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	if err := m.coordinator.Unreachable(); err != nil { // fail now, rather than wait behind writes that can only fail
		return fmt.Errorf("nothing was stored: %w", err)
	}
	m.lock()
	defer m.unlock()
	if err := m.prepare(ctx, who); err != nil {
		return err
	}
	return m.update(ctx, who, op, build)
}

// prepare makes sure that a write can and should go ahead. It holds off other
// servers until unlock, so that the change is built on the newest state.
func (m *Memory) prepare(ctx context.Context, who caller.Caller) error {
	if m.state == nil {
		return m.closedError()
	}
	if err := m.store.InPlace(); err != nil {
		return err
	}
	err := m.coordinator.Lock(ctx)
	if err == nil {
		err = m.catchUp(ctx)
	}
	if err != nil {
		return fmt.Errorf("nothing was stored: %w", err)
	}
	return cmp.Or(m.checkRepeat(ctx, who), ctx.Err())
}

// checkRepeat fails with a RepeatedError if the journal has the request already.
func (m *Memory) checkRepeat(ctx context.Context, who caller.Caller) error {
	if !who.Retry || who.RequestID == "" {
		return nil
	}
	done, err := m.store.Headers(ctx, datastore.Filter{RequestID: who.RequestID, Limit: 1})
	if err != nil || len(done) == 0 {
		return err
	}
	return &RepeatedError{Seq: done[0].Seq, Reply: done[0].Reply}
}

// update builds one change and commits it. It is for the writer, after prepare.
func (m *Memory) update(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	c := m.newChange(nil)
	c.who = who
	if err := build(c); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil || c.discarded {
		return err
	}
	if c.Seq() == 0 {
		if len(c.extras) == 0 {
			return nil
		}
		return m.saveExtras(ctx, m.store, c.extras...)
	}
	if c.schema == m.state.Schema {
		return m.commit(ctx, c.schema, m.record(c, who, op))
	}
	if c.needsBackup && m.loc.BackupFolder() != "" {
		if _, err := m.addBackup(ctx, m.store, backup.BeforeMigration, m.state.Seq); err != nil {
			return fmt.Errorf("nothing was changed, because the backup before a migration failed: %w", err)
		}
	}
	record := m.record(c, who, op)
	record.SchemaBefore, record.SchemaAfter = m.state.Schema.YAML(), c.schema.YAML()
	record.Extras = append(record.Extras, m.schemaFile.Expect(c.schema)...)
	if err := m.commit(ctx, c.schema, record); err != nil {
		return err
	}
	m.schemaFile.Write(c.schema)
	return nil
}

// UpdateGrouped is Update for a write that may share its commit with others
// that are waiting, since the commit is most of a write's cost. It is still a
// change of its own. build must leave the schema alone, and must not rely on
// Base, which lacks the writes ahead of it in the commit.
func (m *Memory) UpdateGrouped(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	// A retry's first attempt may be among those not yet in the journal.
	if who.Retry || m.coordinator.Unreachable() != nil {
		return m.Update(ctx, who, op, build)
	}
	w := &write{ctx: ctx, who: who, op: op, build: build}
	m.waiting.add(w)
	m.lock()
	defer m.unlock()
	for !w.done { // an earlier writer may have committed this write with its own
		m.commitWaiting(context.WithoutCancel(ctx))
	}
	if w.panicked != nil {
		panic(w.panicked) // in the goroutine whose fault it is
	}
	return w.err
}

var errInterrupted = fault.ForPerson(fault.New(fault.Unavailable, "the write met a fault in Loregraph; history will tell whether it was stored"),
	"Loregraph met a fault of its own. Activity shows whether this was saved.")

// commitWaiting builds waiting writes one on another, and commits them together.
func (m *Memory) commitWaiting(ctx context.Context) {
	var batch []*write
	var records []*datastore.Record
	outcome := errInterrupted // stays if there is a panic
	defer func() {
		for _, w := range batch {
			w.done = true
			// Even a refusal gives way to a failed commit, since it may rest on a write that is now lost.
			w.err = cmp.Or(outcome, w.err)
		}
	}()
	failure := m.prepare(ctx, caller.Caller{})
	for items, bytes := 0, 0; len(batch) < maxGroupWrites && items < maxGroupItems; {
		w := m.waiting.take()
		if w == nil {
			break
		}
		batch = append(batch, w)
		if failure != nil {
			continue
		}
		c := m.newChange(records)
		c.who = w.who
		if !w.try(c) || c.Seq() == 0 {
			continue
		}
		record := m.record(c, w.who, w.op)
		items += record.Len()
		bytes += storedBytes(record)
		// A large write gets a commit of its own, after those ahead of it. Not so in a shared memory:
		// the first commit would let another server write before this record, which is built already.
		if bytes > maxGroupBytes && len(records) > 0 && !m.Shared() {
			failure = m.commit(ctx, m.state.Schema, records...)
			records = nil
			if failure != nil {
				break // this write was built on those, so it fails with them
			}
			for _, ahead := range batch[:len(batch)-1] {
				ahead.done = true
			}
			batch = []*write{w}
		}
		records = append(records, record)
		// Later writes learn of earlier ones' nodes from Ahead, but not of their edges. After a merge has
		// moved facts to another subject, a later write would not see them there, and could store a duplicate.
		if bytes > maxGroupBytes || slices.ContainsFunc(record.Edges, isMoved) {
			break
		}
	}
	if len(records) > 0 {
		failure = m.commit(ctx, m.state.Schema, records...)
	}
	outcome = failure
}

// record turns a change into what the store keeps of it.
func (m *Memory) record(c *Change, who caller.Caller, op string) *datastore.Record {
	record := &datastore.Record{Header: m.headerAfter(m.state.Seq+c.ahead, who, op), Delta: c.Delta(), Extras: c.extras}
	record.Undoes = c.undoes
	if who.RequestID != "" {
		record.Reply = c.reply
	}
	return record
}

// headerAfter starts the record of the change that follows the change seq.
func (m *Memory) headerAfter(seq int64, who caller.Caller, op string) datastore.Header {
	return datastore.Header{
		Seq: seq + 1, At: m.clock.Tick(), Op: op, RequestID: who.RequestID,
		// These may come from a command line in another encoding.
		Client: strings.ToValidUTF8(who.Client, "?"), Connection: strings.ToValidUTF8(who.Connection, "?"),
	}
}

// commit stores changes, and then shows them to readers.
func (m *Memory) commit(ctx context.Context, next *schema.Schema, records ...*datastore.Record) error {
	if err := m.MayStore(); err != nil {
		return err
	}
	err := m.store.Commit(ctx, records...)
	if err == nil {
		m.show(next, records...)
		return nil
	}
	m.log.Error("a write failed", "error", err)
	if datastore.IsUncertain(err) {
		return m.findOutcome(ctx, records[len(records)-1].Seq, err)
	}
	return err
}

// show applies stored changes to the state that readers see.
func (m *Memory) show(next *schema.Schema, records ...*datastore.Record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// If an index panics, the state holds half a change. It then stays suspect, and is reloaded.
	wasSuspect := m.suspect.Swap(true)
	for _, record := range records {
		m.state.take(record, next)
	}
	m.suspect.Store(wasSuspect)
	m.announce()
}

// findOutcome reloads the memory after the commit of the change seq has failed,
// and returns nil if the change was stored all the same.
func (m *Memory) findOutcome(ctx context.Context, seq int64, failure error) error {
	if err := m.store.InPlace(); err != nil { // reloading would make an empty memory at the old path
		m.suspect.Store(true)
		return fmt.Errorf("the change may not have been stored: %w", err)
	}
	if err := m.reload(ctx); err != nil {
		return fmt.Errorf("the change may not have been stored; history will tell once this is mended: %w", failure)
	}
	if m.state.Seq < seq {
		return fmt.Errorf("the change was not stored: %w", failure)
	}
	return nil
}

// Limits on a group commit. Each of its writes begins by replaying the earlier
// ones, so without them the work would grow with the square of their number.
const (
	maxGroupWrites = 64
	maxGroupItems  = 1000
	// maxGroupBytes keeps a large write, which may not fit on the disk, from
	// taking small ones down with it.
	maxGroupBytes = 32 << 10
)

// write is one call of UpdateGrouped.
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

// writeQueue holds the writes that wait for the writer's lock, in the order they came.
type writeQueue struct {
	mu     sync.Mutex
	writes []*write
}

func (q *writeQueue) add(next *write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.writes = append(q.writes, next)
}

func (q *writeQueue) take() (first *write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.writes) > 0 {
		first = q.writes[0]
		q.writes = slices.Delete(q.writes, 0, 1)
	}
	return first
}

// storedBytes estimates how much a change adds to the disk, by its largest part.
func storedBytes(c *datastore.Record) int {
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

// isMoved reports whether the edge now has another end.
func isMoved(p graph.Pair[graph.Edge]) bool {
	return p.Before != nil && p.After != nil && (p.Before.SourceID != p.After.SourceID || p.Before.TargetID != p.After.TargetID)
}

// try builds the write's change. A panic is kept for the write's own goroutine.
func (w *write) try(c *Change) (built bool) {
	defer func() { w.panicked = recover() }()
	w.err = w.build(c)
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err == nil
}
