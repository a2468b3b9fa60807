package httpserver

import (
	"context"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/hooks"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
)

// purgeCall is a personal call that also reaches the turns which hooks have left waiting, as the command does.
func purgeCall[Request, Reply any](op *engine.Operation[Request, Reply]) PageCall {
	call := personalCall(op)
	call.Tool = toolkit.NewVia(op, toolkit.Spec{}, runPurge)
	return call
}

func runPurge[Request, Reply any](ctx context.Context, hub *owner.Hub, name string, op *engine.Operation[Request, Reply], who caller.Caller, req Request) (engine.Result[Reply], error) {
	own, err := hub.For(name, op.Traits)
	if err != nil {
		return engine.Result[Reply]{}, err
	}
	// A large memory takes longer than a call may. The person must still hear how it went.
	if op.Name == engine.Purge.Name {
		ctx = context.WithoutCancel(ctx)
	}
	return hooks.AroundPurge(ctx, own, who, func() (engine.Result[Reply], error) { return owner.Run(ctx, hub, name, op, who, req) })
}
