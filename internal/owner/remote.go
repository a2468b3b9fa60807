package owner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"loregraph"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/memory"
)

// errOwnerGone means that a call may or may not have been carried out, and
// should be sent to the next owner.
var errOwnerGone = errors.New("the memory's owner has gone")

// otherMemoryError is the refusal of an owner that has another memory than the caller's.
type otherMemoryError struct{ error }

func (e otherMemoryError) Unwrap() error { return e.error }

// remote is the owner as another process sees it.
type remote struct {
	address address
	known   *knownMemory

	mu     sync.Mutex
	idle   []*wire
	watch  *wire // the connection on which awaitEnd waits
	closed bool
}

// reach connects to a memory's owner, and returns nil if none listens.
func reach(loc location.Location, known *knownMemory) (*remote, error) {
	a, ok := readAddress(loc)
	if !ok {
		return nil, nil
	}
	r := &remote{address: a, known: known}
	w, err := r.connect()
	if err != nil {
		return nil, nil // the address is a dead owner's
	}
	if a.Protocol != protocol {
		_ = w.Close()
		remedy := fmt.Sprintf("Restart the client that runs process %d, and any other that uses the older one", a.PID)
		if a.Protocol > protocol {
			remedy = "Restart this client with the newer one"
		}
		return nil, fault.ForPerson(fault.New(fault.Unavailable, "process %d, Loregraph %s, owns the memory %s and can't share it with Loregraph %s. %s",
			a.PID, a.Version, loc.Path, loregraph.Version, remedy),
			"Another version of Loregraph has this memory open. Restart your agents, so that all use the same.")
	}
	r.release(w)
	return r, nil
}

func (r *remote) connect() (*wire, error) {
	r.mu.Lock()
	if n := len(r.idle); n > 0 {
		defer r.mu.Unlock()
		w := r.idle[n-1]
		r.idle = r.idle[:n-1]
		return w, nil
	}
	r.mu.Unlock()
	conn, err := net.DialTimeout("unix", r.address.Socket, silence)
	if err != nil {
		return nil, err
	}
	return newWire(conn), nil
}

func (r *remote) release(w *wire) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		_ = w.Close()
	} else {
		r.idle = append(r.idle, w)
	}
}

func (r *remote) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.idle {
		_ = w.Close()
	}
	if r.watch != nil {
		_ = r.watch.Close()
	}
	r.idle, r.closed = nil, true
}

// awaitEnd waits until the owner has gone. It returns false if this process has let go of it first.
func (r *remote) awaitEnd() bool {
	if w, err := r.connect(); err == nil {
		defer w.Close()
		if r.setWatch(w) {
			_ = w.SetReadDeadline(time.Time{})
			_, _ = w.in.Peek(1) // an owner sends nothing unasked, so this ends with the connection
		}
	}
	return r.setWatch(nil)
}

func (r *remote) setWatch(w *wire) (open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watch = w
	return !r.closed
}

// call has the owner carry out a job.
func (r *remote) call(ctx context.Context, j *job) error {
	request, err := j.encodeRequest()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	w, err := r.connect()
	if err != nil {
		return errOwnerGone
	}
	stop := context.AfterFunc(ctx, w.hangUp)
	kind, body, err := r.exchange(w, j, request)
	if stop() && err == nil {
		r.release(w)
	} else {
		_ = w.Close()
	}
	switch {
	case err == nil && kind == resultFrame:
		return j.decodeResult(body)
	case err == nil:
		return r.decodeFailure(body)
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault.ForPerson(fault.New(fault.Unavailable, "the memory's owner, process %d, has not answered for %v; it may have been stopped by SIGSTOP or a debugger. "+
			"Resume or end that process, and try again. If it had begun this call, history will show the change", r.address.PID, silence),
			"The program that has this memory open does not answer. Restart your agents, and check Activity before you try again.")
	case errors.Is(err, errLongHeader):
		return err
	}
	return errOwnerGone
}

var errLongHeader = fault.New(fault.TooLarge, "the client's name is too long. Start the server with --client and a short one")

// exchange sends a call, and returns the owner's last frame: a result or a failure.
func (r *remote) exchange(w *wire, j *job, request []byte) (kind frameKind, body []byte, err error) {
	err = r.send(w, j, request)
	for err == nil && kind != resultFrame && kind != failureFrame {
		_ = w.SetReadDeadline(time.Now().Add(silence))
		if _, err := w.in.Peek(1); errors.Is(err, os.ErrDeadlineExceeded) {
			// It may be this process that was suspended, with the answer waiting.
			_ = w.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		}
		kind, body, err = w.receive(maxResultFrame)
		var identity memory.Identity
		var progress caller.Progress
		switch {
		case err != nil:
		case kind == lateFrame:
			err = r.send(w, j, request)
		case kind == identityFrame && json.Unmarshal(body, &identity) == nil:
			r.known.set(identity)
		case kind == progressFrame && j.who.Progress != nil && json.Unmarshal(body, &progress) == nil:
			j.who.Progress(progress)
		}
	}
	return kind, body, err
}

func (r *remote) send(w *wire, j *job, request []byte) error {
	head, err := json.Marshal(header{Token: r.address.Token, Sent: time.Now().UnixMilli(), Operation: j.Name, Caller: j.who, Memory: r.known.get()})
	if err != nil || len(head) > maxHeaderFrame {
		return errLongHeader
	}
	w.put(headerFrame, head)
	return w.send(requestFrame, request)
}

func (r *remote) decodeFailure(body []byte) error {
	failed := failure{Error: &fault.Error{}}
	if err := json.Unmarshal(body, &failed); err != nil {
		return err
	}
	e := failed.Error
	e.Commands, e.Plain, e.NeedsSetUp = failed.Commands, failed.Plain, failed.NeedsSetUp
	if failed.OtherMemory {
		return otherMemoryError{e}
	}
	// An owner of another release may not know an operation or a field.
	if e.Code == fault.InvalidArgument && r.address.Version != loregraph.Version {
		e.Message = fmt.Sprintf("%s. This answer comes from the memory's owner, process %d, which is Loregraph %s and not %s; restarting its client may help",
			strings.TrimSuffix(e.Message, "."), r.address.PID, r.address.Version, loregraph.Version)
	}
	return e
}
