package activity

import (
	"context"
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// PastRef is a node under the name that it had at the time.
type PastRef struct {
	display.Ref
	Gone bool `json:"gone" doc:"The memory holds it no longer"`
}

// Names gathers the nodes that sentences name, so that one query finds what they were all called.
type Names struct {
	refs    []*PastRef
	unnamed map[datastore.NodeAfter]*PastRef
}

func (names *Names) of(n *graph.Node) []Words {
	ref := &PastRef{Ref: display.RefOf(n)}
	names.refs = append(names.refs, ref)
	return []Words{{Node: ref}}
}

// later returns a name that is not known until Fill has run.
func (names *Names) later(wanted datastore.NodeAfter) []Words {
	if names.unnamed == nil {
		names.unnamed = map[datastore.NodeAfter]*PastRef{}
	}
	if names.unnamed[wanted] == nil {
		ref := &PastRef{Ref: display.Ref{ID: wanted.ID, Class: display.ThingClass, Name: wanted.ID}}
		if graph.IsRandomID(wanted.ID) {
			ref.Name = "something that is not in the memory"
		}
		names.refs = append(names.refs, ref)
		names.unnamed[wanted] = ref
	}
	return []Words{{Node: names.unnamed[wanted]}}
}

// Fill completes every PastRef that was given out.
func (names *Names) Fill(ctx context.Context, m *memory.Memory) error {
	nodes, err := m.NodesAfter(ctx, slices.Collect(maps.Keys(names.unnamed)))
	if err != nil {
		return err
	}
	for wanted, n := range nodes {
		if n != nil {
			names.unnamed[wanted].Ref = display.RefOf(n)
		}
	}
	return m.Read(func(s *memory.State) error {
		for _, ref := range names.refs {
			ref.Gone = s.Graph.Node(ref.ID) == nil
		}
		return nil
	})
}
