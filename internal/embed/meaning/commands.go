package meaning

import (
	"context"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/fault"
)

var errNoModel = fault.Invalid("this memory has no embedding model. `loregraph embed setup` sets one up")

// Choose makes a model the memory's own, once it has answered a question.
func (c *Chooser) Choose(ctx context.Context, who caller.Caller, spec embed.Spec) (*Model, error) {
	provider, err := embed.Open(spec, Options(who))
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	if _, err := provider.Query(ctx, "hello"); err != nil {
		return nil, err
	}
	next, _ := resolve(who, spec)
	return c.locked(func() error { return c.change(ctx, next, who) })
}

// TurnOff leaves the memory with no model. Its vectors stay, for a change of mind.
func (c *Chooser) TurnOff(ctx context.Context) error {
	_, err := c.locked(func() error { return c.change(ctx, choice{}, caller.Caller{}) })
	return err
}

func (c *Chooser) change(ctx context.Context, next choice, who caller.Caller) error {
	err := c.store(ctx, next)
	if err == nil {
		c.start(next, who, false)
	}
	return err
}

// Restart gives the memory's model a fresh try at once. With forget, every
// vector is made again.
func (c *Chooser) Restart(ctx context.Context, who caller.Caller, forget bool) (*Model, error) {
	old, err := c.For(ctx, who)
	if err != nil {
		return nil, err
	}
	return c.locked(func() (err error) {
		if old == nil || c.model != old {
			return errNoModel
		}
		if !forget && !old.failing() {
			return nil
		}
		options := old.options
		if old.failing() && canOpen(who, old.choice) {
			options = Options(who)
		}
		if c.stop(); forget {
			err = forgetVectors(ctx, c.scope.Memory)
		}
		c.model = start(c.scope.Memory, old.choice, options, old.mayDownload)
		return err
	})
}
