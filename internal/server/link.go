package server

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/tools"
)

// link is this process's way to one memory: as its owner, or through the owner.
type link struct {
	loc location.Location
	log *slog.Logger
	// lasting is set in a server, where work ahead of the calls pays off.
	lasting *atomic.Bool
	// found is set once the memory has been seen to exist. If it is gone after
	// that, an empty one in its place would hide the loss.
	found atomic.Bool
	known knownMemory

	mu     sync.Mutex
	owner  *owner
	remote *remote
	joined *memory.Memory // a memory in PostgreSQL, which has no owner
	closed bool
}

// handoverWait is how long a locked memory may have no owner that answers. An
// owner that is closing a large file needs some seconds.
const handoverWait = 15 * time.Second

const mostAttempts = 100

var errShuttingDown = fault.New(fault.Unavailable, "the server is shutting down")

func movedError(loc location.Location) error {
	return fault.New(fault.Unavailable, "the memory %s was deleted, moved or replaced while in use: there is none at %s, and no empty one was made. "+
		"Put it back, or restart this client with the memory's new name or path", fault.Quote(loc.Name), loc.Path)
}

// call carries out a call exactly once, however often the owner changes meanwhile.
func (l *link) call(ctx context.Context, call tools.Call, tool *tools.Tool) tools.Reply {
	defer favourIfLong(call)()
	for attempt := time.Duration(0); ; attempt++ {
		reply, far := l.runHere(ctx, call, tool)
		if far == nil {
			return reply
		}
		if tool.Writes && call.RequestID == "" {
			call.RequestID = rand.Text()
		}
		reply, err := far.call(ctx, call)
		l.look()
		if err == nil {
			return reply
		}
		if errors.Is(err, errStranger) {
			l.forget(far) // the next call looks again, since the right memory may be back by then
			return reply
		}
		if !errors.Is(err, errOwnerGone) {
			return tools.Failure(err)
		}
		call.Retry = true
		l.forget(far)
		// An owner that listens but keeps hanging up must not hold a call for ever.
		if attempt == mostAttempts {
			return tools.Failure(fault.New(fault.Unavailable, "the memory's owner, process %d, keeps hanging up. End that process, and try again. If it had begun this call, history will show the change", far.address.PID))
		}
		time.Sleep(attempt * time.Millisecond)
	}
}

// runHere carries out a call in this process, or else returns the owner that must.
func (l *link) runHere(ctx context.Context, call tools.Call, tool *tools.Tool) (reply tools.Reply, far *remote) {
	for {
		interrupted := process.do(ctx, func(job context.Context) {
			var m *memory.Memory
			var err error
			// A memory too damaged to open can still be replaced.
			m, far, err = l.connect(job, call.Tool == "restore")
			switch {
			case err != nil:
				reply = tools.Failure(err)
			case far != nil:
			case tool.SharesCommits(): // it is quick, and would lose its place in line
				reply = tools.Run(ctx, m, call)
			default:
				reply = tools.Run(job, m, call)
			}
		})
		// A write that got through stands. A read may have been cut short.
		if !interrupted || far != nil || (tool.Writes && !reply.Failed) {
			return reply, far
		}
	}
}

// connect returns the memory if this process can open it, and else its owner.
func (l *link) connect(ctx context.Context, evenIfDamaged bool) (*memory.Memory, *remote, error) {
	if l.loc.Shared() {
		m, err := l.join()
		return m, nil, err
	}
	own, far, err := l.route(ctx, evenIfDamaged)
	if own != nil {
		return own.memory, nil, nil
	}
	return nil, far, err
}

// look notes that the memory's file exists, if it does.
func (l *link) look() {
	if !l.found.Load() && disk.Exists(l.loc.Path) {
		l.found.Store(true)
	}
}

// route finds the owner, or makes this process the owner.
func (l *link) route(ctx context.Context, evenIfDamaged bool) (*owner, *remote, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	start := time.Now()
	for pause := time.Millisecond; l.owner == nil && l.remote == nil; pause = min(2*pause, 25*time.Millisecond) {
		if l.closed {
			return nil, nil, errShuttingDown
		}
		if l.found.Load() && !disk.Exists(l.loc.Path) {
			return nil, nil, movedError(l.loc)
		}
		var err error
		l.remote, err = reach(l.loc, &l.known)
		if err == nil && l.remote == nil {
			loaded := favour(&loads)
			l.owner, err = own(l.loc, l.log, &l.known, evenIfDamaged)
			if l.owner != nil && l.lasting.Load() {
				go settleIn(l.owner.memory, loaded)
			} else {
				loaded()
			}
		}
		if err != nil {
			return nil, nil, err
		}
		if l.owner != nil || l.remote != nil {
			l.look()
			break
		}
		if time.Since(start) > handoverWait {
			return nil, nil, lockedError(l.loc)
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pause):
		}
	}
	return l.owner, l.remote, nil
}

func (l *link) forget(far *remote) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.remote == far {
		l.remote = nil
	}
	far.close()
}

// open returns once the memory is open, here or in its owner. Any call sees to
// that, and this one costs nothing.
func (l *link) open(ctx context.Context) error {
	tool := tools.Find("changes")
	return l.call(ctx, tools.Call{Tool: tool.Name, Caller: caller.Caller{ReadOnly: true}}, tool).Err()
}

// warm opens the memory ahead of the calls. For a database it goes on trying,
// since a server may start before it.
func (l *link) warm() {
	err := l.open(context.Background())
	if err == nil || l.isClosed() {
		return
	}
	l.log.Error("the memory is not available", "error", l.loc.Aim(err.Error()))
	for pause := time.Second; err != nil && l.loc.Shared() && !l.isClosed(); pause = min(2*pause, time.Minute) {
		time.Sleep(pause)
		err = l.open(context.Background())
	}
}

func (l *link) isClosed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.closed
}

// release lets go of the memory until the next call, and reports whether this process had it open.
func (l *link) release() (wasOpen bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wasOpen = l.owner != nil || l.joined != nil
	if l.owner != nil {
		l.owner.handOn(shortGrace)
	}
	if l.joined != nil {
		l.known.set(l.joined.Identity()) // a copy may have filled it meanwhile
		l.joined.Close()
	}
	l.owner, l.joined = nil, nil
	return wasOpen
}

func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer process.links.Delete(l)
	l.closed = true
	if l.owner != nil {
		l.owner.close()
	}
	if l.remote != nil {
		l.remote.close()
	}
	if l.joined != nil {
		l.joined.Close()
	}
	l.owner, l.remote, l.joined = nil, nil, nil
}
