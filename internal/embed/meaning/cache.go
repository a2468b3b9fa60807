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

// load fills the index with the stored vectors. Some may be of other models or of
// older texts, so the model is not Ready until review has dropped those.
func (w *worker) load(ctx context.Context, provider embed.Provider) error {
	stored := map[string][]byte{}
	if err := w.memory.Extras(ctx, VectorSpace, func(e memory.Extra) { stored[e.Key] = e.Value }); err != nil {
		return err
	}
	index, digests := &vector.Index{}, make(map[string]digest, len(stored))
	for id, value := range stored {
		if size := len(digest{}); len(value) > size && index.Set(id, value[size:]) {
			digests[id] = digest(value)
		} else {
			w.saveLater(memory.Extra{Key: id})
		}
	}
	w.set(func() { w.provider, w.index, w.digests = provider, index, digests })
	return nil
}

// saveLater notes an entry to save, or with no value to delete. Entries are saved
// together, since a save costs about the same for one as for hundreds.
func (w *worker) saveLater(entry memory.Extra) {
	const delay = 2 * time.Second
	if len(w.unsaved) == 0 {
		w.saveAt = time.Now().Add(delay)
	}
	entry.Space = VectorSpace
	w.unsaved = append(w.unsaved, entry)
}

func (w *worker) save() {
	for entries := range slices.Chunk(w.unsaved, 5000) {
		err := w.memory.Read(func(s *memory.State) error {
			for i, e := range entries {
				if s.Graph.Node(e.Key) == nil { // a purged id must not come back
					entries[i].Value = nil
				}
			}
			return nil
		})
		if err == nil {
			err = w.memory.SaveExtras(context.Background(), entries...)
		}
		if err != nil {
			w.memory.Log().Warn("could not save vectors; the next start makes them again", "error", err)
			break
		}
	}
	w.unsaved = nil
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
