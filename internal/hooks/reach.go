package hooks

import (
	"context"
	"fmt"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/location"
)

// smallMemory is the size of a file that opens at once. If it did not, the machine was busy.
const smallMemory = 8 << 20

func isLarge(loc location.Location) bool {
	return !loc.Shared() && disk.Size(loc.Path)+disk.Size(loc.LogFile()) > smallMemory
}

func tooSlowError(loc location.Location) error {
	return fmt.Errorf("the memory %s is too large for a hook to open in time, and no server had it open. Hooks work while a client with Loregraph's server, or `loregraph serve`, is running", loc.Path)
}

// reach fails if the hook should not even try to use the memory.
func (x *exchange) reach(ctx context.Context, hasTurns bool) error {
	loc := x.hub.Location()
	x.isNew = x.hub.WouldCreate()
	if x.isNew && (!hasTurns || !mayCreate(loc)) {
		return awayError(loc)
	}
	if !isLarge(loc) || !disk.Exists(x.folder.path(tooSlowFile)) {
		return nil
	}
	// Another try would hold up every prompt, and keep the lock from a server that is starting.
	for !x.hub.HasOwner() {
		if x.kind != start || ctx.Err() != nil { // a client starts its server along with the chat
			return tooSlowError(loc)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

// whyLate says what the hook was waiting for when its time ran out. It notes a memory that is too slow to open.
func (h *hook) whyLate(t *target) error {
	switch stage := h.stage.Load(); {
	case h.Mistake != nil:
		return h.Mistake
	case stage == readingEvent:
		return fmt.Errorf("no whole event came on standard input within %v", h.limit)
	case stage != usingMemory:
		return fmt.Errorf("the hook ran out of time (%v) before it came to the memory. A drive may not be answering, or the machine was busy", h.limit)
	}
	loc := t.hub.Location()
	obstacle := t.hub.Obstacle()
	switch {
	case obstacle != nil:
		return fmt.Errorf("the hook ran out of time (%v): %w", h.limit, obstacle)
	case isLarge(loc):
		if !disk.Exists(t.folder.path(tooSlowFile)) {
			_ = writeJSON(t.folder.path(tooSlowFile), time.Now()) // else the next hook tries again
		}
		return tooSlowError(loc)
	}
	return fmt.Errorf("the hook ran out of time (%v), with no server running. The machine may have been busy, or the prompt very long", h.limit)
}
