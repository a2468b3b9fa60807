package owner

import (
	"context"
	"sync"
	"time"
)

// Process spans all the hubs of one process, since a signal stops them all. The zero value is ready for use.
type Process struct {
	// working is held for reading by whatever takes or uses a memory's lock.
	working sync.RWMutex
	links   sync.Map // *link → nil
	jobs    sync.Map // *context.CancelFunc → nil
}

// Suspend gives up every memory of the process, so that others can use them
// while it is stopped. Calls wait until resume, and those that were cut off then run again.
func (p *Process) Suspend() (resume func()) {
	cutOff := time.AfterFunc(shortGrace, p.cancelJobs)
	p.working.Lock()
	cutOff.Stop()
	var served []*link
	for key := range p.links.Range {
		l := key.(*link)
		if l.release() && l.isServer.Load() {
			served = append(served, l)
		}
	}
	return func() {
		p.working.Unlock()
		for _, l := range served {
			go l.warm()
		}
	}
}

// do runs work, though not while the process is suspended. It reports whether
// a suspension has cancelled the work. work must not call do.
func (p *Process) do(ctx context.Context, work func(context.Context)) (suspended bool) {
	job, cancel := context.WithCancel(ctx)
	defer cancel()
	p.working.RLock()
	defer p.working.RUnlock()
	p.jobs.Store(&cancel, nil)
	defer p.jobs.Delete(&cancel)
	work(job)
	return job.Err() != nil && ctx.Err() == nil
}

func (p *Process) cancelJobs() {
	for key := range p.jobs.Range {
		cancel := key.(*context.CancelFunc)
		(*cancel)()
	}
}
