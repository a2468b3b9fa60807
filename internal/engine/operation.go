package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"loregraph/internal/args"
	"loregraph/internal/caller"
	"loregraph/internal/memory"
)

// Operation is one thing that can be done with a memory.
type Operation[Request, Reply any] struct {
	Traits
	run func(*call, Request) (Reply, error)
	// build makes the change of an operation that is one change and nothing else.
	build func(*call, *memory.Change, Request) (Reply, error)
}

// Result is an operation's own reply, with what any operation may report.
type Result[Reply any] struct {
	Reply Reply `json:"reply"`
	Outcome
}

// Outcome is what any operation may report.
type Outcome struct {
	Change        int64    `json:"change,omitempty" doc:"The journal number of the change; absent if nothing was stored"`
	CreatedMemory string   `json:"created_memory,omitempty" doc:"The name of the new memory that this write made"`
	Warnings      []string `json:"warnings,omitempty"`
	Truncated     bool     `json:"truncated,omitempty"`
	Truncation    string   `json:"truncation,omitempty" doc:"How to get what was cut"`
}

// None is the request of an operation that takes nothing.
type None struct{}

// operation declares an operation that reaches the memory by itself.
func operation[Request, Reply any](traits Traits, run func(*call, Request) (Reply, error)) *Operation[Request, Reply] {
	return &Operation[Request, Reply]{Traits: traits, run: run}
}

// reading declares an operation that reads the graph at the times that its request names.
func reading[Request timed, Reply any](traits Traits, look func(*call, view, Request) (Reply, error)) *Operation[Request, Reply] {
	return operation(traits, func(c *call, req Request) (reply Reply, err error) {
		err = c.read(req.times(), func(v view) error {
			reply, err = look(c, v, req)
			return err
		})
		return reply, err
	})
}

// writing declares an operation that builds one change.
func writing[Request, Reply any](traits Traits, build func(*call, *memory.Change, Request) (Reply, error)) *Operation[Request, Reply] {
	traits.Writes = true
	op := operation(traits, func(c *call, req Request) (Reply, error) {
		return write(c, func(change *memory.Change) (Reply, error) { return build(c, change, req) })
	})
	op.build = build
	return op
}

// Run carries out the operation in this process.
func (op *Operation[Request, Reply]) Run(ctx context.Context, e *Engine, who caller.Caller, req Request) (result Result[Reply], err error) {
	// The process may be serving other clients, who should outlive a fault in one call.
	defer func() {
		if cause := recover(); cause != nil {
			e.memory.Log().Error("an operation failed", "operation", op.Name, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s met a fault in Loregraph (%v). The server's log has the details; please report it", op.Name, cause)
		}
	}()
	if err := cmp.Or(op.Allow(who), args.Check(&req)); err != nil {
		return result, err
	}
	c, err := e.newCall(ctx, who, op.Traits)
	if err != nil {
		return result, err
	}
	if err := removeSecrets(c, &req); err != nil {
		return result, err
	}
	reply, err := op.run(c, req)
	if repeat, ok := errors.AsType[*memory.RepeatedError](err); ok {
		return op.firstResult(repeat)
	}
	return Result[Reply]{reply, c.outcome()}, err
}

// firstResult answers a retry with what the first attempt stored.
func (op *Operation[Request, Reply]) firstResult(repeat *memory.RepeatedError) (Result[Reply], error) {
	if repeat.Reply == "" { // a purge has erased it
		warning := repeat.Error() + ", but its reply is lost. history shows what it did"
		return Result[Reply]{Outcome: Outcome{Change: repeat.Seq, Warnings: []string{warning}}}, nil
	}
	return op.DecodeResult([]byte(repeat.Reply))
}

// checks are what every change passes before it is committed, whoever builds
// it: a tool, an import, compat or upkeep. They judge the finished change, so no
// operation can go round them. The schema and the limits of size are checked
// earlier, as each item is saved into the change.
var checks = []func(*call, *memory.Change) error{
	(*call).resolveRivals,
	(*call).guardPlanning,
}

func (c *call) runChecks(change *memory.Change) error {
	for _, check := range checks {
		if err := check(c, change); err != nil {
			return err
		}
	}
	return nil
}

// resolveRivals leaves one fact of a key, and one edge of a single type, valid at a time.
func (c *call) resolveRivals(change *memory.Change) error {
	change.ResolveRivals()
	return nil
}

// write builds a change, checks it and commits it. It is the engine's only way to change the graph.
func write[Reply any](c *call, build func(*memory.Change) (Reply, error)) (reply Reply, err error) {
	update := c.memory.Update
	if c.traits.GroupCommit {
		update = c.memory.UpdateGrouped
	}
	err = update(c.ctx, c.who, c.traits.Name, func(change *memory.Change) (err error) {
		reply, err = build(change)
		if err != nil {
			return err
		}
		if err := c.runChecks(change); err != nil {
			return err
		}
		c.change = change.Seq()
		c.warnings = append(c.warnings, change.Warnings()...)
		if c.who.RequestID == "" {
			return nil
		}
		// The result is committed with the change, to answer a retry.
		stored, err := encodeResult(Result[Reply]{reply, c.outcome()})
		change.SetReply(string(stored))
		return err
	})
	return reply, err
}

// update is write for a change that is no operation's result, such as a mend of upkeep.
func (e *Engine) update(ctx context.Context, who caller.Caller, op string, build func(*memory.Change) error) error {
	c := &call{ctx: ctx, memory: e.memory, who: who, traits: Traits{Name: op}}
	_, err := write(c, func(change *memory.Change) (None, error) { return None{}, build(change) })
	return err
}
