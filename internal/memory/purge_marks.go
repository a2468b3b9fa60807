package memory

import (
	"context"

	"loregraph/datastore"
)

// PurgeMarks reads the marks that purges have left. It is for a change that is being
// built. Only a purge or a restore alters them, and each of those makes a new State.
func (m *Memory) PurgeMarks(ctx context.Context, visit func(Extra)) error {
	// In PostgreSQL a cancelled query would also fail the writes that share this commit.
	return m.store.Extras(context.WithoutCancel(ctx), datastore.MarkSpace, visit)
}
