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

// tooSlowFor is how long hooks leave a memory to a server, once it has not opened in time.
const tooSlowFor = time.Hour

func isLarge(loc location.Location) bool {
	return !loc.Shared() && disk.Size(loc.Path)+disk.Size(loc.LogFile()) > smallMemory
}

func tooSlowError(loc location.Location) error {
	return fmt.Errorf("the memory %s did not open in time, and no server had it open. It is too large for a hook, or the machine was busy. Hooks work while a client with Loregraph's server, or `loregraph serve`, is running", loc.Path)
}

// openMemory fails if the hook should not even try to use the memory. It opens a large one, to see whether that is too slow.
func (x *exchange) openMemory(ctx context.Context, hasTurns bool) error {
	loc := x.hub.Location()
	x.isNew = x.hub.WouldCreate()
	if x.isNew && (!hasTurns || !mayCreate(loc)) {
		return awayError(loc)
	}
	if !isLarge(loc) {
		return nil
	}
	mark := x.dir.path(tooSlowFile)
	wasTooSlow := disk.Exists(mark) && !isOlder(mark, tooSlowFor)
	// Another try would hold up every prompt, and keep the lock from a server that is starting.
	for wasTooSlow && !x.hub.HasOwner() {
		if x.kind != start || ctx.Err() != nil { // a client starts its server along with the chat
			return tooSlowError(loc)
		}
		time.Sleep(10 * time.Millisecond)
	}
	x.hook.stage.Store(openingMemory)
	if err := x.hub.Open(ctx); err != nil {
		return err
	}
	x.hook.stage.Store(usingMemory)
	return nil
}

// whyLate says what the hook was waiting for when its time ran out. It notes a memory that is too slow to open.
func (h *hook) whyLate(t *target) error {
	stage := h.stage.Load()
	switch {
	case h.UsageErr != nil:
		return h.UsageErr
	case stage == readingEvent:
		return fmt.Errorf("no whole event came on standard input within %v", h.limit)
	case stage < openingMemory:
		return fmt.Errorf("the hook ran out of time (%v) before it came to the memory. A drive may not be answering, or the machine was busy", h.limit)
	}
	obstacle := t.hub.Obstacle()
	switch {
	case obstacle != nil:
		return fmt.Errorf("the hook ran out of time (%v): %w", h.limit, obstacle)
	case stage == openingMemory:
		_ = writeJSON(t.dir.path(tooSlowFile), time.Now()) // else the next hook tries again
		return tooSlowError(t.hub.Location())
	}
	return fmt.Errorf("the hook ran out of time (%v), with no server running. The machine may have been busy, or the memory is too large to search without a server", h.limit)
}
