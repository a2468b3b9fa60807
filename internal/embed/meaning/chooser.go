// Package meaning keeps a vector for each node of a memory, made in the
// background by the model that the memory's users chose. With no model chosen
// it loads nothing and sends nothing.
package meaning

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

const choiceSpace = "embed"

// choice is what a memory keeps of its model. The zero choice is no model.
type choice struct {
	Spec embed.Spec `json:"spec"`
	// Server is a remote provider's ID, so that a process that lacks the
	// setting for a private server never sends the memory to a public one.
	Server string `json:"server,omitempty"`
}

// Chooser decides which model a memory uses.
type Chooser struct {
	scope *memory.Scope

	mu      sync.Mutex
	stored  choice
	model   *Model                       // nil until someone needs it
	applied map[string]map[string]string // by connection: the environment that For last acted on
	closed  bool
}

// Start reads the memory's choice. No model is loaded until a caller needs it.
func Start(scope *memory.Scope) (*Chooser, error) {
	c := &Chooser{scope: scope, applied: map[string]map[string]string{}}
	err := scope.Track(choiceSpace, &c.mu, func(entries []memory.Extra) {
		var stored choice
		if len(entries) > 0 && json.Unmarshal(entries[0].Value, &stored) != nil {
			stored = choice{}
		}
		if stored != c.stored && c.model != nil && c.model.choice != stored { // another server has chosen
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
	const mostConnections = 1000
	wanted, asked, err := requestedSpec(who)
	if err != nil {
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
		case asked && isNew:
			return c.applyRequested(ctx, wanted, who)
		case asked:
		case c.model == nil:
			c.start(c.stored, who, false)
		case isNew && c.model.failing() && canOpen(who, c.model.choice):
			c.start(c.model.choice, who, false)
		}
		return nil
	})
	switch {
	case err != nil || (asked && wanted == embed.Spec{}):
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
		next = c.stored
	}
	same := c.model != nil && c.model.choice.Spec == wanted
	switch {
	case same && (!usable || (c.model.choice == next && !c.model.failing())):
		next = c.model.choice
	case same || c.model == nil || !who.ReadOnly:
		c.start(next, who, true)
	}
	if who.ReadOnly {
		return nil
	}
	return c.store(ctx, next)
}

func (c *Chooser) store(ctx context.Context, next choice) error {
	if next == c.stored {
		return nil
	}
	value, _ := json.Marshal(next) // strings always encode
	if err := c.scope.SaveExtras(ctx, memory.Extra{Space: choiceSpace, Key: "model", Value: value}); err != nil {
		return err
	}
	c.stored = next
	return nil
}

func (c *Chooser) start(next choice, who caller.Caller, mayDownload bool) {
	c.stop()
	if next != (choice{}) {
		c.model = start(c.scope.Memory, next, Options(who), mayDownload)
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
		c.stop()
		if forget {
			err = forgetVectors(ctx, c.scope.Memory)
		}
		c.model = start(c.scope.Memory, old.choice, options, old.mayDownload)
		return err
	})
}
