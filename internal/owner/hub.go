// Package owner takes an operation to the process that can carry it out. The
// first process to lock a memory's file owns it, and serves the others on a
// socket. When it ends, another takes over.
package owner

import (
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/location"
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
	// ShortLived is for a process that a person waits for. It leaves the daily backup
	// to others, and uses a shared memory through a server if it can.
	ShortLived bool
	Log        *slog.Logger
}

// Hub is one process's way to its memories.
type Hub struct {
	process    *Process
	log        *slog.Logger
	home       location.Location
	anyName    bool
	others     []location.Location
	shortLived bool
	isServer   atomic.Bool

	mu    sync.Mutex
	links map[string]*link // by path
}

// NewHub checks the options. It opens nothing.
func (p *Process) NewHub(o Options) (*Hub, error) {
	home, err := location.Locate(o.Memory)
	if err != nil {
		return nil, err
	}
	h := &Hub{log: newNonBlockingLog(o.Log), home: home, process: p, shortLived: o.ShortLived, links: map[string]*link{}}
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

// HubOf returns a hub for one memory that the caller has opened, and will close.
func HubOf(e *engine.Engine) *Hub {
	h := &Hub{process: &Process{}, log: e.Memory().Log(), home: e.Memory().Location(), links: map[string]*link{}}
	l := h.link(h.home)
	l.direct = e
	l.existed.Store(true)
	return h
}

// Location returns where the hub's own memory is kept.
func (h *Hub) Location() location.Location { return h.home }

// Warm says that the process is a server, and starts to open its memory.
func (h *Hub) Warm() {
	h.isServer.Store(true)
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
		l := &link{loc: loc, process: h.process, isServer: &h.isServer, shortLived: h.shortLived, log: h.log.With("memory", loc.Name)}
		h.links[loc.Path] = l
		h.process.links.Store(l, nil)
	}
	return h.links[loc.Path]
}
