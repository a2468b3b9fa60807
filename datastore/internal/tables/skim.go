package tables

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
)

// Skim reads a change whole if it has fewer rows than largeChange, and otherwise skimmedRows of them.
const largeChange, skimmedRows = 1000, 200

// CountByClient implements datastore.Store.
func (read Reader) CountByClient(ctx context.Context, filter datastore.Filter) (map[string]int, error) {
	from, args := firstRows(filter)
	counts := map[string]int{}
	err := read(ctx, func(ctx context.Context, db DB) error {
		return db.Query(ctx, "SELECT client, count(*)"+from+" GROUP BY client", args, func(r Row) error {
			counts[r.Text(0)] = int(r.Int(1))
			return nil
		})
	})
	return counts, err
}

// Skim implements datastore.Store.
func (read Reader) Skim(ctx context.Context, seq int64) (skimmed *datastore.Skimmed, err error) {
	err = read(ctx, func(ctx context.Context, db DB) error {
		last, err := db.QueryRow(ctx, `SELECT max(item) FROM journal WHERE change = $1`, seq)
		if err != nil || last[0] == nil {
			return err
		}
		skimmed = &datastore.Skimmed{}
		rows := int64(largeChange)
		if last.Int(0) >= largeChange {
			rows = skimmedRows
			if err := db.countItems(ctx, seq, skimmed); err != nil {
				return err
			}
		}
		skimmed.Record, err = db.someRows(ctx, `item < $2 ORDER BY item`, seq, rows)
		return err
	})
	return skimmed, err
}

// PartOfChange implements datastore.Store.
func (read Reader) PartOfChange(ctx context.Context, seq int64, itemID string) (part *datastore.Record, err error) {
	err = read(ctx, func(ctx context.Context, db DB) (err error) {
		part, err = db.someRows(ctx, `(id = $2 OR source_id = $2 OR target_id = $2) ORDER BY item LIMIT `+strconv.Itoa(skimmedRows), seq, itemID)
		return err
	})
	return part, err
}

// someRows reads the rows of the change seq that meet a condition on $2.
func (s DB) someRows(ctx context.Context, condition string, seq int64, arg driver.Value) (record *datastore.Record, err error) {
	reader := changeReader{visit: func(read *datastore.Record) error {
		record = read
		return nil
	}}
	if err := s.Query(ctx, itemsQuery+` WHERE change = $1 AND `+condition, Row{seq, arg}, reader.add); err != nil {
		return nil, err
	}
	err = reader.flush()
	return record, err
}

// countItems fills in Counts, the most numerous first. The database does it many times faster than Go could decode the rows.
func (s DB) countItems(ctx context.Context, seq int64, into *datastore.Skimmed) error {
	query := `SELECT ` + typeOf("journal") + `, kind = 'edge', before IS NULL, after IS NULL, count(*)
		FROM journal WHERE change = $1 AND kind IN ('node', 'edge') GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 1, 2, 3, 4`
	return s.Query(ctx, query, Row{seq}, func(r Row) error {
		into.Counts = append(into.Counts, datastore.ItemCount{
			Type: r.Text(0), IsEdge: valueAt[bool](r, 1), Added: valueAt[bool](r, 2), Deleted: valueAt[bool](r, 3), Count: int(r.Int(4)),
		})
		return nil
	})
}

// FormerNodes implements datastore.Store.
func (read Reader) FormerNodes(ctx context.Context, wanted []datastore.NodeAfter) (map[datastore.NodeAfter]*graph.Node, error) {
	found := map[datastore.NodeAfter]*graph.Node{}
	if len(wanted) == 0 {
		return found, nil
	}
	var values []string
	var args Row
	for _, w := range wanted {
		args = append(args, w.ID, w.Seq)
		values = append(values, fmt.Sprintf("($%d::VARCHAR, $%d::BIGINT)", len(args)-1, len(args)))
	}
	// The JSON is fetched only in the second step, since a node may have thousands of versions.
	query := `SELECT later.id, later.seq, journal.before FROM (
			SELECT wanted.id, wanted.seq, min(change) AS change FROM (VALUES ` + strings.Join(values, ", ") + `) AS wanted (id, seq)
			JOIN journal ON journal.id = wanted.id AND kind = 'node' AND change > wanted.seq GROUP BY wanted.id, wanted.seq
		) AS later JOIN journal ON journal.change = later.change AND journal.id = later.id AND kind = 'node'`
	err := read(ctx, func(ctx context.Context, db DB) error {
		return db.Query(ctx, query, args, func(r Row) (err error) {
			var version graph.Pair[graph.Node]
			if r.Text(2) != "" {
				version, err = decodePair[graph.Node](r.Text(2), "")
			}
			found[datastore.NodeAfter{ID: r.Text(0), Seq: r.Int(1)}] = version.Before
			return err
		})
	})
	return found, err
}
