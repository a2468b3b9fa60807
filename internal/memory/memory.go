// Package memory is one open memory: its state in RAM, the one way to write
// (update.go), and the journal with what rests on it: history, undo and the past.
package memory

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"loregraph/datastore"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/internal/schemafile"
	"loregraph/internal/wording"
)

// Memory is safe for concurrent use. One process at a time may have a file
// open; keeping others away is the caller's job.
type Memory struct {
	loc         location.Location
	log         *slog.Logger
	clock       moment.Clock
	schemaFile  *schemafile.File
	coordinator datastore.Coordinator // the store, if it is shared; never replaced after Open

	// writing is held from the start of a change until it shows in state. Its holder
	// is "the writer", and may use store and state without mu, since nobody else alters them.
	writing sync.Mutex
	waiting writeQueue
	mu      sync.RWMutex
	store   datastore.Store
	state   *State
	changed chan struct{} // closed and replaced after each change

	// suspect says that state may differ from what is stored, as after a failed
	// commit. The next write then reloads it first.
	suspect atomic.Bool

	// rehearsing marks a memory that only tells whether a call would store anything.
	rehearsing   bool
	triedToStore atomic.Bool

	peers    peers
	past     atomic.Pointer[pastState] // the last one read, since questions about one time come in runs
	replaced chan struct{}
	backups  sync.Mutex // held while an automatic backup is made or cleaned
	// daily is held from the question whether a backup is due until it is made, or two callers would make one each.
	daily sync.Mutex
}

// New returns a memory that is not open yet.
func New(loc location.Location, log *slog.Logger) *Memory {
	m := &Memory{loc: loc, log: log, coordinator: datastore.Alone, changed: make(chan struct{}), replaced: make(chan struct{}, 1)}
	m.schemaFile = schemafile.New(loc, log, func(entries []Extra) error {
		return m.saveExtras(context.Background(), m.store, entries...)
	})
	return m
}

// lock makes the caller the writer.
func (m *Memory) lock() { m.writing.Lock() }

// unlock lets the next writer in, whether of this process or of another.
func (m *Memory) unlock() {
	m.coordinator.Unlock()
	m.writing.Unlock()
}

// Location returns where the memory is kept.
func (m *Memory) Location() location.Location { return m.loc }

// Log returns the log for work done on this memory.
func (m *Memory) Log() *slog.Logger { return m.log }

// Now returns the present, at which what was just written holds.
func (m *Memory) Now() moment.Time { return m.clock.Now() }

// Read shows the present state to look. Writes wait meanwhile, so long work
// belongs on a Snapshot. look must not call the Memory's other methods, Now aside.
func (m *Memory) Read(look func(*State) error) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.state == nil {
		return m.closedError()
	}
	return look(m.state)
}

// Snapshot returns a copy of the present state that later writes leave alone.
func (m *Memory) Snapshot() (snapshot *State, err error) {
	err = m.Read(func(s *State) error {
		snapshot = &State{Graph: s.Graph.Clone(), Schema: s.Schema, Seq: s.Seq, at: s.at, began: s.began}
		return nil
	})
	return snapshot, err
}

// position returns the latest change that reads show.
func (m *Memory) position() (p Position, err error) {
	err = m.Read(func(s *State) error {
		p = s.Position()
		return nil
	})
	return p, err
}

// Changed returns a channel that closes at the next change.
func (m *Memory) Changed() <-chan struct{} {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.changed
}

// announce wakes those who wait on Changed. The caller holds mu.
func (m *Memory) announce() {
	close(m.changed)
	m.changed = make(chan struct{})
}

func (m *Memory) closedError() error {
	return fault.ForPerson(fault.New(fault.Unavailable, "the memory %s is not open. %s says why", fault.Quote(m.loc.Name), fault.Command("doctor")),
		"The memory %s can't be opened. The command “loregraph doctor” says why.", wording.Quote(m.loc.Name))
}
