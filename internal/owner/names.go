package owner

import (
	"fmt"
	"slices"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/location"
	"loregraph/internal/wording"
)

// TakesNames reports whether a call may name another memory than the hub's own.
func (h *Hub) TakesNames() bool { return h.anyName || len(h.others) > 0 }

// Reachable lists the memories that calls may use, the hub's own first.
func (h *Hub) Reachable() (all []location.Location, err error) {
	others := h.others
	if h.anyName {
		others, err = h.home.Neighbours()
	}
	all = append(all, h.home)
	for _, loc := range others {
		if loc.Path != h.home.Path {
			all = append(all, loc)
		}
	}
	return all, err
}

// Offer returns a text that is the same for hubs that reach the same memories.
func (h *Hub) Offer() string {
	others := lists.SortedSet(lists.Map(h.others, func(loc location.Location) string { return loc.Path }))
	return fmt.Sprintf("%q %q %t", h.home.Path, others, h.anyName)
}

// Find returns the memory that a read would mean by a name.
func (h *Hub) Find(name string) (location.Location, error) { return h.pick(name, false) }

// pick returns the memory that a call means by a name. With mayCreate, that need not exist.
func (h *Hub) pick(name string, mayCreate bool) (location.Location, error) {
	switch {
	case caller.IsUnset(name):
		return h.home, nil
	case !h.TakesNames():
		return h.home, fault.ForPerson(fault.Invalid(`unknown argument "memory": this server is bound to %s. Leave it out, or ask the user to start the server with --memories`, fault.Quote(h.home.Name)),
			"Only the memory %s is on offer here.", wording.Quote(h.home.Name))
	case name == h.home.Name:
		return h.home, nil
	}
	// Only names: a path would let a model open any file.
	loc, err := h.locate(name)
	if err != nil || slices.Contains(h.others, loc) {
		return loc, err
	}
	if h.anyName && (mayCreate || h.hasUsed(loc) || loc.Exists()) {
		return loc, nil
	}
	known, err := h.Reachable()
	if err != nil {
		return loc, err
	}
	return loc, fault.ForPerson(fault.New(fault.NotFound, "there is no memory %s here.%s list_memories lists them", fault.Quote(loc.Name), fault.SuggestClose(loc.Name, location.Names(known))),
		"There is no memory %s here.", wording.Quote(loc.Name))
}

// locate finds the memory of a name. A name that was in use keeps to its
// memory if the symlink that led there is removed, so that no empty one takes its place.
func (h *Hub) locate(name string) (location.Location, error) {
	loc, err := h.home.Neighbour(name)
	if err != nil {
		return loc, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range h.links {
		if l.loc.Name == loc.Name && l.loc != loc && l.existed.Load() && loc.Absent() {
			return l.loc, nil
		}
	}
	return loc, nil
}
