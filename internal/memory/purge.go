package memory

import (
	"context"
	"errors"
	"fmt"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/schemafile"
)

// Planner says what a purge erases. It is asked about the memory first, and
// then about each backup. It returns nil for records that hold nothing to erase.
type Planner interface {
	Plan(datastore.Holdings) (datastore.Eraser, error)
}

// Purged is what a purge did, and what it could not do.
type Purged struct {
	Seq int64 // 0 if only backups held anything
	// Cleaned are the automatic backups that were rewritten.
	Cleaned []string
	// Remaining are the files that could not be read or rewritten, and Problems say why.
	Remaining []string
	Problems  []string
}

// ErrNothingToPurge says that neither the memory nor its backups hold what was to be erased.
var ErrNothingToPurge = errors.New("there is nothing to purge")

// PreviewPurge lets a planner see the memory, and changes nothing. Writes go on
// while it reads the journal, which takes seconds in a large memory.
func (m *Memory) PreviewPurge(ctx context.Context, planner Planner) error {
	var records datastore.Holdings
	err := m.Update(ctx, caller.Caller{}, "", func(c *Change) error { // this change stays empty
		seq := c.base.Seq
		records = m.records(ctx)
		records.Journal = func(visit func(*datastore.Record) error) error {
			return m.withStore(ctx, func(store datastore.Store) error { return store.Changes(ctx, 0, seq, visit) })
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = planner.Plan(records)
	return err
}

// Purge erases something from the graph, the journal, the bytes of the file
// and the automatic backups. It can't be undone. reply makes the answer for a
// caller that repeats the request, which must not quote what is erased.
func (m *Memory) Purge(ctx context.Context, who caller.Caller, planner Planner, reply func(*Purged) string) (*Purged, error) {
	m.lock()
	defer m.unlock()
	m.backups.Lock() // a backup under way must be among those cleaned
	defer m.backups.Unlock()
	if err := m.prepare(ctx, who); err != nil {
		return nil, err
	}
	if err := m.MayStore(); err != nil {
		return nil, err
	}
	eraser, err := planner.Plan(m.records(ctx))
	if err != nil {
		return nil, err
	}
	// The backups go first. If this is cut short, the memory's journal still
	// tells a second try by which former ids they know the item.
	ctx = context.WithoutCancel(ctx)
	purged := &Purged{}
	failed := func(path string, err error) {
		purged.Remaining = append(purged.Remaining, path)
		purged.Problems = append(purged.Problems, fmt.Sprintf("%s could not be cleaned, and may still hold it: %s", path, m.loc.Explain(err)))
	}
	m.loc.ClearDrafts() // half a backup may hold it too
	purged.Cleaned = backup.Purge(ctx, m.loc, planner.Plan, failed)
	if eraser == nil {
		if len(purged.Cleaned)+len(purged.Remaining) == 0 {
			return nil, ErrNothingToPurge
		}
		return purged, nil
	}
	header := m.headerAfter(m.state.Seq, who, PurgeOp)
	purged.Seq = header.Seq
	header.Reply = reply(purged)
	if err := m.erase(ctx, eraser, header, purged); err != nil {
		return nil, err
	}
	for _, path := range append([]string{m.schemaFile.Path()}, backup.SchemaCopies(m.loc)...) {
		if err := schemafile.Erase(path, eraser.YAML); err != nil {
			failed(path, err)
		}
	}
	m.syncSchemaFile(ctx)
	return purged, nil
}

// records returns what the memory holds. Only the writer may use them.
func (m *Memory) records(ctx context.Context) datastore.Holdings {
	return datastore.Holdings{
		Nodes: m.state.Graph.SortedNodes(), Edges: m.state.Graph.SortedEdges(), Schema: m.state.Schema.YAML(),
		Journal: func(visit func(*datastore.Record) error) error { return m.store.Changes(ctx, 0, m.state.Seq, visit) },
	}
}

// erase purges the store, and reloads the memory.
func (m *Memory) erase(ctx context.Context, eraser datastore.Eraser, header datastore.Header, purged *Purged) error {
	failure := m.store.Purge(ctx, eraser, header)
	if errors.Is(failure, datastore.ErrBytesRemain) {
		purged.Problems = append(purged.Problems, failure.Error())
		failure = nil
	}
	if failure != nil && !datastore.IsUncertain(failure) {
		return failure
	}
	err := m.reload(ctx)
	switch {
	case failure == nil:
		return err
	case err == nil && m.state.Seq < header.Seq:
		return fmt.Errorf("nothing was purged from the memory itself: %w", failure)
	}
	return fault.ForPerson(fault.New(fault.Unavailable, "the purge is unfinished, and the file may still hold the erased bytes. Mend the cause, and run %s to finish it: %v", fault.Command("check"), failure),
		"Erasing stopped halfway, and the file may still hold it (%v). Mend the cause, and run “loregraph check” to finish.", failure)
}
