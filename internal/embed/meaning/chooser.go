// Package meaning keeps a vector for each node of a memory, made in the
// background by the model that the memory's users chose. With no model chosen
// it loads nothing and sends nothing.
package meaning

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// mostConnections bounds what is remembered of callers.
const mostConnections = 1000

// Chooser decides which model a memory uses.
type Chooser struct {
	scope   *memory.Scope
	told    notices
	lasting atomic.Bool // see KeepUp

	mu      sync.Mutex
	stored  record
	model   *Model                       // nil until someone needs it
	applied map[string]map[string]string // by connection: the environment that For last acted on
	closed  bool
}

// Start reads the memory's choice. No model is loaded until a caller needs it.
func Start(scope *memory.Scope) (*Chooser, error) {
	c := &Chooser{scope: scope, applied: map[string]map[string]string{}}
	err := scope.Track(choiceSpace, &c.mu, func(entries []memory.Extra) {
		stored := decodeRecord(entries)
		if stored != c.stored && c.model != nil && c.model.choice != stored.choice { // another server has chosen
			c.stop()
		}
		c.stored = stored
	})
	if err != nil {
		return nil, err
	}
	scope.Go(func(ctx context.Context) {
		<-ctx.Done()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.closed = true
		c.stop()
	})
	return c, nil
}

// locked runs work with c locked, and returns the model in use after it.
func (c *Chooser) locked(work func() error) (*Model, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errStopped
	}
	if err := work(); err != nil {
		return nil, err
	}
	return c.model, nil
}

// For returns the model for a caller, or nil if there is none. A connection's
// LOREGRAPH_EMBED takes effect once, so that two clients which disagree do not
// rebuild the vectors in turn. Don't call it inside Read or Update.
func (c *Chooser) For(ctx context.Context, who caller.Caller) (*Model, error) {
	position, err := SwitchOf(who)
	if err != nil {
		return nil, err
	}
	wanted, asked, err := requestedSpec(who)
	if err != nil && position != SwitchOff {
		return nil, err
	}
	model, err := c.locked(func() error {
		last, seen := c.applied[who.Connection]
		isNew := !seen || !maps.Equal(last, who.Environment)
		if isNew && len(c.applied) >= mostConnections {
			clear(c.applied)
		}
		c.applied[who.Connection] = who.Environment
		switch {
		case position == SwitchOff && isNew:
			return c.switchOff(ctx, who)
		case position == SwitchOff:
		case asked && isNew:
			return c.applyRequested(ctx, wanted, who)
		case asked:
		case position == SwitchOn && !c.stored.made:
			return c.switchOn(ctx, who)
		case c.model == nil:
			c.start(c.stored.choice, who, onlyDefault)
		case isNew && c.model.failing() && canOpen(who, c.model.choice) && !embed.Missing(c.model.choice.Spec, Options(who)):
			c.start(c.model.choice, who, onlyDefault)
		}
		return nil
	})
	switch {
	case err != nil || position == SwitchOff || (asked && wanted == embed.Spec{}):
		return nil, err
	case asked && (model == nil || model.choice.Spec != wanted):
		return nil, fault.New(fault.Conflict, "%s asks for %s, but the memory's model was chosen elsewhere; %s shows it. "+
			"Unset the variable, or restart this client to choose again.", Variable, wanted, fault.Command("embed status"))
	}
	return model, nil
}

// applyRequested switches to the model in a caller's LOREGRAPH_EMBED. A read-only caller
// gets it only while no other model is in use, and its choice is not stored.
func (c *Chooser) applyRequested(ctx context.Context, wanted embed.Spec, who caller.Caller) error {
	next, usable := resolve(who, wanted)
	if !usable && c.stored.Spec == wanted {
		next = c.stored.choice
	}
	same := c.model != nil && c.model.choice.Spec == wanted
	switch {
	case same && (!usable || (c.model.choice == next && !c.model.failing())):
		next = c.model.choice
	case same || c.model == nil || !who.ReadOnly:
		c.start(next, who, requested)
	}
	if who.ReadOnly {
		return nil
	}
	return c.store(ctx, chosen(next))
}

func (c *Chooser) start(next choice, who caller.Caller, d downloads) {
	c.stop()
	if next != (choice{}) {
		c.model = start(c.scope.Memory, next, Options(who), d, &c.lasting)
	}
}

func (c *Chooser) stop() {
	if c.model != nil {
		c.model.stop()
		c.model = nil
	}
}

var errNoModel = fault.Invalid("this memory has no embedding model. %s sets one up", fault.Command("embed setup"))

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

// TurnOff leaves the memory with no model. Its vectors stay, in case the model is chosen again.
func (c *Chooser) TurnOff(ctx context.Context) error {
	_, err := c.locked(func() error { return c.change(ctx, choice{}, caller.Caller{}) })
	return err
}

func (c *Chooser) change(ctx context.Context, next choice, who caller.Caller) error {
	err := c.store(ctx, chosen(next))
	if err == nil {
		c.start(next, who, onlyDefault)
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
	if old == nil {
		return nil, errNoModel
	}
	old.waitBriefly(ctx, loadTimeout, func() bool { return old.stage != Loading }) // it may be about to fail
	return c.locked(func() (err error) {
		if c.model != old {
			return errNoModel
		}
		if !forget && !old.failing() {
			return nil
		}
		options := old.options
		if old.failing() && canOpen(who, old.choice) {
			options = Options(who)
		}
		c.stop()
		if forget {
			err = forgetVectors(ctx, c.scope.Memory)
		}
		c.model = start(c.scope.Memory, old.choice, options, downloads{anyModel: old.downloads.anyModel, atOnce: true}, &c.lasting)
		return err
	})
}
