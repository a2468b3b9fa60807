package owner

import "loregraph/internal/engine"

// For returns a hub whose own memory is the one that a call means by a name.
// It shares this hub's way to that memory, so it must not be closed.
func (h *Hub) For(name string, op engine.Traits) (*Hub, error) {
	loc, err := h.pick(name, op.Writes && !op.Operator)
	if err != nil || loc == h.home {
		return h, err
	}
	return &Hub{process: h.process, log: h.log, home: loc, shortLived: h.shortLived, links: map[string]*link{loc.Path: h.link(loc)}}, nil
}
