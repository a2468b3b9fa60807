package memory

import (
	"context"
	"fmt"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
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
// nothing is stored. build must not call Update or a Service.
func (m *Memory) Update(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	if err := m.away(); err != nil {
		return err
	}
	m.writing.Lock()
	defer m.writing.Unlock()
	if err := m.prepare(ctx, who); err != nil {
		return err
	}
	return m.update(ctx, who, op, build)
}

// prepare makes sure that a write can and should go ahead. The caller holds writing.
func (m *Memory) prepare(ctx context.Context, who caller.Caller) error {
	if m.state == nil {
		return m.closedError()
	}
	if err := m.InPlace(); err != nil {
		return err
	}
	if m.peers != nil {
		if err := m.takeTurn(ctx); err != nil {
			return fmt.Errorf("nothing was stored: %w", err)
		}
	} else if m.suspect.Load() {
		if err := m.load(ctx); err != nil {
			return fmt.Errorf("nothing was stored: %w", err)
		}
	}
	if err := m.checkRepeat(ctx, who); err != nil {
		return err
	}
	return ctx.Err()
}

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

func (m *Memory) update(ctx context.Context, who caller.Caller, op string, build func(*Change) error) error {
	c := &Change{base: m.state, clock: &m.clock, schema: m.state.Schema}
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
	if c.needsBackup && m.peers == nil {
		if _, err := m.autoBackup(ctx, m.store, backup.BeforeMigration, m.state.Seq); err != nil {
			return fmt.Errorf("nothing was changed, because the backup before a migration failed: %w", err)
		}
	}
	record := m.record(c, who, op)
	if c.schema != m.state.Schema {
		record.SchemaBefore, record.SchemaAfter = m.state.Schema.YAML(), c.schema.YAML()
	}
	newMirror := record.SchemaAfter != "" && m.peers == nil
	if newMirror {
		record.Extras = append(record.Extras, m.mirror.expect(c.schema))
	}
	if err := m.commit(ctx, c.schema, record); err != nil {
		return err
	}
	if newMirror {
		m.writeMirror(ctx)
	}
	return nil
}

func (m *Memory) record(c *Change, who caller.Caller, op string) *datastore.Change {
	record := &datastore.Change{Header: m.header(who, op), Delta: c.Delta(), Extras: c.extras}
	record.Seq += c.ahead
	record.Undoes = c.undoes
	if who.RequestID != "" {
		record.Reply = c.reply
	}
	return record
}

// header starts the record of the next change.
func (m *Memory) header(who caller.Caller, op string) datastore.Header {
	return m.headerAfter(m.state.Seq, who, op)
}

func (m *Memory) headerAfter(seq int64, who caller.Caller, op string) datastore.Header {
	return datastore.Header{
		Seq: seq + 1, At: m.clock.Tick(), Op: op,
		Client: storable(who.Client), Connection: storable(who.Connection), RequestID: who.RequestID,
	}
}

// storable mends a name that came from a command line in another encoding.
func storable(name string) string { return strings.ToValidUTF8(name, "?") }

// commit stores changes, and then shows them to readers.
func (m *Memory) commit(ctx context.Context, next *schema.Schema, records ...*datastore.Change) error {
	if err := m.MayStore(); err != nil {
		return err
	}
	last := records[len(records)-1]
	if err := m.store.Commit(ctx, records...); err != nil {
		return m.settle(ctx, last.Seq, err)
	}
	m.show(next, records)
	return nil
}

// show applies stored changes to the projection. The caller holds writing.
func (m *Memory) show(next *schema.Schema, records []*datastore.Change) {
	last := records[len(records)-1]
	m.mu.Lock()
	defer m.mu.Unlock()
	// A panic in an index must neither keep the lock nor leave half a change for good.
	suspect := m.suspect.Swap(true)
	for _, record := range records {
		if !record.JournalOnly {
			m.state.apply(record.Delta)
		}
	}
	m.state.Schema, m.state.Seq, m.state.at = next, last.Seq, last.At
	m.suspect.Store(suspect)
	m.announce()
}

// settle finds out what became of the change seq, whose commit failed. It may
// be in the log all the same, if what failed was the checkpoint after it.
func (m *Memory) settle(ctx context.Context, seq int64, failure error) error {
	m.log.Error("a write failed", "error", failure)
	if m.peers != nil { // its store has found out already, and the number may be another server's
		return failure
	}
	if err := m.InPlace(); err != nil { // loading would make an empty memory at the old path
		m.suspect.Store(true)
		return fmt.Errorf("the change may not have been stored: %w", err)
	}
	if err := m.load(ctx); err != nil {
		return fmt.Errorf("the change may not have been stored; history will tell once this is mended: %w", failure)
	}
	if m.state.Seq < seq {
		return fmt.Errorf("the change was not stored: %w", failure)
	}
	return nil
}
