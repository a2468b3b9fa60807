// Package server connects callers to memories: MCP on stdio, and the socket by
// which processes share the one that owns a memory's file.
package server

import (
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"loregraph/internal/caller"
	"loregraph/internal/location"
	"loregraph/tools"
)

// AnyMemory in Options.Memories stands for every named memory.
const AnyMemory = "*"

// Options say which memories a process serves.
type Options struct {
	// Memory is the name, path or address of the memory used when a call names none.
	Memory string
	// Memories are the other names that a call may give. If Memory is unset
	// too, it may give any, unless OnlyOwn is set.
	Memories []string
	// OnlyOwn keeps a hub with no Memory and no Memories to the default memory.
	OnlyOwn bool
	// KeepSecrets has this process's calls store credentials as they are given.
	KeepSecrets bool
	Log         *slog.Logger
}

// Hub is one process's way to its memories.
type Hub struct {
	log     *slog.Logger
	home    location.Location
	anyName bool
	others  []location.Location
	lasting atomic.Bool

	keepSecrets bool

	mu    sync.Mutex
	links map[string]*link // by path
}

// NewHub checks the options. It opens nothing.
func NewHub(o Options) (*Hub, error) {
	home, err := location.Locate(o.Memory)
	if err != nil {
		return nil, err
	}
	h := &Hub{log: newImpatientLog(o.Log), home: home, keepSecrets: o.KeepSecrets, links: map[string]*link{}}
	unnamed := caller.IsUnset(o.Memory) && len(o.Memories) == 0
	h.anyName = slices.Contains(o.Memories, AnyMemory) || (unnamed && !o.OnlyOwn)
	for _, name := range o.Memories {
		if name == AnyMemory {
			continue
		}
		loc, err := home.Neighbour(name)
		if err != nil {
			return nil, err
		}
		h.others = append(h.others, loc)
	}
	return h, nil
}

// Location returns where the hub's own memory is kept.
func (h *Hub) Location() location.Location { return h.home }

// Warm says that the process is a server, and starts to open its memory.
func (h *Hub) Warm() {
	h.lasting.Store(true)
	go h.link(h.home).warm()
}

// Close gives up the memories that this process owns, so that others take over.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range h.links {
		l.close()
	}
}

func (h *Hub) link(loc location.Location) *link {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links[loc.Path] == nil {
		l := &link{loc: loc, lasting: &h.lasting, log: h.log.With("memory", loc.Name)}
		h.links[loc.Path] = l
		process.links.Store(l, nil)
	}
	return h.links[loc.Path]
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
		if l.loc.Name == loc.Name && l.loc != loc && l.found.Load() && loc.Absent() {
			return l.loc, nil
		}
	}
	return loc, nil
}

// takesMemory reports whether tools have the memory argument.
func (h *Hub) takesMemory() bool { return h.anyName || len(h.others) > 0 }

// InputSchema returns the JSON Schema of a tool's arguments on this hub.
func (h *Hub) InputSchema(t *tools.Tool) json.RawMessage {
	if h.home.Shared() {
		return t.SharedInputSchema(h.takesMemory())
	}
	return t.InputSchema(h.takesMemory())
}

// reachable lists the memories that calls may use, the hub's own first.
func (h *Hub) reachable() (all []location.Location, err error) {
	others := h.others
	if h.anyName {
		others, err = h.home.Neighbours()
	}
	return append([]location.Location{h.home}, slices.DeleteFunc(slices.Clone(others), func(l location.Location) bool { return l.Path == h.home.Path })...), err
}
