package memory

import (
	"context"
	"sync"
)

// Scope is the lifetime of some background jobs on a memory.
type Scope struct {
	*Memory
	ctx    context.Context
	cancel context.CancelFunc
	jobs   sync.WaitGroup
}

// NewScope returns a scope that lasts until End.
func (m *Memory) NewScope() *Scope {
	ctx, cancel := context.WithCancel(context.Background())
	return &Scope{Memory: m, ctx: ctx, cancel: cancel}
}

// Go runs a job in the background. When ctx ends the job should save what it
// must and return: End waits for it, and the memory is still open.
func (s *Scope) Go(job func(ctx context.Context)) { s.jobs.Go(func() { job(s.ctx) }) }

// End stops the jobs and waits for them. The caller must hold no lock of the memory's.
func (s *Scope) End() {
	s.cancel()
	s.jobs.Wait()
}

// Replaced signals that another server has purged or replaced the memory's
// content. Whatever was cached from it may hold what is now gone.
func (m *Memory) Replaced() <-chan struct{} { return m.replaced }
