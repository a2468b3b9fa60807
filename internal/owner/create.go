package owner

import (
	"context"
	"slices"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/shell"
)

// rehearse runs a job on a memory that is thrown away. Unless the job tries to
// store something, that answers it as a new memory would.
func rehearse(ctx context.Context, j *job) (answered bool, err error) {
	who := j.who
	if j.Writes {
		who.Environment = nil // no model is asked twice
	}
	stores, failure := engine.Rehearse(ctx, func(e *engine.Engine) { err = j.run(ctx, e, who) })
	if ctx.Err() != nil {
		return true, ctx.Err()
	}
	return failure == nil && !stores, err // the lack of a temporary folder must not stop a write
}

// serves reports whether a server was started for the memory, which is reason enough to create it.
func (h *Hub) serves(loc location.Location) bool {
	return h.isServer.Load() && loc.Path == h.home.Path
}

// hasUsed reports whether this hub has found the memory before. It then never creates it again.
func (h *Hub) hasUsed(loc location.Location) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.links[loc.Path]
	return l != nil && l.existed.Load()
}

// refuseTypo fails for a new memory whose name is probably another's, mistyped.
func (h *Hub) refuseTypo(loc location.Location) error {
	if loc.Name == location.DefaultName || slices.Contains(h.others, loc) {
		return nil
	}
	if named, _ := loc.Neighbour(loc.Name); named != loc {
		return nil // it was given by its path
	}
	existing, err := loc.Neighbours()
	if err != nil {
		return err
	}
	// The hub's own memory may lie elsewhere, or be just about to be created.
	for _, other := range append(existing, h.home) {
		if other != loc && location.IsTypo(loc.Name, other.Name) {
			return fault.New(fault.NotFound, "there is no memory %s, and none was made. Did you mean %s? If a second memory is meant, `loregraph create %s` makes it",
				fault.Quote(loc.Name), fault.Quote(other.Name), shell.Word(loc.Argument()))
		}
	}
	return nil
}

// Create makes the hub's own memory, whatever its name resembles, unless it exists.
func (h *Hub) Create(ctx context.Context) (created bool, err error) {
	absent := h.home.Absent()
	err = h.link(h.home).open(ctx)
	return absent && err == nil, err
}
