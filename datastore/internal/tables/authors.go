package tables

import (
	"context"

	"loregraph/internal/graph"
)

// An undo only brings back what another has added. A message has the client of its
// chat, and messages may outnumber all else a hundred times.
const authorsQuery = `SELECT id, client FROM journal
WHERE change BETWEEN $1 AND $2 AND kind = 'node' AND before IS NULL AND undoes IS NULL
AND NOT EXISTS (SELECT 1 FROM nodes WHERE nodes.id = journal.id AND nodes.type = '` + graph.Message + `')
ORDER BY change`

// Authors implements datastore.Store.
func (read Reader) Authors(ctx context.Context, first, last int64, visit func(nodeID, client string)) error {
	return read(ctx, func(ctx context.Context, db DB) error {
		return db.Query(ctx, authorsQuery, Row{first, last}, func(r Row) error {
			visit(r.Text(0), r.Text(1))
			return nil
		})
	})
}
