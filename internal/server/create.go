package server

import (
	"context"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/shell"
	"loregraph/tools"
)

// deliver creates a memory only for a call that stores something. It finds that
// out beforehand, since deleting one could lose what another process has written.
func (h *Hub) deliver(ctx context.Context, loc location.Location, call tools.Call, tool *tools.Tool) tools.Reply {
	if h.serves(loc) || h.hasUsed(loc) || !loc.Absent() {
		return h.link(loc).call(ctx, call, tool)
	}
	if err := h.refuseSlip(loc); err != nil {
		return tools.Failure(err)
	}
	if tool.CanRehearse() {
		rehearsal := call
		if tool.Writes {
			rehearsal.Environment = nil // no model is asked twice
		}
		var reply tools.Reply
		stores, err := memory.Rehearse(ctx, func(m *memory.Memory) { reply = tools.Run(ctx, m, rehearsal) })
		switch {
		case ctx.Err() != nil:
			return tools.Failure(ctx.Err())
		case err == nil && !stores: // the lack of a temporary folder must not stop a write
			return reply
		}
	}
	call.CreatesMemory = loc.Name
	return h.link(loc).call(ctx, call, tool)
}

// serves reports whether a server was started for the memory, which is reason enough to create it.
func (h *Hub) serves(loc location.Location) bool {
	return h.lasting.Load() && loc.Path == h.home.Path
}

// hasUsed reports whether this hub has found the memory before. It then never creates it again.
func (h *Hub) hasUsed(loc location.Location) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.links[loc.Path]
	return l != nil && l.found.Load()
}

// refuseSlip fails for a new memory whose name is probably another's, mistyped.
func (h *Hub) refuseSlip(loc location.Location) error {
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
		if other != loc && location.IsSlip(loc.Name, other.Name) {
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
