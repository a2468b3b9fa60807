// Package hooks answers the events of a client's chat: it gives the briefing at
// the start and a reminder with each prompt, and keeps what was said. A hook
// stands between a person and their prompt, so it ends in time whatever
// happens, and tells of its failures only in files that `doctor` reads.
package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/internal/owner"
)

// Command is a hook's command line.
type Command struct {
	Client  string
	Memory  string
	Capture bool
	// FixedProject says that the caller's folder comes before the event's.
	FixedProject bool
	// Caller is a function since it looks at the disk, which may hang.
	Caller func() (caller.Caller, error)
	// UsageErr is what is wrong with the command line, if anything.
	UsageErr error
}

const (
	// usualLimit is the time for a hook's work, and windUp that for closing the
	// memory. They leave a loaded machine half a second to start and end the process within 2 s.
	usualLimit = 1300 * time.Millisecond
	windUp     = 200 * time.Millisecond
	// limitVariable gives a hook another limit.
	limitVariable = "LOREGRAPH_HOOK_TIMEOUT"

	// connection keeps the hooks' changes apart from those of agents and commands.
	connection = "hook of "
)

// hook is one run of a hook.
type hook struct {
	Command
	process *owner.Process
	limit   time.Duration
	in      io.Reader
	out     io.Writer

	// These are read when the time is up, while the work may still be going on.
	target atomic.Pointer[target]
	event  atomic.Pointer[event]
	stage  atomic.Int32

	printing sync.Once
}

// The stages of a hook's work.
const (
	locating = iota
	awaitingChild
	readingEvent
	usingFiles
	openingMemory
	usingMemory
)

// print writes the answer unless there has been one, and reports whether it did.
func (h *hook) print(answer []byte) (written bool) {
	if answer != nil {
		h.printing.Do(func() {
			_, err := h.out.Write(answer) // a client that has hung up needs none
			written = err == nil
		})
	}
	return written
}

func (h *hook) hasChild() bool { return h.stage.Load() == awaitingChild }

// target is the memory that the command names.
type target struct {
	address string
	hub     *owner.Hub // nil if the path leads nowhere
	dir     stateDir
}

// Run answers the event on standard input. The process must end when it
// returns, since work that ran out of time is not waited for. To the memory that is like a crash, which it survives.
func Run(ctx context.Context, process *owner.Process, command Command) {
	h := &hook{Command: command, process: process, limit: usualLimit, in: os.Stdin, out: os.Stdout}
	if limit, err := time.ParseDuration(os.Getenv(limitVariable)); err == nil {
		h.limit = limit
	}
	if !slices.Contains(Clients(), h.Client) {
		h.UsageErr = cmp.Or(h.UsageErr, fmt.Errorf("the hook's command names no client that has hooks. Give one of %s", strings.Join(Clients(), ", ")))
		h.Client = ""
	}
	ctx, cancel := context.WithDeadline(ctx, deadline(h.limit))
	defer cancel()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		h.finish(ctx, inBackground(func() error { return h.work(ctx) }))
	}()
	select {
	case <-ended:
		return
	case <-ctx.Done():
	}
	select {
	case <-ended:
		return
	case <-time.After(windUp):
	}
	if h.hasChild() { // it ends by itself at this moment, or else is killed
		select {
		case <-ended:
		case <-time.After(2 * childGrace):
		}
	}
}

// inBackground turns a panic into an error. A panic would end the process with code 2, which blocks the prompt.
func inBackground(work func() error) <-chan error {
	result := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				result <- fmt.Errorf("the hook met a fault in Loregraph (%v); please report it", cause)
			}
		}()
		result <- work()
	}()
	return result
}

// finish waits for the work or for the deadline, records a failure, and closes the memory.
func (h *hook) finish(ctx context.Context, work <-chan error) {
	var err error
	select {
	case err = <-work:
	case <-ctx.Done():
		err = ctx.Err()
		if h.hasChild() { // it records its own lateness
			err = <-work
		}
	}
	if e := h.event.Load(); e != nil {
		h.print(e.answer(""))
	}
	t := cmp.Or(h.target.Load(), &target{})
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && !h.hasChild() {
		err = h.whyLate(t)
	}
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		recordFailure(h.Client, t.address, err)
	}
	if t.hub != nil {
		<-inBackground(func() error {
			t.hub.Close()
			return nil
		})
	}
}

func (h *hook) work(ctx context.Context) error {
	t, unreachable := h.locate()
	h.target.Store(t)
	if t.hub != nil && !isChild() && !t.hub.HasOwner() {
		h.stage.Store(awaitingChild)
		return h.runInChild(ctx, t)
	}
	h.stage.Store(readingEvent)
	e, err := readEvent(h.Client, h.in)
	h.event.Store(&e)
	h.stage.Store(usingFiles)
	if err != nil || e.kind == "" {
		return cmp.Or(h.UsageErr, err)
	}
	if t.address == "" {
		return unreachable
	}
	who, err := h.Caller()
	if err != nil {
		return err
	}
	x := h.newExchange(t, e, who)
	if err := x.run(ctx, unreachable); err != nil || !x.reached {
		return err
	}
	return writeJSON(t.dir.path(workedFolder, h.Client), moment.Now())
}

// locate finds the memory. With an error the target may still have an address, for which turns can wait.
func (h *hook) locate() (*target, error) {
	if h.UsageErr != nil {
		return &target{}, h.UsageErr
	}
	address, err := location.Address(h.Memory)
	if err != nil {
		return &target{}, err
	}
	t := &target{address: address}
	t.dir, _ = makeStateDir(address) // saving the chat's state reports it
	t.hub, err = h.process.NewHub(owner.Options{Memory: h.Memory, OnlyOwn: true, ShortLived: true, Log: slog.New(slog.DiscardHandler)})
	return t, err
}
