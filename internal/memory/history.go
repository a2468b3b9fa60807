package memory

import (
	"context"

	"loregraph/datastore"
	"loregraph/internal/fault"
)

// Filter picks changes from the journal.
type Filter = datastore.Filter

// Entry is one change as history tells it.
type Entry struct {
	*datastore.Record
	UndoneBy int64 // the undo that has reversed it, if that still stands
}

// History returns the changes that pass the filter, newest first.
func (m *Memory) History(ctx context.Context, filter Filter) ([]Entry, error) {
	return m.HistoryUnlessKnown(ctx, filter, func(int64) bool { return false })
}

// HistoryUnlessKnown is History, but gives only the header of a change that the caller knows already.
func (m *Memory) HistoryUnlessKnown(ctx context.Context, filter Filter, known func(seq int64) bool) ([]Entry, error) {
	return fromStore(ctx, m, func(store datastore.Store) ([]Entry, error) {
		headers, err := store.Headers(ctx, filter)
		if err != nil {
			return nil, err
		}
		undone, err := undoneBy(ctx, store)
		entries := make([]Entry, len(headers))
		for i := 0; err == nil && i < len(headers); i++ {
			entries[i].UndoneBy = undone[headers[i].Seq]
			entries[i].Record = &datastore.Record{Header: headers[i]}
			if !known(headers[i].Seq) {
				entries[i].Record, err = readChange(ctx, store, headers[i].Seq)
			}
		}
		return entries, err
	})
}

// Entry returns one change.
func (m *Memory) Entry(ctx context.Context, seq int64) (Entry, error) {
	entries, err := m.History(ctx, Filter{Below: seq + 1, Limit: 1})
	if err == nil && (len(entries) == 0 || entries[0].Seq != seq) {
		err = noSuchChange(seq)
	}
	if err != nil {
		return Entry{}, err
	}
	return entries[0], nil
}

func readChange(ctx context.Context, store datastore.Store, seq int64) (change *datastore.Record, err error) {
	err = store.Changes(ctx, seq, seq, func(c *datastore.Record) error {
		change = c
		return nil
	})
	if err == nil && (change == nil || seq < 1) {
		err = noSuchChange(seq)
	}
	return change, err
}

func noSuchChange(seq int64) error {
	return fault.ForPerson(fault.New(fault.NotFound, "there is no change %d. history lists the changes", seq),
		"This memory has no such change.")
}

// undoneBy maps each undone change to its undo. An undo that was itself
// undone does not count.
func undoneBy(ctx context.Context, store datastore.Store) (map[int64]int64, error) {
	undos, err := store.Headers(ctx, Filter{OnlyUndos: true})
	return UndoneBy(undos), err
}

// UndoneBy is undoneBy for a caller that has read the undos, newest first.
func UndoneBy(undos []datastore.Header) map[int64]int64 {
	undone := map[int64]int64{}
	for _, undo := range undos {
		if undone[undo.Seq] == 0 && undone[undo.Undoes] == 0 {
			undone[undo.Undoes] = undo.Seq
		}
	}
	return undone
}

// Headers is History without the items, which may be many.
func (m *Memory) Headers(ctx context.Context, filter Filter) ([]datastore.Header, error) {
	return fromStore(ctx, m, func(store datastore.Store) ([]datastore.Header, error) { return store.Headers(ctx, filter) })
}

// HeadersInUpdate is Headers for a change that is being built. In PostgreSQL it
// needs no second connection, which a pooler may not have.
func (m *Memory) HeadersInUpdate(ctx context.Context, filter Filter) ([]datastore.Header, error) {
	return m.store.Headers(ctx, filter)
}

// The names of operations that readers of the journal tell apart.
const (
	// CaptureOp stores what a hook has heard. Nobody asks for such a change, so it must not stand in the way of an undo.
	CaptureOp    = "capture"
	ImportOp     = "import"
	PurgeOp      = "purge"
	RestoreOp    = "restore"
	UpdateNodeOp = "update_node"
)
