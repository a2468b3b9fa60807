package memory

import (
	"context"
	"sync"

	"loregraph/internal/fault"
)

// Scope is the lifetime of some background jobs on a memory.
type Scope struct {
	*Memory
	ctx    context.Context
	cancel context.CancelFunc
	jobs   sync.WaitGroup
	saving sync.RWMutex // held for reading by each SaveExtras
}

// NewScope returns a scope that lasts until End.
func (m *Memory) NewScope() *Scope {
	ctx, cancel := context.WithCancel(context.Background())
	return &Scope{Memory: m, ctx: ctx, cancel: cancel}
}

// Go runs a job in the background. When ctx ends the job should save what it
// must and return: End waits for it, and the memory is still open.
func (s *Scope) Go(job func(ctx context.Context)) { s.jobs.Go(func() { job(s.ctx) }) }

// SaveExtras fails once the scope has ended. What a service knows may have been
// purged by then, and must not be stored again.
func (s *Scope) SaveExtras(ctx context.Context, entries ...Extra) error {
	s.saving.RLock()
	defer s.saving.RUnlock()
	if s.ctx.Err() != nil {
		return fault.ForPerson(fault.New(fault.Unavailable, "nothing was stored, because the memory was purged, restored or closed meanwhile. Try again"),
			"Nothing was saved, because the memory was being cleaned or restored. Try again.")
	}
	return s.Memory.SaveExtras(ctx, entries...)
}

// End stops the jobs, and waits for them and for any save. The caller must hold no lock of the memory's.
func (s *Scope) End() {
	s.saving.Lock()
	s.cancel()
	s.saving.Unlock()
	s.jobs.Wait()
}

// Replaced signals that another server has purged or replaced the memory's
// content. Whatever was cached from it may hold what is now gone.
func (m *Memory) Replaced() <-chan struct{} { return m.replaced }
