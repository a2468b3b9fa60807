package owner

import (
	"context"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/location"
)

// A shared memory has no owner, but loading it takes longer than a hook has. So
// one server of this machine relays the hooks' calls, on a socket like an owner's.

// startRelay has this server become the relay when no other is, until stop is called.
func (l *link) startRelay(e *engine.Engine) (stop func()) {
	o := &owner{log: l.log, engine: e, opened: make(chan struct{})}
	close(o.opened)
	ctx, cancel := context.WithCancel(context.Background())
	o.accepting, o.working = ctx, ctx
	o.jobs.Go(func() {
		for ctx.Err() == nil {
			o.relay(l.loc)
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	})
	return func() {
		cancel()
		o.jobs.Wait()
	}
}

// relay returns at once if another server is the relay, or if no hook has ever run here.
func (o *owner) relay(shared location.Location) {
	loc, err := shared.Relay()
	if err != nil || !disk.Exists(loc.Folder()) {
		return
	}
	lock, _ := takeLock(loc) // without a relay, hooks open the memory themselves
	if lock == nil {
		return
	}
	defer lock.Close()
	o.loc = loc
	o.publish()
	if o.listener != nil {
		<-o.accepting.Done()
		_ = disk.Remove(loc.OwnerFile())
		o.address.removeSocket(loc)
	}
}

// reachRelay returns the relay of a shared memory, or nil if there is none that this process can use.
func reachRelay(shared location.Location, known *knownMemory) *remote {
	loc, err := shared.Relay()
	if err != nil {
		return nil
	}
	relay, _ := reach(loc, known)
	return relay
}
