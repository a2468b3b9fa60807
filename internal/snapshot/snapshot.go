// Package snapshot copies a memory's state for long work, which then holds up no
// other call, and tells when a result computed from the copy is out of date.
package snapshot

import (
	"cmp"
	"context"
	"math"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Take returns a copy of what the memory held at a time, less its chats, and that time. Zero means now.
func Take(ctx context.Context, m *memory.Memory, at moment.Time) (state *memory.State, when moment.Time, err error) {
	err = m.ReadAt(ctx, at, func(s *memory.State) error {
		state = &memory.State{Graph: s.WithoutChats().Graph.Clone(), Schema: s.Schema, Seq: s.Seq}
		when = cmp.Or(at, m.Now())
		return nil
	})
	return state, when, err
}

// Expiry says how long a result computed from a snapshot stays true: until the next
// change to anything but chats, or until a node or an edge begins or ends by its dates.
type Expiry struct {
	seq   int64
	Until moment.Time
}

// ExpiryOf returns the expiry of a snapshot that was taken at the time now.
func ExpiryOf(s *memory.State, now moment.Time) Expiry {
	expiry := Expiry{s.Seq, math.MaxInt64}
	include := func(v graph.Validity) {
		for _, t := range []moment.Time{v.ValidFrom, v.ValidTo} {
			if t > now {
				expiry.Until = min(expiry.Until, t)
			}
		}
	}
	for _, n := range s.Graph.Nodes() {
		include(n.Lifetime())
	}
	for e := range s.Graph.Edges() {
		include(e.Validity)
	}
	return expiry
}

// Fresh reports whether the result is still true of the memory.
func (e Expiry) Fresh(m *memory.Memory) (fresh bool) {
	_ = m.Read(func(s *memory.State) error { // if the memory has closed, fresh stays false
		fresh = s.OnlyChatsSince(e.seq) && m.Now() < e.Until
		return nil
	})
	return fresh
}
