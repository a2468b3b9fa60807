package meaning

import (
	"context"
	"slices"
	"time"

	"loregraph/internal/embed"
	"loregraph/internal/embed/vector"
	"loregraph/internal/memory"
)

// VectorSpace holds, by node id, a digest and then the encoded vector.
const VectorSpace = "vectors"

// load fills the index from the file. No question is asked of it before review has
// dropped the vectors of other models and of older texts.
func (f *filler) load(ctx context.Context, provider embed.Provider) error {
	stored := map[string][]byte{}
	if err := f.memory.Extras(ctx, VectorSpace, func(e memory.Extra) { stored[e.Key] = e.Value }); err != nil {
		return err
	}
	index, digests := &vector.Index{}, make(map[string]digest, len(stored))
	for id, value := range stored {
		if size := len(digest{}); len(value) > size && index.Set(id, value[size:]) == nil {
			digests[id] = digest(value)
		} else {
			f.keep(memory.Extra{Key: id})
		}
	}
	f.set(func() { f.provider, f.index, f.digests = provider, index, digests })
	return nil
}

// keep notes an entry to save, or with no value to delete. Entries are saved
// together, since a save costs about the same for one as for hundreds.
func (f *filler) keep(entry memory.Extra) {
	const delay = 2 * time.Second
	if len(f.unsaved) == 0 {
		f.saveAt = time.Now().Add(delay)
	}
	entry.Space = VectorSpace
	f.unsaved = append(f.unsaved, entry)
}

func (f *filler) save() {
	for entries := range slices.Chunk(f.unsaved, 5000) {
		err := f.memory.Read(func(s *memory.State) error {
			for i, e := range entries {
				if s.Graph.Node(e.Key) == nil { // a purged id must not come back
					entries[i].Value = nil
				}
			}
			return nil
		})
		if err == nil {
			err = f.memory.SaveExtras(context.Background(), entries...)
		}
		if err != nil {
			f.memory.Log().Warn("could not save vectors; the next start makes them again", "error", err)
			break
		}
	}
	f.unsaved = nil
}

func forgetVectors(ctx context.Context, m *memory.Memory) error {
	var entries []memory.Extra
	if err := m.Extras(ctx, VectorSpace, func(e memory.Extra) {
		entries = append(entries, memory.Extra{Space: VectorSpace, Key: e.Key})
	}); err != nil {
		return err
	}
	return m.SaveExtras(ctx, entries...)
}
