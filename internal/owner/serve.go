package owner

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/gcpace"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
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
	calls := make(chan incomingCall)
	go func() {
		defer hungUp()
		for {
			r, err := readCall(w, token)
			if err != nil {
				return
			}
			select {
			case calls <- r:
			case <-ctx.Done():
				return
			}
		}
	}()
	for o.accepting.Err() == nil {
		select {
		case r := <-calls:
			if o.answer(ctx, w, r) != nil {
				return
			}
		case <-ctx.Done():
			return
		case <-o.accepting.Done():
		}
	}
}

type incomingCall struct {
	header
	request []byte
}

func readCall(w *wire, token string) (call incomingCall, err error) {
	kind, body, err := w.receive(maxHeaderFrame)
	if err != nil {
		return call, err
	}
	if kind != headerFrame || json.Unmarshal(body, &call.header) != nil || subtle.ConstantTimeCompare([]byte(call.Token), []byte(token)) != 1 {
		return call, errors.New("not a call with this owner's token")
	}
	_, call.request, err = w.receive(maxRequestFrame)
	return call, err
}

func (o *owner) answer(ctx context.Context, w *wire, call incomingCall) error {
	if time.Since(time.UnixMilli(call.Sent)) > tooLate {
		return w.send(lateFrame, nil)
	}
	stop := sendAliveFrames(w)
	result, failed := o.execute(ctx, w, call)
	stop()
	switch {
	case failed == nil:
		return w.send(resultFrame, result)
	case ctx.Err() != nil:
		return ctx.Err() // it was cut off, not refused: hanging up makes the caller try again
	}
	body, _ := rawjson.Marshal(failed) // only strings and valid JSON
	return w.send(failureFrame, []byte(body))
}

func (o *owner) execute(ctx context.Context, w *wire, call incomingCall) ([]byte, *failure) {
	op := engine.Find(call.Operation)
	if op == nil {
		return nil, failureOf(fault.Invalid("there is no operation %s", fault.Quote(call.Operation)))
	}
	select {
	case <-o.opened:
	case <-ctx.Done():
		return nil, failureOf(ctx.Err())
	}
	if err := o.identify(ctx, w, call.Memory); err != nil {
		failed := failureOf(err)
		failed.OtherMemory = true
		return nil, failed
	}
	if !op.Info().LongPoll {
		defer gcpace.BulkIfLong()()
	}
	call.Caller.Progress = func(p caller.Progress) {
		body, _ := json.Marshal(p)      // a string and numbers
		_ = w.send(progressFrame, body) // a broken connection shows when the result is sent
	}
	result, err := op.RunEncoded(ctx, o.engine, call.Caller, call.request)
	if err != nil {
		return nil, failureOf(err)
	}
	return result, nil
}

// identify fails if the caller means another memory, and else tells it what it does not know of this one.
func (o *owner) identify(ctx context.Context, w *wire, known memory.Identity) error {
	identity, err := o.engine.Memory().Identify(ctx, known)
	if err == nil && identity != known {
		body, _ := json.Marshal(identity) // two times
		_ = w.send(identityFrame, body)   // a broken connection shows when the result is sent
	}
	return err
}

// sendAliveFrames sends alive frames until stop returns. A quick call never starts it.
func sendAliveFrames(w *wire) (stop func()) {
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
		close(done)
		if !timer.Stop() {
			<-stopped
		}
	}
}
