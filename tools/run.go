package tools

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// env is what a handler has to work with.
type env struct {
	ctx      context.Context
	memory   *memory.Memory
	call     Call
	warnings []string
	// inBatch spares an operation the work on parts of its reply that a batch leaves out.
	inBatch  bool
	reported time.Time
	// lookback serves if_unchanged_since for the change being built.
	lookback *memory.Lookback
}

func (e *env) warn(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// progress tells the caller how far a stage has come. It is cheap enough to call for every item.
func (e *env) progress(stage string, done, total int) {
	const every = 100 * time.Millisecond
	if e.call.Progress != nil && (done == total || time.Since(e.reported) > every) {
		e.reported = time.Now()
		e.call.Progress(caller.Progress{Stage: stage, Done: int64(done), Total: int64(total)})
	}
}

// update makes one change. build returns the reply, which is journalled for a retry.
func (e *env) update(op string, build func(*memory.Change) (string, error)) (reply string, err error) {
	update := e.memory.Update
	if Find(op).SharesCommits() {
		update = e.memory.UpdateShared
	}
	err = update(e.ctx, e.call.Caller, op, func(c *memory.Change) (err error) {
		e.lookback = nil
		if reply, err = build(c); err != nil {
			return err
		}
		c.SetReply(reply)
		return e.guardPlanning(op, c)
	})
	return reply, err
}

// warmers run when a server becomes a memory's owner. A tool's file adds its own.
var warmers []func(*memory.Memory)

// Warm starts background work, and builds what the first calls would wait for.
func Warm(m *memory.Memory) {
	for _, warm := range warmers {
		warm(m)
	}
}

// Run carries out a call on an open memory, which a Local tool does without.
func Run(ctx context.Context, m *memory.Memory, call Call) (reply Reply) {
	t := Find(call.Tool)
	switch {
	case t == nil:
		all, _ := Select("all")
		return Failure(Unknown(call.Tool, all))
	case t.Writes && call.ReadOnly:
		return Failure(fault.New(fault.ReadOnly, "%s changes the memory, and this server is read-only. Ask the user to start it without --read-only", t.Name))
	}
	// The process may be serving other clients, who should outlive a fault in one call.
	defer func() {
		if cause := recover(); cause != nil {
			if m != nil {
				m.Log().Error("a tool failed", "tool", t.Name, "cause", cause, "stack", string(debug.Stack()))
			}
			reply = Failure(fmt.Errorf("%s met a fault in Loregraph (%v). The server's log has the details; please report it", t.Name, cause))
		}
	}()
	arguments, err := parseArguments(call.Arguments)
	if err != nil {
		return Failure(err)
	}
	e := &env{ctx: ctx, memory: m, call: call}
	if arguments, err = e.catchUp(t, arguments); err != nil {
		return Failure(err)
	}
	text, err := t.run(e, e.withoutSecrets(t, arguments))
	if repeat, ok := errors.AsType[*memory.RepeatedError](err); ok {
		if text, err = repeat.Reply, nil; text == "" {
			text, err = render(&struct{}{}, envelope{Change: repeat.Seq}, maxReply)
		}
	}
	if err != nil {
		return Failure(err)
	}
	if call.CreatesMemory != "" && t.Writes && t.set != compatSet {
		text = withCreatedMemory(text, call.CreatesMemory)
	}
	return Reply{Text: text}
}

// plain makes a tool of a handler that reaches the memory by itself.
func plain[In, Out any](t Tool, handle func(*env, In) (Out, error)) Tool {
	t.input, t.output = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	t.run = func(e *env, arguments rawjson.Value) (string, error) {
		in, err := decode[In](arguments)
		if err != nil {
			return "", err
		}
		out, err := handle(e, in)
		if err != nil {
			return "", err
		}
		return render(&out, envelope{Warnings: e.warnings}, e.replyLimit())
	}
	return t
}

// viewer makes a tool of a handler that reads the graph at the times that its input names.
func viewer[In timed, Out any](t Tool, handle func(*env, scene, In) (Out, error)) Tool {
	return plain(t, func(e *env, in In) (out Out, err error) {
		err = e.view(in, func(s scene) (err error) {
			out, err = handle(e, s, in)
			return err
		})
		return out, err
	})
}

// writer makes a tool of a handler that builds one change. If its output can
// sum itself up, the tool may also be an operation of a batch.
func writer[In, Out any](t Tool, handle func(*env, *memory.Change, In) (Out, error)) Tool {
	t.Writes, t.input, t.output = true, reflect.TypeFor[In](), reflect.TypeFor[Out]()
	t.run = func(e *env, arguments rawjson.Value) (string, error) {
		in, err := decode[In](arguments)
		if err != nil {
			return "", err
		}
		return e.update(t.Name, func(c *memory.Change) (string, error) {
			out, err := handle(e, c, in)
			if err != nil {
				return "", err
			}
			c.ResolveRivals()
			return render(&out, envelope{Change: c.Seq(), Warnings: append(e.warnings, c.Warnings()...)}, e.replyLimit())
		})
	}
	if t.output.Implements(reflect.TypeFor[stepOutput]()) {
		t.step = func(e *env, c *memory.Change, arguments rawjson.Value) (stepResult, error) {
			in, err := decode[In](arguments)
			if err != nil {
				return stepResult{}, err
			}
			out, err := handle(e, c, in)
			if err != nil {
				return stepResult{}, err
			}
			return any(out).(stepOutput).result(), nil
		}
	}
	return t
}
