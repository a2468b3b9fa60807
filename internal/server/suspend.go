package server

import (
	"context"
	"sync"
	"time"
)

// Suspend gives up every memory of this process, so that others can use them
// while it is stopped. Calls wait until resume, and those that were cut off then run again.
func Suspend() (resume func()) {
	cutOff := time.AfterFunc(shortGrace, process.interrupt)
	process.working.Lock()
	cutOff.Stop()
	var served []*link
	for key := range process.links.Range {
		l := key.(*link)
		if l.release() && l.lasting.Load() {
			served = append(served, l)
		}
	}
	return func() {
		process.working.Unlock()
		for _, l := range served {
			go l.warm()
		}
	}
}

// process spans all hubs, since a signal stops them all.
var process activity

// activity is what must end before a process may stop.
type activity struct {
	// working is held for reading by whatever takes or uses a memory's lock.
	working sync.RWMutex
	links   sync.Map // *link → nil
	jobs    sync.Map // *context.CancelFunc → nil
}

// do runs work, though not while the process is suspended. It reports whether
// a suspension has cancelled the work. work must not call do.
func (a *activity) do(ctx context.Context, work func(context.Context)) (interrupted bool) {
	job, cancel := context.WithCancel(ctx)
	defer cancel()
	a.working.RLock()
	defer a.working.RUnlock()
	a.jobs.Store(&cancel, nil)
	defer a.jobs.Delete(&cancel)
	work(job)
	return job.Err() != nil && ctx.Err() == nil
}

func (a *activity) interrupt() {
	for key := range a.jobs.Range {
		cancel := key.(*context.CancelFunc)
		(*cancel)()
	}
}
