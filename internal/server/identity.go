package server

import (
	"context"
	"sync/atomic"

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

// check fails if a memory that this process has open is another than the known one.
func (k *knownMemory) check(ctx context.Context, m *memory.Memory) error {
	identity, err := m.Identify(ctx, k.get())
	if err == nil {
		k.set(identity)
	}
	return err
}
