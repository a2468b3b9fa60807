package datastore

import (
	"context"
	"fmt"
	"os"
)

// LogSize returns the size of a file's log. DuckDB replays all of that in memory when it opens the file.
func LogSize(path string) int64 {
	info, err := os.Stat(path + logSuffix)
	if err != nil {
		return 0
	}
	return info.Size()
}

// MeasureFile counts the nodes and edges that ReadFile would return, and the
// bytes of their text. A file's size tells neither, since it is compressed and
// holds the journal too. It stops counting a table after mostRows.
func MeasureFile(ctx context.Context, path string, mostRows int) (rows, bytes int, err error) {
	texts := map[string]string{
		"nodes": "id, type, labels, properties::VARCHAR",
		"edges": "id, type, source_id, target_id, properties::VARCHAR",
	}
	err = withFile(ctx, path, func(e *engine, _ int) error {
		return e.with(ctx, otherCatalog, func(db *session) error {
			// With no limit DuckDB would keep all that it scans in its cache.
			if err := db.exec(ctx, "SET threads = 1; SET memory_limit = '512MB'"); err != nil {
				return err
			}
			for table, columns := range texts {
				query := fmt.Sprintf("SELECT count(*), sum(size)::BIGINT FROM (SELECT strlen(concat(%s)) AS size FROM %s LIMIT %d)", columns, table, mostRows)
				err := db.query(ctx, query, nil, func(r row) error {
					rows += int(r.integer(0))
					bytes += int(r.integer(1))
					return nil
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
	return rows, bytes, err
}
