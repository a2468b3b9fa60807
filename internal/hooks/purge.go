package hooks

import (
	"cmp"
	"context"
	"fmt"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
)

// AroundPurge runs a purge of the hub's own memory, or the preview of one, so that
// it also reaches the turns that are waiting. It warns if some could not be stored.
func AroundPurge[Reply any](ctx context.Context, hub *owner.Hub, who caller.Caller, purge func() (engine.Result[Reply], error)) (engine.Result[Reply], error) {
	unreached := StoreWaiting(ctx, hub, who)
	result, err := purge()
	if err == nil {
		// Hooks that gave up during the purge have left their turns. Those of a purged chat are dropped now.
		unreached = cmp.Or(unreached, StoreWaiting(ctx, hub, who))
	}
	if unreached != nil {
		warning := fmt.Sprintf("turns that hooks have left waiting may hold it, and could not be stored (%s). Mend that, and purge again", hub.Location().Explain(unreached))
		if who.Browsing {
			warning = fmt.Sprintf("Some chat messages are still waiting to be stored, and may hold it (%s). Mend that, and erase it again.", hub.Location().Explain(unreached))
		}
		result.Warnings = append(result.Warnings, warning)
	}
	return result, err
}
