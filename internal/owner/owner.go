package owner

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/location"
	"loregraph/internal/memory"
)

// owner is this process holding a memory's lock, and serving the others.
type owner struct {
	loc      location.Location
	log      *slog.Logger
	lock     *flock.Flock
	lockFile disk.Pin
	engine   *engine.Engine
	// opened closes once the memory has loaded, or has failed to.
	opened chan struct{}
	// backUpOnClose makes sure that short-lived processes make daily backups too.
	backUpOnClose bool

	// accepting ends first, and working once calls under way have had time to finish.
	accepting, working         context.Context
	stopAccepting, stopWorking context.CancelFunc
	jobs                       sync.WaitGroup

	listener net.Listener
	address  address
}

// own makes this process the owner, and returns nil if another is.
func own(loc location.Location, log *slog.Logger, known *knownMemory, evenIfDamaged bool) (*owner, error) {
	dropLockFile := lockFileRemover(loc)
	lock, err := takeLock(loc)
	if lock == nil {
		return nil, err
	}
	o := &owner{loc: loc, log: log, lock: lock, lockFile: disk.PinFile(loc.LockFile()), engine: engine.New(memory.New(loc, log)), opened: make(chan struct{})}
	o.accepting, o.stopAccepting = context.WithCancel(context.Background())
	o.working, o.stopWorking = context.WithCancel(context.Background())
	// Listening comes first, so that others see a sign of life while a large memory loads.
	o.publish()
	err = known.open(o.working, o.engine)
	if err != nil && !evenIfDamaged {
		// Whoever was waiting tries for itself; a newer release may succeed.
		o.stopWorking()
		o.close()
		dropLockFile()
		return nil, err
	}
	close(o.opened)
	_ = o.engine.Memory().Read(func(s *memory.State) error { // a damaged memory has nothing to back up
		o.backUpOnClose = s.Seq > 0 || s.Graph.NodeCount() > 0
		return nil
	})
	o.jobs.Go(o.stayPublished)
	o.jobs.Go(o.backUpDaily)
	return o, nil
}

func (o *owner) publish() {
	listener, a, err := listen(o.loc)
	if err != nil {
		if o.address.PID == 0 || o.listener != nil { // said once, not at each new attempt
			o.log.Warn("other processes can't share this memory for now", "error", err)
		}
		o.listener, o.address = nil, a
		return
	}
	o.listener, o.address = listener, a
	o.jobs.Go(func() { o.accept(listener, a.Token) })
}

func (o *owner) stayPublished() {
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-o.accepting.Done():
			return
		case <-ticker.C:
		}
		// If the memory itself was deleted, a new one in its place is not this owner's.
		if !o.address.isPublished(o.loc) && o.loc.Exists() && o.engine.Memory().InPlace() == nil && o.keepLock() {
			if o.listener != nil {
				_ = o.listener.Close()
				o.address.removeSocket(o.loc)
			}
			o.publish()
		}
	}
}

// keepLock takes the lock again if its file was deleted, and reports whether this process has it.
func (o *owner) keepLock() bool {
	if o.lockFile.Holds() {
		return true
	}
	lock, _ := takeLock(o.loc) // the next tick tries again
	if lock != nil {
		_ = o.lock.Close()
		o.lock, o.lockFile = lock, disk.PinFile(o.loc.LockFile())
	}
	return lock != nil
}

func (o *owner) backUpDaily() {
	wait := time.Hour
	if o.backUpOnClose {
		wait = 10 * time.Second // after the first calls, which matter more
	}
	for ; ; wait = time.Hour {
		select {
		case <-o.accepting.Done():
			return
		case <-time.After(wait):
			o.engine.Memory().BackupIfDue(o.working)
		}
	}
}

// The time that others' calls have to finish: when the process ends, and when
// a person waits for it to stop.
const (
	usualGrace = 2 * time.Second
	shortGrace = 200 * time.Millisecond
)

// close ends this process's use of the memory.
func (o *owner) close() {
	if o.backUpOnClose {
		o.engine.Memory().BackupIfDue(o.working)
	}
	o.handOver(usualGrace)
}

// handOver frees the memory for another owner, to which calls that it cuts off are sent again.
func (o *owner) handOver(grace time.Duration) {
	o.stopAccepting()
	cutOff := time.AfterFunc(grace, o.stopWorking)
	o.jobs.Wait()
	cutOff.Stop()
	o.stopWorking()
	o.engine.Close()
	if current, ok := readAddress(o.loc); ok && current == o.address {
		_ = disk.Remove(o.loc.OwnerFile())
		o.address.removeSocket(o.loc)
	}
	if err := o.lock.Unlock(); err != nil {
		o.log.Warn("could not release the lock", "error", err)
	}
}
