package owner

import (
	"context"
	"fmt"
	"os"

	"loregraph/datastore/duckdb"
	"loregraph/internal/location"
)

// ProcessInfo names the process that has a memory open.
type ProcessInfo struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

// Status is what can be learnt of a memory without changing it.
type Status struct {
	Owner *ProcessInfo
	// Unadopted marks a file of mcp-memory-graphdb that Loregraph has not opened yet.
	Unadopted bool
}

// Probe looks at a memory without becoming its owner.
func (p *Process) Probe(ctx context.Context, loc location.Location) (status Status, err error) {
	if !loc.Shared() {
		p.do(ctx, func(context.Context) { status, err = probeFile(ctx, loc) })
	}
	return status, err
}

func probeFile(ctx context.Context, loc location.Location) (Status, error) {
	dropLockFile := lockFileRemover(loc)
	lock, err := takeLock(loc)
	if err != nil {
		return Status{}, err
	}
	if lock == nil {
		if a, ok := readAddress(loc); ok {
			return Status{Owner: &ProcessInfo{a.PID, a.Version}}, nil
		}
		return Status{}, nil // it is starting or closing
	}
	format, err := duckdb.FileFormat(ctx, loc.Path)
	_ = lock.Close()
	if err != nil {
		dropLockFile()
	}
	return Status{Unadopted: err == nil && format == 0}, err
}

// Open returns once the hub's own memory is open, here or in its owner. It creates one that does not exist.
func (h *Hub) Open(ctx context.Context) error {
	if h.WouldCreate() {
		if err := h.refuseTypo(h.home); err != nil {
			return err
		}
	}
	return h.link(h.home).open(ctx)
}

// WouldCreate reports whether the hub's own memory is yet to be made, other than by a server that was started for it.
func (h *Hub) WouldCreate() bool {
	return !h.serves(h.home) && !h.hasUsed(h.home) && h.home.Absent()
}

// HasOwner reports whether a process is listening for calls to the hub's own
// memory: its owner, or the relay of a shared one.
func (h *Hub) HasOwner() bool {
	var owner *remote
	var err error
	if h.home.Shared() {
		owner = reachRelay(h.home, &knownMemory{})
	} else {
		owner, err = reach(h.home, &knownMemory{})
	}
	if owner == nil {
		return err != nil // the error is that of an owner of another release
	}
	owner.close()
	if h.home.Shared() {
		h.link(h.home).existed.Store(true) // which spares the question to the database
	}
	return true
}

// Obstacle says what keeps a call to the hub's own memory waiting. It is nil if
// that is no other process, as when this one is still loading the memory.
func (h *Hub) Obstacle() error {
	if h.home.Shared() && h.HasOwner() {
		return fmt.Errorf("the server that has %s open did not answer. It may be stopped, or be waiting for the database", h.home.Path)
	}
	if h.home.Shared() {
		return fmt.Errorf("the database of %s did not answer, or the memory is too large to load with no server running", h.home.Path)
	}
	a, published := readAddress(h.home)
	switch {
	case published && a.PID == os.Getpid():
		return nil
	case h.HasOwner():
		return fmt.Errorf("the memory's owner, process %d, did not answer. It may have been loading the memory or busy, or it is stopped or hung; then resume or end it", a.PID)
	case h.link(h.home).lockedOut.Load():
		return lockedError(h.home)
	}
	return nil
}
