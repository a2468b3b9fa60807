package memory

import (
	"context"

	"loregraph/datastore"
)

// Authors tells which client added each node after the change seq, in order, and returns
// the last change that it has read. It leaves out messages.
func (m *Memory) Authors(ctx context.Context, seq int64, visit func(nodeID, client string)) (last int64, err error) {
	present, err := m.position()
	if err != nil || present.Seq <= seq {
		return seq, err
	}
	return fromStore(ctx, m, func(store datastore.Store) (int64, error) {
		return present.Seq, store.Authors(ctx, seq+1, present.Seq, visit)
	})
}
