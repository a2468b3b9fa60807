package postgres

import (
	"context"
	"slices"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
)

func (s *store) SaveExtras(ctx context.Context, entries []datastore.Extra) error {
	var nodeIDs []string
	for _, e := range entries {
		if e.NodeID != "" {
			nodeIDs = append(nodeIDs, e.NodeID)
		}
	}
	return s.transact(ctx, extrasLock, func(ctx context.Context, db *session) error {
		entries, err := merged(ctx, db, entries)
		if err != nil {
			return err
		}
		if err := db.SaveExtras(ctx, entries); err != nil {
			return err
		}
		// This server may not know yet that another has purged one of the nodes.
		return db.Exec(ctx, `DELETE FROM extras WHERE node_id = ANY($1)
			AND NOT EXISTS (SELECT FROM journal WHERE id = node_id) AND NOT EXISTS (SELECT FROM nodes WHERE id = node_id)
			AND NOT EXISTS (SELECT FROM journal WHERE source_id = node_id OR target_id = node_id)`, nodeIDs)
	})
}

// merged returns the entries with the values that their Merge gives. The
// caller holds the lock on extras, so no other server saves in between.
func merged(ctx context.Context, db *session, entries []datastore.Extra) ([]datastore.Extra, error) {
	var spaces, keys []string
	for _, e := range entries {
		if e.Merge != nil {
			spaces = append(spaces, e.Space)
			keys = append(keys, e.Key)
		}
	}
	if len(keys) == 0 {
		return entries, nil
	}
	stored := map[[2]string][]byte{}
	const query = `SELECT space, key, value FROM extras JOIN unnest($1::text[], $2::text[]) AS wanted (space, key) USING (space, key)`
	err := db.Query(ctx, query, tables.Row{spaces, keys}, func(r tables.Row) error {
		stored[[2]string{r.Text(0), r.Text(1)}] = r.Bytes(2)
		return nil
	})
	if err != nil {
		return nil, err
	}
	entries = slices.Clone(entries)
	for i, e := range entries {
		if e.Merge != nil {
			entries[i].Value = e.Merge(stored[[2]string{e.Space, e.Key}])
		}
	}
	return entries, nil
}
