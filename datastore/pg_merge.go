package datastore

import (
	"context"
	"slices"
)

// merged returns the entries with the values that their Merge gives. The
// caller holds the lock on extras, so no other server saves in between.
func merged(ctx context.Context, db *pgSession, entries []Extra) ([]Extra, error) {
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
	err := db.query(ctx, query, row{spaces, keys}, func(r row) error {
		stored[[2]string{r.text(0), r.text(1)}], _ = r[2].([]byte)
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
