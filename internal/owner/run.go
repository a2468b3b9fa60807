package owner

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/gcpace"
	"loregraph/internal/location"

	"github.com/cenkalti/backoff/v5"
)

// Run carries out an operation on the memory of a name, or with no name on the
// hub's own. It runs in this process if that can own the memory, and else in the
// process that does. A write takes effect once, however often the owner changes meanwhile.
func Run[Request, Reply any](ctx context.Context, h *Hub, name string, op *engine.Operation[Request, Reply], who caller.Caller, req Request) (engine.Result[Reply], error) {
	j, result := newJob(op, who, req)
	if err := op.Allow(who); err != nil { // before a memory is created for it
		return *result, err
	}
	// The page takes the name from its address, where a slip must not make a memory.
	loc, err := h.pick(name, op.Writes && !op.Operator && !who.Browsing)
	if err != nil {
		return *result, err
	}
	created, err := h.dispatch(ctx, loc, j)
	if err != nil {
		return *result, fault.WithFlag(err, loc.Flag())
	}
	if created && op.Writes {
		result.CreatedMemory = loc.Name
	}
	return *result, nil
}

// job is an operation with its request, whatever their types.
type job struct {
	engine.Traits
	who           caller.Caller
	run           func(context.Context, *engine.Engine, caller.Caller) error
	encodeRequest func() ([]byte, error)
	decodeResult  func([]byte) error
}

// newJob also returns the result, which run or decodeResult fills in.
func newJob[Request, Reply any](op *engine.Operation[Request, Reply], who caller.Caller, req Request) (*job, *engine.Result[Reply]) {
	result := new(engine.Result[Reply])
	return &job{
		Traits: op.Traits, who: who,
		run: func(ctx context.Context, e *engine.Engine, who caller.Caller) (err error) {
			*result, err = op.Run(ctx, e, who, req)
			return err
		},
		encodeRequest: func() ([]byte, error) { return engine.EncodeRequest(req) },
		decodeResult: func(text []byte) (err error) {
			*result, err = op.DecodeResult(text)
			return err
		},
	}, result
}

// dispatch creates a memory only for a job that stores something. A rehearsal finds that
// out beforehand, since deleting a memory could lose what another process has written.
func (h *Hub) dispatch(ctx context.Context, loc location.Location, j *job) (created bool, err error) {
	if h.serves(loc) || h.hasUsed(loc) || !loc.Absent() {
		return false, h.link(loc).deliver(ctx, j)
	}
	if err := h.refuseTypo(loc); err != nil {
		return false, err
	}
	if !j.NeedsFiles {
		if answered, err := rehearse(ctx, j); answered {
			return false, err
		}
	}
	return true, h.link(loc).deliver(ctx, j)
}

// deliver gets a job carried out, and tries again if its owner goes away meanwhile.
func (l *link) deliver(ctx context.Context, j *job) error {
	const mostAttempts = 100
	if !j.LongPoll {
		defer gcpace.BulkIfLong()()
	}
	var owner *remote
	_, err := backoff.Retry(ctx, func() (_ struct{}, err error) {
		owner, err = l.tryLocally(ctx, j)
		if owner != nil {
			err = l.forward(ctx, owner, j)
		}
		if err != nil && !errors.Is(err, errOwnerGone) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(shortPauses(100*time.Millisecond)), backoff.WithMaxTries(mostAttempts), backoff.WithMaxElapsedTime(0))
	// An owner that listens but keeps hanging up must not hold a call for ever.
	if errors.Is(err, errOwnerGone) {
		return fault.ForPerson(fault.New(fault.Unavailable, "the memory's owner, process %d, keeps hanging up. End that process, and try again. "+
			"If it had begun this call, history will show the change", owner.address.PID),
			"The program that has this memory open keeps hanging up. Restart your agents, and check Activity before you try again.")
	}
	return err
}

// tryLocally carries out a job in this process, or else returns the owner that must.
// If Ctrl-Z cuts the job short, it runs again after the process resumes.
func (l *link) tryLocally(ctx context.Context, j *job) (owner *remote, err error) {
	for {
		suspended := l.process.do(ctx, func(untilSuspended context.Context) {
			var e *engine.Engine
			e, owner, err = l.connect(untilSuspended, j.Repairs)
			switch {
			case e == nil:
			case j.GroupCommit: // it is quick, so it is simply finished
				err = j.run(ctx, e, j.who)
			default:
				err = j.run(untilSuspended, e, j.who)
			}
		})
		// A write that got through stands. A read may have been cut short.
		if !suspended || owner != nil || (j.Writes && err == nil) {
			return owner, err
		}
	}
}

// forward sends a job to the owner. After errOwnerGone, the job is ready to be sent to the next.
func (l *link) forward(ctx context.Context, owner *remote, j *job) error {
	if j.Writes && j.who.RequestID == "" {
		j.who.RequestID = rand.Text()
	}
	err := owner.call(ctx, j)
	l.noteExistence()
	if errors.Is(err, errOwnerGone) {
		j.who.Retry = true
		l.forget(owner)
	}
	if _, ok := errors.AsType[otherMemoryError](err); ok {
		l.forget(owner) // the next call looks again, since the right memory may be back by then
	}
	return err
}
