package owner

import (
	"context"
	"fmt"
	"os"
)

// Open returns once the hub's own memory is open, here or in its owner. It creates one that does not exist.
func (h *Hub) Open(ctx context.Context) error {
	if !h.IsServer() && h.home.Absent() {
		if err := h.refuseTypo(h.home); err != nil {
			return err
		}
	}
	return h.link(h.home).open(ctx)
}

// HasOwner reports whether a process is listening for calls to the hub's own memory.
func (h *Hub) HasOwner() bool {
	if h.home.Shared() {
		return false
	}
	owner, err := reach(h.home, &knownMemory{})
	if owner != nil {
		owner.close()
	}
	return owner != nil || err != nil // the error is that of an owner of another release
}

// Obstacle says what keeps a call to the hub's own memory waiting. It is nil if
// that is no other process, as when this one is still loading the memory.
func (h *Hub) Obstacle() error {
	if h.home.Shared() {
		return fmt.Errorf("the database %s did not answer, or the memory is too large to load from it so soon", h.home.Path)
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
