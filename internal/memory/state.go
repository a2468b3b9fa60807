package memory

import (
	"sync"
	"sync/atomic"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// State is a memory as it stood after the change Seq.
type State struct {
	Graph  *graph.Graph
	Schema *schema.Schema
	Seq    int64

	at      moment.Time // when Seq was made
	began   moment.Time // when change 0 was made
	derived sync.Map    // *Derived → *derivedValue

	buildChatless sync.Once
	chatless      *State // nil until WithoutChats needs it
	chatChanges   int64  // how many of the latest changes have touched nothing but chats
}

// Follower is a structure computed from a graph that can keep in step with it.
type Follower interface {
	// Follow is called after the graph has taken the delta, with no reader about.
	Follow(g *graph.Graph, d graph.Delta)
}

// Derived describes a Follower, such as an index. Each State builds its own
// when first asked, so a call pays only for what it uses.
type Derived[T Follower] struct {
	build func(*graph.Graph) T
}

type derivedValue struct {
	once  sync.Once
	value Follower
	built atomic.Bool
}

// Derive declares a derived structure. Keep the result in a package variable.
func Derive[T Follower](build func(*graph.Graph) T) *Derived[T] { return &Derived[T]{build} }

// Of returns the structure for a state.
func (d *Derived[T]) Of(s *State) T {
	entry, ok := s.derived.Load(d)
	if !ok {
		entry, _ = s.derived.LoadOrStore(d, &derivedValue{})
	}
	v := entry.(*derivedValue)
	v.once.Do(func() {
		v.value = d.build(s.Graph)
		v.built.Store(true)
	})
	return v.value.(T)
}

// IsBuilt reports whether Of would return at once.
func (d *Derived[T]) IsBuilt(s *State) bool {
	entry, ok := s.derived.Load(d)
	return ok && entry.(*derivedValue).built.Load()
}

// take applies a stored change, after which the schema is next.
func (s *State) take(record *datastore.Record, next *schema.Schema) {
	var delta graph.Delta
	if !record.JournalOnly {
		delta = record.Delta
	}
	rest := withoutChats(s.Graph, delta)
	if delta.Len() > 0 && rest.Len() == 0 && next == s.Schema {
		s.chatChanges++
	} else {
		s.chatChanges = 0
	}
	s.Schema, s.Seq, s.at = next, record.Seq, record.At
	s.apply(delta)
	if s.chatless != nil {
		s.chatless.Schema, s.chatless.Seq, s.chatless.at = s.Schema, s.Seq, s.at
		s.chatless.apply(rest)
	}
}

func (s *State) apply(d graph.Delta) {
	s.Graph.Apply(d)
	for _, entry := range s.derived.Range {
		if follower := entry.(*derivedValue).value; follower != nil {
			follower.Follow(s.Graph, d)
		}
	}
}
