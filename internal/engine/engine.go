// Package engine is what can be done with an open memory. Each operation is a
// request type, a reply type and a method, and Operations lists them all.
// Tools, commands and HTTP routes call these; the engine knows none of them.
package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"loregraph/internal/caller"
	"loregraph/internal/community"
	"loregraph/internal/dream"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/search"
	"loregraph/internal/usage"
)

// Engine is one memory with its services. It is safe for concurrent use.
type Engine struct {
	memory *memory.Memory
	index  *memory.Derived[*search.Index]
	talk   *memory.Derived[*search.Index]
	// find is Find. An operation can't call that itself, as Go refuses a list that depends on its own items.
	find func(name string) AnyOperation

	// services is nil until they have started, and after a failed restart.
	services atomic.Pointer[services]
	// restarting is held while the services are being replaced.
	restarting sync.Mutex
	// warm says that the process lasts.
	warm atomic.Bool
	// closing ends when the engine closes.
	closing context.Context
	close   context.CancelFunc
}

// services hold data of the memory in RAM, or work on it in the background. A
// purge or a restore replaces them all, so that none keeps what is gone.
type services struct {
	scope       *memory.Scope
	usage       *usage.Counts
	contexts    *contexts
	models      *meaning.Chooser
	dreamer     *dream.Dreamer
	communities *community.Finder
	// These two keep what was read of large changes, since reading an import again takes seconds.
	largeEntries sync.Map // a HistoryEntry by its entryKey
	largeSkims   sync.Map // a *datastore.Skimmed by its number

	authors      authors
	openedChange openedChange
}

// New returns the engine of a memory. It opens nothing.
func New(m *memory.Memory) *Engine {
	e := &Engine{memory: m, find: Find, index: memory.Derive(search.NewIndex), talk: memory.Derive(search.NewTalkIndex)}
	e.closing, e.close = context.WithCancel(context.Background())
	return e
}

// Open loads the memory, which it creates if need be, and starts the services.
// If it fails, only an operation that Repairs can run.
func (e *Engine) Open(ctx context.Context) error {
	if err := e.memory.Open(ctx); err != nil {
		return err
	}
	go e.followReplacements()
	_, err := e.runningServices()
	return err
}

// Memory returns the memory itself.
func (e *Engine) Memory() *memory.Memory { return e.memory }

// Warm is for a process that lasts. It starts the background work, and builds
// what the first search would wait for.
func (e *Engine) Warm() {
	e.memory.RunForLeader()
	e.restarting.Lock()
	e.warm.Store(true)
	if s := e.services.Load(); s != nil {
		s.beginWork()
	}
	e.restarting.Unlock()
	e.buildIndexes()
}

func (e *Engine) buildIndexes() {
	_ = e.memory.Read(func(s *memory.State) error { // a memory that has closed needs no index
		e.index.Of(s)
		if s.Graph.NodeTypes()[graph.Message] > 0 {
			e.talk.Of(s)
			s.WithoutChats()
		}
		return nil
	})
}

// Close lets the services save what they hold, and closes the memory.
func (e *Engine) Close() {
	e.close()
	_ = e.restartServices(func() error {
		e.memory.Close()
		return nil
	})
}

// Rehearse shows work the engine of a new memory that is then thrown away, and
// reports whether work tried to store anything.
func Rehearse(ctx context.Context, work func(*Engine)) (stores bool, err error) {
	return memory.Rehearse(ctx, func(m *memory.Memory) {
		e := New(m)
		defer e.Close()
		work(e)
	})
}

// runningServices returns the services, and starts them if they are not running.
func (e *Engine) runningServices() (*services, error) {
	e.restarting.Lock()
	defer e.restarting.Unlock()
	if s := e.services.Load(); s != nil {
		return s, nil
	}
	return e.startServices()
}

// startServices builds every service. The caller holds restarting.
func (e *Engine) startServices() (s *services, err error) {
	scope := e.memory.NewScope()
	defer func() {
		if err != nil {
			scope.End()
		}
	}()
	s = &services{scope: scope, communities: community.NewFinder(e.memory)}
	s.usage, err = usage.Start(scope)
	if err != nil {
		return nil, err
	}
	s.contexts, err = startContexts(scope)
	if err != nil {
		return nil, err
	}
	s.models, err = meaning.Start(scope)
	if err != nil {
		return nil, err
	}
	s.dreamer, err = dream.Start(scope, s.usage, e.update)
	if err != nil {
		return nil, err
	}
	if e.warm.Load() {
		s.beginWork()
	}
	e.services.Store(s)
	return s, nil
}

// beginWork starts upkeep, and has the model fill in vectors by this process's
// settings. The model is asked as a reader, so that only a real call can store a choice of model.
func (s *services) beginWork() {
	s.dreamer.Wake()
	s.models.KeepUp()
	server := caller.Caller{Connection: "owner", Environment: caller.Environment(), ReadOnly: true}
	_, _ = s.models.For(context.Background(), server) // a search reports it
}

// restartServices stops the services, runs replace, and starts new ones. Reads
// go on meanwhile, with what the stopped services hold.
func (e *Engine) restartServices(replace func() error) error {
	e.restarting.Lock()
	defer e.restarting.Unlock()
	if s := e.services.Load(); s != nil {
		s.scope.End()
	}
	defer func() {
		e.services.Store(nil)
		if e.closing.Err() == nil {
			_, _ = e.startServices() // the next operation tries again, and reports it
		}
	}()
	return replace()
}

// followReplacements restarts the services after another server's purge.
func (e *Engine) followReplacements() {
	for {
		select {
		case <-e.closing.Done():
			return
		case <-e.memory.Replaced():
			_ = e.restartServices(func() error { return nil })
		}
	}
}
