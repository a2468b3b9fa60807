package duckdb

import (
	"context"
	"errors"
	"fmt"

	"loregraph/datastore/internal/tables"

	"github.com/duckdb/duckdb-go/v2"
)

const (
	countRows = `SELECT (SELECT count(*) FROM (SELECT 1 FROM nodes LIMIT %[1]d)) + (SELECT count(*) FROM (SELECT 1 FROM edges LIMIT %[1]d))`
	// Long texts lie in blocks of their own, of which a segment's last may be nearly empty.
	sizeOfLongTexts = `SELECT (sum(greatest(len(additional_block_ids) - 1, 0)) *
		(SELECT block_size FROM pragma_database_size() WHERE database_name = current_database()))::BIGINT
		FROM (FROM pragma_storage_info('nodes') UNION ALL FROM pragma_storage_info('edges'))`
	sizeOfNodes = `SELECT (sum(strlen(concat(id, type, labels))) + coalesce(sum(strlen(properties::VARCHAR)), 0))::BIGINT FROM nodes`
	sizeOfEdges = `SELECT (sum(strlen(concat(id, type, source_id, target_id))) + coalesce(sum(strlen(properties::VARCHAR)), 0))::BIGINT FROM edges`
	// The changes of a log that was replayed stay in memory.
	memoryInUse = `SELECT sum(memory_usage_bytes)::BIGINT FROM duckdb_memory()`
)

// MeasureFile counts the nodes and edges that ReadFile would return, and the
// bytes of their text. A file's size tells neither, since it is compressed and
// holds the journal too. It stops counting a table after mostRows.
//
// Counting long texts takes memory too. So check is first called with a lower
// bound, then with rising ones, and can stop the count by failing. Its last
// call has the true numbers.
func MeasureFile(ctx context.Context, path string, mostRows int, check func(rows, bytes int) error) error {
	return ReadTables(ctx, path, func(db tables.DB, _ int) error { return measure(ctx, db, mostRows, check) })
}

func measure(ctx context.Context, s tables.DB, mostRows int, check func(rows, bytes int) error) error {
	if err := s.Exec(ctx, "SET threads = 1"); err != nil {
		return err
	}
	inUse, err := total(ctx, s, memoryInUse)
	if err != nil {
		return err
	}
	rows, err := total(ctx, s, fmt.Sprintf(countRows, mostRows))
	if err != nil {
		return err
	}
	least, err := total(ctx, s, sizeOfLongTexts)
	if err != nil {
		return err
	}
	// DuckDB unpacks 2,048 rows at a time, however long they are. If they don't
	// fit in the allowance, they hold at least half as much text.
	for allowance := 32 << 20; ; allowance *= 2 {
		if err := check(rows, least); err != nil {
			return err
		}
		if err := s.Exec(ctx, fmt.Sprintf("SET memory_limit = '%dB'", inUse+allowance)); err != nil {
			return err
		}
		bytes, err := total(ctx, s, sizeOfNodes, sizeOfEdges)
		if err == nil {
			return check(rows, bytes)
		}
		const mostAllowance = 1 << 40
		if failure, ok := errors.AsType[*duckdb.Error](err); !ok || failure.Type != duckdb.ErrorTypeOutOfMemory || allowance > mostAllowance {
			return err
		}
		least = max(least, allowance/2)
	}
}

// total adds up the answers of queries that each return one number.
func total(ctx context.Context, s tables.DB, queries ...string) (sum int, err error) {
	for _, query := range queries {
		r, err := s.QueryRow(ctx, query)
		if err != nil {
			return 0, err
		}
		sum += int(r.Int(0))
	}
	return sum, nil
}
