package owner

import (
	"context"
	"sync/atomic"

	"loregraph/internal/engine"
	"loregraph/internal/memory"
)

// knownMemory is the memory that a link has used. The link keeps to it, even if another takes its path.
type knownMemory struct {
	identity atomic.Pointer[memory.Identity]
}

func (k *knownMemory) get() memory.Identity {
	if identity := k.identity.Load(); identity != nil {
		return *identity
	}
	return memory.Identity{}
}

func (k *knownMemory) set(identity memory.Identity) { k.identity.Store(&identity) }

// open opens an engine, and fails if its memory is another than the known one.
func (k *knownMemory) open(ctx context.Context, e *engine.Engine) error {
	if err := e.Open(ctx); err != nil {
		return err
	}
	identity, err := e.Memory().Identify(ctx, k.get())
	if err == nil {
		k.set(identity)
	}
	return err
}
