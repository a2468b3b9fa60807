package server

import (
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
	"loregraph/tools"
)

// errOwnerGone means that a call may or may not have been carried out, and
// should be sent to the next owner.
var errOwnerGone = errors.New("the memory's owner has gone")

// errStranger comes with the reply of an owner that has another memory than the caller's.
var errStranger = errors.New("the owner has another memory")

// remote is the owner as another process sees it.
type remote struct {
	address address
	known   *knownMemory

	mu     sync.Mutex
	idle   []*wire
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
		return nil, fault.New(fault.Unavailable, "process %d, Loregraph %s, owns the memory %s and can't share it with Loregraph %s. %s",
			a.PID, a.Version, loc.Path, loregraph.Version, remedy)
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
	r.idle, r.closed = nil, true
}

func (r *remote) call(ctx context.Context, call tools.Call) (tools.Reply, error) {
	if err := ctx.Err(); err != nil {
		return tools.Reply{}, err
	}
	w, err := r.connect()
	if err != nil {
		return tools.Reply{}, errOwnerGone
	}
	stop := context.AfterFunc(ctx, w.hangUp)
	reply, err := r.exchange(w, call)
	if stop() && err == nil {
		r.release(w)
		return r.explainVersion(reply), nil
	}
	_ = w.Close()
	switch {
	case err == nil || errors.Is(err, errStranger):
		return reply, err
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return reply, fault.New(fault.Unavailable, "the memory's owner, process %d, has not answered for %v; it may have been stopped by SIGSTOP or a debugger. "+
			"Resume or end that process, and try again. If it had begun this call, history will show the change", r.address.PID, silence)
	}
	if _, refused := errors.AsType[*fault.Error](err); refused {
		return reply, err
	}
	return reply, errOwnerGone
}

func (r *remote) exchange(w *wire, call tools.Call) (tools.Reply, error) {
	kind, body := lateFrame, []byte(nil)
	for kind != replyFrame && kind != failureFrame {
		if kind == lateFrame {
			head, err := json.Marshal(request{Token: r.address.Token, Sent: time.Now().UnixMilli(), Call: call, Memory: r.known.get()})
			if err != nil || len(head) > maxCallFrame {
				return tools.Reply{}, fault.New(fault.TooLarge, "the client's name is too long. Start the server with --client and a short one")
			}
			w.put(callFrame, head)
			if err := w.send(argumentsFrame, call.Arguments); err != nil {
				return tools.Reply{}, err
			}
		}
		_ = w.SetReadDeadline(time.Now().Add(silence))
		if _, err := w.in.Peek(1); errors.Is(err, os.ErrDeadlineExceeded) {
			// It may be this process that was suspended, with the answer waiting.
			_ = w.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		}
		var err error
		if kind, body, err = w.receive(maxReplyFrame); err != nil {
			return tools.Reply{}, err
		}
		if kind == strangerFrame {
			return tools.Reply{Text: string(body), Failed: true}, errStranger
		}
		var identity memory.Identity
		if kind == identityFrame && json.Unmarshal(body, &identity) == nil {
			r.known.set(identity)
		}
		var progress caller.Progress
		if kind == progressFrame && call.Progress != nil && json.Unmarshal(body, &progress) == nil {
			call.Progress(progress)
		}
	}
	return tools.Reply{Text: string(body), Failed: kind == failureFrame}, nil
}

// explainVersion says why an owner of another release may not know a tool or an argument.
func (r *remote) explainVersion(reply tools.Reply) tools.Reply {
	if r.address.Version == loregraph.Version || !fault.Is(reply.Err(), fault.InvalidArgument) {
		return reply
	}
	return tools.Failure(fault.Invalid("%s. This answer comes from the memory's owner, process %d, which is Loregraph %s and not %s; restarting its client may help",
		strings.TrimSuffix(reply.Err().Error(), "."), r.address.PID, r.address.Version, loregraph.Version))
}
