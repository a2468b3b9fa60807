// Package memory is one open memory: its projection, the one write path, the
// journal and what is built on the journal, such as undo.
package memory

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Memory is safe for concurrent use. One process at a time may have a file
// open; keeping others away is the caller's job.
type Memory struct {
	loc   location.Location
	log   *slog.Logger
	clock moment.Clock

	// writing is held from the start of a change until it shows in state. Its
	// holder may read state without mu, since nobody else alters it.
	writing writeLock
	mu      sync.RWMutex
	store   datastore.Store
	state   *State
	changed chan struct{} // closed and replaced after each change

	// suspect is set by a failed commit, after which only a reload can tell
	// what the file holds.
	suspect atomic.Bool
	file    atomic.Pointer[disk.Pin] // the file that store has open
	// unsaved says that state may hold acknowledged changes that the file lacks. It is guarded by writing.
	unsaved bool

	// rehearsing marks a memory that only tells whether a call would store anything.
	rehearsing   bool
	triedToStore atomic.Bool

	peers    *peers // nil for a file
	waiting  waitingWrites
	mirror   mirror
	past     pastCache
	services services
	backups  sync.Mutex
	// daily is held from the question whether a backup is due until it is made, or two callers would make one each.
	daily sync.Mutex
}

// New returns a memory that is not open yet.
func New(loc location.Location, log *slog.Logger) *Memory {
	return &Memory{loc: loc, log: log, changed: make(chan struct{})}
}

// Open loads the memory, and creates it if it does not exist.
func (m *Memory) Open(ctx context.Context) error {
	m.loc.ClearDrafts()
	if m.loc.Shared() {
		return m.join(ctx)
	}
	backup.ClearOrphanLogs(m.loc)
	m.writing.Lock()
	err := m.load(ctx)
	m.writing.Unlock()
	if err == nil {
		m.Refresh(ctx)
	}
	return err
}

// load opens the store afresh and replaces the projection. The caller holds writing.
func (m *Memory) load(ctx context.Context) error {
	m.suspect.Store(true)
	if m.peers != nil {
		return m.project(ctx, m.peers.store)
	}
	m.closeStore()
	return m.reopen(ctx, m.unsaved)
}

// reopen opens the closed file. With keepUnsaved, it first gets the changes
// that only the projection holds. The caller holds writing.
func (m *Memory) reopen(ctx context.Context, keepUnsaved bool) error {
	m.file.Store(nil) // opening may finish a purge, which swaps the file
	if err := os.MkdirAll(m.loc.Folder(), disk.FolderMode); err != nil {
		return fault.New(fault.Unavailable, "can't create the memory's folder (%v). Set LOREGRAPH_HOME to a folder that you can write to", err)
	}
	ctx = context.WithoutCancel(ctx)
	store, err := m.openFile(ctx)
	if err != nil {
		return err
	}
	if keepUnsaved {
		err = m.recoverUnsaved(ctx, store)
	}
	if err == nil {
		err = m.project(ctx, store)
	}
	if err != nil {
		_ = store.Close()
		return err
	}
	m.unsaved = false
	m.file.Store(new(disk.PinFile(m.loc.Path)))
	return nil
}

// project replaces the projection with what the store holds.
func (m *Memory) project(ctx context.Context, store datastore.Store) error {
	state, err := m.read(ctx, store)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store, m.state = store, state
	m.past.clear()
	m.suspect.Store(false)
	m.announce()
	return nil
}

func (m *Memory) read(ctx context.Context, store datastore.Store) (*State, error) {
	contents, err := store.Load(ctx)
	if err != nil {
		return nil, err
	}
	// A copy may fill a memory in PostgreSQL that has no changes yet, and brings its own journal.
	if m.peers != nil && m.state != nil && m.state.Seq > 0 && m.state.began != contents.Began {
		return nil, m.loc.ReplacedError()
	}
	current, err := schema.Parse(contents.Schema)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "the schema stored in %s is damaged (%v). `loregraph restore FILE` brings a backup back", m.loc.Path, err)
	}
	if m.peers == nil {
		if err := m.mirror.load(ctx, m.loc, store); err != nil {
			return nil, err
		}
	}
	m.clock.Observe(contents.At)
	return &State{Graph: graph.New(contents.Nodes, contents.Edges), Schema: current, Seq: contents.Seq, at: contents.At, began: contents.Began}, nil
}

// closeStore closes the file. Reads go on from the projection.
func (m *Memory) closeStore() {
	if m.store == nil {
		return
	}
	if err := m.store.Close(); err != nil {
		m.log.Warn("closing the memory failed", "error", err)
	}
	if datastore.LostLog(m.store) {
		m.unsaved = true
	}
}

// Close stops background work and closes the file.
func (m *Memory) Close() {
	m.services.stop(true)
	if m.peers != nil {
		m.peers.leave()
	}
	m.writing.Lock()
	defer m.writing.Unlock()
	m.closeStore()
	if m.unsaved && m.InPlace() == nil {
		if err := m.load(context.Background()); err != nil {
			m.log.Error("acknowledged changes could not be saved", "error", err)
		}
		m.closeStore()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store, m.state = nil, nil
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

// Changed returns a channel that closes at the next change.
func (m *Memory) Changed() <-chan struct{} {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.changed
}

func (m *Memory) announce() {
	close(m.changed)
	m.changed = make(chan struct{})
}

func (m *Memory) closedError() error {
	return fault.New(fault.Unavailable, "the memory %s is not open. `loregraph doctor` says why", fault.Quote(m.loc.Name))
}
