// Package toolkit makes a tool of an engine's operation. A tool decodes its
// arguments, has the operation run, and presents the result as JSON.
package toolkit

import (
	"cmp"
	"context"

	"loregraph/internal/args"
	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// Set is the smallest toolset that holds a tool.
type Set string

// The sets. Compat holds the tools of @modelcontextprotocol/server-memory.
const (
	Core        Set = "core"
	Default     Set = "default"
	Maintenance Set = "maintenance"
	Documents   Set = "documents"
	Planning    Set = "planning"
	Compat      Set = "compat"
)

// Spec is what a client is told of a tool, besides its arguments.
type Spec struct {
	Title, Description string
	Set                Set
	Destructive        bool // it may overwrite or remove, not only add
	Idempotent         bool
	// ExplainsShared has the schema describe the arguments that many tools share.
	// The other tools only name them, since a model pays for every word in every chat.
	ExplainsShared bool
	// AlwaysInView asks a client that hides tools behind a search to show this one from the start.
	AlwaysInView bool
	// Success explains the reply's field of that name, if it can be false with no error.
	Success string
}

// Tool is an operation as an agent sees it.
type Tool struct {
	engine.Traits
	Spec
	// NeedsBrowser keeps it for a session that has a PageOpener.
	NeedsBrowser bool

	// local says that it needs no open memory.
	local         bool
	input, output func() args.Schema
	run           func(context.Context, *owner.Hub, Call) (Reply, error)
}

// Reply is the answer to a Call.
type Reply struct {
	// Text is one line of JSON, also for a failure.
	Text string
	// Plain is what a compat tool shows a model in place of Text.
	Plain string
	// Err is the failure that Text reports, or nil.
	Err error
	// Item is the node or edge that an edit wrote.
	Item engine.Item
	// Memory is the name that the call gave, if any.
	Memory string
}

// New returns the tool of an operation.
func New[Request, Result any](op *engine.Operation[Request, Result], spec Spec) *Tool {
	return NewVia(op, spec, owner.Run)
}

// Runner is owner.Run, or something that adds to it.
type Runner[Request, Result any] func(context.Context, *owner.Hub, string, *engine.Operation[Request, Result], caller.Caller, Request) (engine.Result[Result], error)

// NewVia is New for an operation that needs work around it in the caller's own process.
func NewVia[Request, Result any](op *engine.Operation[Request, Result], spec Spec, run Runner[Request, Result]) *Tool {
	t := &Tool{Traits: op.Traits, Spec: spec, input: args.InputSchema[Request], output: args.OutputSchema[Result]}
	t.run = func(ctx context.Context, hub *owner.Hub, call Call) (Reply, error) {
		req, err := decode(call, call.own, func(arguments rawjson.Value) (Request, error) {
			return args.DecodeAt[Request](arguments, call.Caller.Now())
		})
		if err != nil {
			return Reply{}, err
		}
		result, err := run(ctx, hub, call.memory, op, call.Caller, req)
		if err != nil {
			return Reply{}, err
		}
		var reply Reply
		if edit, ok := any(result.Reply).(engine.Edit); ok {
			reply.Item = edit.Item()
		}
		result.Warnings = append(result.Warnings, call.Warnings...)
		reply.Text, err = Render(result, Limit(op.Traits, call.Caller))
		return reply, err
	}
	return t
}

// NewCompat returns a tool that reads its arguments and writes its reply as
// @modelcontextprotocol/server-memory does: with no envelope and no limit.
func NewCompat[Request, Result any](op *engine.Operation[Request, Result], spec Spec, plain func(Result) string) *Tool {
	t := New(op, spec)
	t.run = func(ctx context.Context, hub *owner.Hub, call Call) (Reply, error) {
		req, err := decode(call, call.own, args.DecodeExactly[Request])
		if err != nil {
			return Reply{}, err
		}
		result, err := owner.Run(ctx, hub, call.memory, op, call.Caller, req)
		if err != nil {
			return Reply{}, err
		}
		text, err := rawjson.Marshal(result.Reply)
		return Reply{Text: string(text), Plain: plain(result.Reply)}, err
	}
	return t
}

// NewLocal returns a tool that takes no arguments, and that the caller's own process answers.
func NewLocal[Result any](name string, spec Spec, answer func(*owner.Hub) (Result, error)) *Tool {
	t := &Tool{Traits: engine.Traits{Name: name}, Spec: spec, local: true, input: args.InputSchema[engine.None], output: args.OutputSchema[Result]}
	t.run = func(_ context.Context, hub *owner.Hub, call Call) (Reply, error) {
		if _, err := args.Decode[engine.None](call.own); err != nil {
			return Reply{}, err
		}
		result, err := answer(hub)
		if err != nil {
			return Reply{}, err
		}
		text, err := Render(engine.Result[Result]{Reply: result, Outcome: engine.Outcome{Warnings: call.Warnings}}, Limit(t.Traits, call.Caller))
		return Reply{Text: text}, err
	}
	return t
}

// decode reads a call's own arguments. The engine takes credentials out of a
// write's request, but arguments that can't be read never get there. So their
// error, which may quote them, is made again from arguments that have none.
func decode[Request any](call Call, arguments rawjson.Value, read func(rawjson.Value) (Request, error)) (Request, error) {
	req, err := read(arguments)
	if err != nil && call.Tool.Writes && !call.Caller.KeepSecrets {
		_, cleanErr := read(new(secrets.Filter).JSON(arguments))
		err = cmp.Or(cleanErr, err)
	}
	return req, err
}

// Failure returns the tool's reply for an error.
func (t *Tool) Failure(err error) Reply {
	reply := Reply{Text: RenderError(err), Err: err}
	if t.Set == Compat {
		reply.Plain = shortError(err).Message
	}
	return reply
}
