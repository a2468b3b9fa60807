package server

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/memory"
	"loregraph/tools"
)

func (o *owner) accept(listener net.Listener, token string) {
	stop := context.AfterFunc(o.accepting, func() { _ = listener.Close() })
	defer stop()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			time.Sleep(100 * time.Millisecond)
			continue
		}
		o.jobs.Go(func() { o.serve(newWire(conn), token) })
	}
}

// serve answers one connection's calls. A caller cancels by hanging up.
func (o *owner) serve(w *wire, token string) {
	defer w.Close()
	ctx, hungUp := context.WithCancel(o.working)
	defer hungUp()
	requests := make(chan request)
	go func() {
		defer hungUp()
		for {
			r, err := readRequest(w, token)
			if err != nil {
				return
			}
			select {
			case requests <- r:
			case <-ctx.Done():
				return
			}
		}
	}()
	for o.accepting.Err() == nil {
		select {
		case r := <-requests:
			if o.answer(ctx, w, r) != nil {
				return
			}
		case <-ctx.Done():
			return
		case <-o.accepting.Done():
		}
	}
}

func readRequest(w *wire, token string) (r request, err error) {
	kind, body, err := w.receive(maxCallFrame)
	if err != nil {
		return r, err
	}
	if kind != callFrame || json.Unmarshal(body, &r) != nil || subtle.ConstantTimeCompare([]byte(r.Token), []byte(token)) != 1 {
		return r, errors.New("not a call with this owner's token")
	}
	_, r.Call.Arguments, err = w.receive(tools.MaxRequest)
	return r, err
}

func (o *owner) answer(ctx context.Context, w *wire, r request) error {
	if time.Since(time.UnixMilli(r.Sent)) > tooLate {
		return w.send(lateFrame, nil)
	}
	r.Call.Progress = func(p caller.Progress) {
		body, _ := json.Marshal(p)      // a string and numbers
		_ = w.send(progressFrame, body) // a broken connection shows when the reply is sent
	}
	defer favourIfLong(r.Call)()
	stop := signalLife(w)
	reply, failure := tools.Reply{Failed: true}, failureFrame
	select {
	case <-o.opened:
		if err := o.identify(ctx, w, r.Memory); err != nil {
			reply, failure = tools.Failure(err), strangerFrame
		} else {
			reply = tools.Run(ctx, o.memory, r.Call)
		}
	case <-ctx.Done():
	}
	stop()
	switch {
	case !reply.Failed:
		return w.send(replyFrame, []byte(reply.Text))
	case ctx.Err() != nil:
		return ctx.Err() // it was cut off, not refused: hanging up makes the caller try again
	}
	return w.send(failure, []byte(reply.Text))
}

// identify fails if the caller means another memory, and else tells it what it does not know of this one.
func (o *owner) identify(ctx context.Context, w *wire, known memory.Identity) error {
	identity, err := o.memory.Identify(ctx, known)
	if err == nil && identity != known {
		body, _ := json.Marshal(identity) // two times
		_ = w.send(identityFrame, body)   // a broken connection shows when the reply is sent
	}
	return err
}

// signalLife sends alive frames until stop returns. A quick call never starts it.
func signalLife(w *wire) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(aliveEvery, func() {
		defer close(stopped)
		for w.send(aliveFrame, nil) == nil {
			select {
			case <-done:
				return
			case <-time.After(aliveEvery):
			}
		}
	})
	return func() {
		if close(done); !timer.Stop() {
			<-stopped
		}
	}
}
