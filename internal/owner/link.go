package owner

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/gcpace"
	"loregraph/internal/location"
	"loregraph/internal/memory"
)

// link is this process's way to one memory: as its owner, or through the owner.
type link struct {
	loc     location.Location
	log     *slog.Logger
	process *Process
	// isServer is set in a server, where work ahead of the calls pays off.
	isServer   *atomic.Bool
	shortLived bool
	// lockedOut is set while another process has the lock and does not listen.
	lockedOut atomic.Bool
	// existed is set once the memory has been seen to exist. If it is gone after
	// that, an empty one in its place would hide the loss.
	existed atomic.Bool
	known   knownMemory

	// At most one of owner, remote and direct is set.
	mu     sync.Mutex
	owner  *owner
	remote *remote
	direct *engine.Engine // for a memory that needs no owner, since every process opens it
	closed bool
	// stopRelay is set along with direct in a server.
	stopRelay func()
}

// handoverWait is how long a locked memory may have no owner that answers. An
// owner that is closing a large file needs some seconds.
const handoverWait = 15 * time.Second

var (
	errShuttingDown = fault.ForPerson(fault.New(fault.Unavailable, "the server is shutting down"),
		"Loregraph is stopping. Try again once it runs.")
	errLocked = errors.New("the memory is locked, and its owner does not answer")
)

func movedError(loc location.Location) error {
	return fault.ForPerson(fault.New(fault.Unavailable, "the memory %s was deleted, moved or replaced while in use: there is none at %s, and no empty one was made. "+
		"Put it back, or restart this client with the memory's new name or path", fault.Quote(loc.Name), loc.Path),
		"The memory's file was deleted, moved or replaced. Put it back, or restart Loregraph.")
}

// shortPauses grow from a millisecond to the longest.
func shortPauses(longest time.Duration) backoff.BackOff {
	return &backoff.ExponentialBackOff{InitialInterval: time.Millisecond, Multiplier: 2, MaxInterval: longest}
}

// connect returns the memory's engine if this process can open it, and else its owner.
func (l *link) connect(ctx context.Context, evenIfDamaged bool) (*engine.Engine, *remote, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	switch {
	case l.owner != nil || l.remote != nil || l.direct != nil:
	case l.closed:
		err = errShuttingDown
	case l.loc.Shared():
		err = l.openShared()
	default:
		_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, l.findOwner(evenIfDamaged) },
			backoff.WithBackOff(shortPauses(25*time.Millisecond)), backoff.WithMaxElapsedTime(handoverWait))
	}
	switch {
	case errors.Is(err, errLocked):
		return nil, nil, lockedError(l.loc)
	case l.owner != nil:
		return l.owner.engine, nil, nil
	}
	return l.direct, l.remote, err
}

// findOwner reaches the owner, or makes this process the owner. Only errLocked is worth another try.
func (l *link) findOwner(evenIfDamaged bool) (err error) {
	if l.existed.Load() && !disk.Exists(l.loc.Path) {
		return backoff.Permanent(movedError(l.loc))
	}
	l.remote, err = reach(l.loc, &l.known)
	if err == nil && l.remote == nil {
		loaded := gcpace.Load()
		l.lockedOut.Store(false)
		l.owner, err = own(l.loc, l.log, &l.known, evenIfDamaged)
		if l.owner != nil && l.isServer.Load() {
			go prepareToServe(l.owner.engine, loaded)
		} else {
			loaded()
		}
	}
	if err != nil {
		return backoff.Permanent(err)
	}
	if l.owner == nil && l.remote == nil {
		l.lockedOut.Store(true)
		return errLocked
	}
	if l.remote != nil && l.isServer.Load() {
		go l.takeOverAfter(l.remote)
	}
	l.noteExistence()
	return nil
}

// takeOverAfter opens the memory as soon as its owner has gone, and not only at the
// next call. Hooks need an owner that lasts, also in a chat that calls no tool.
func (l *link) takeOverAfter(owner *remote) {
	if owner.awaitEnd() {
		time.Sleep(takeoverPause)
		l.forget(owner)
		l.warm()
	}
}

// takeoverPause keeps a server from loading the memory when it is about to end
// as well, and from spinning if an owner keeps hanging up.
const takeoverPause = 200 * time.Millisecond

func prepareToServe(e *engine.Engine, loaded func()) {
	e.Warm()
	gcpace.Serve()
	loaded()
	debug.FreeOSMemory() // what loading needed
}

func (l *link) openShared() error {
	if l.shortLived {
		l.remote = reachRelay(l.loc, &l.known)
	}
	if l.remote != nil {
		return nil
	}
	if l.existed.Load() && l.loc.Absent() {
		return movedError(l.loc)
	}
	e := engine.New(memory.New(l.loc, l.log))
	if err := l.known.open(context.Background(), e); err != nil {
		e.Close()
		return err
	}
	l.direct = e
	l.existed.Store(true)
	if l.isServer.Load() {
		go e.Warm()
		l.stopRelay = l.startRelay(e)
	}
	return nil
}

func (l *link) closeShared() {
	if l.stopRelay != nil {
		l.stopRelay()
		l.stopRelay = nil
	}
	l.direct.Close()
}

func (l *link) noteExistence() {
	if !l.existed.Load() && disk.Exists(l.loc.Path) {
		l.existed.Store(true)
	}
}

func (l *link) forget(owner *remote) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.remote == owner {
		l.remote = nil
	}
	owner.close()
}

// open returns once the memory is open, here or in its owner. Any operation sees
// to that, and this one costs nothing.
func (l *link) open(ctx context.Context) error {
	j, _ := newJob(engine.Changes, caller.Caller{ReadOnly: true}, engine.ChangesRequest{})
	return l.deliver(ctx, j)
}

// warm opens the memory ahead of the calls. For a shared one it goes on trying,
// since a server may start before its database.
func (l *link) warm() {
	err := l.open(context.Background())
	if err == nil || l.isClosed() {
		return
	}
	l.log.Error("the memory is not available", "error", l.loc.Explain(err))
	pauses := backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute}
	for err != nil && l.loc.Shared() && !l.isClosed() {
		time.Sleep(pauses.NextBackOff())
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
	wasOpen = l.owner != nil || l.direct != nil
	if l.owner != nil {
		l.owner.handOver(shortGrace)
	}
	if l.direct != nil {
		l.known.set(l.direct.Memory().Identity()) // a copy may have filled it meanwhile
		l.closeShared()
	}
	l.owner, l.direct = nil, nil
	return wasOpen
}

func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.process.links.Delete(l)
	l.closed = true
	if l.owner != nil && l.shortLived {
		l.owner.handOver(0)
	} else if l.owner != nil {
		l.owner.close()
	}
	if l.remote != nil {
		l.remote.close()
	}
	if l.direct != nil {
		l.closeShared()
	}
	l.owner, l.remote, l.direct = nil, nil, nil
}
