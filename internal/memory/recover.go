package memory

import (
	"context"
	"fmt"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/graph"
)

// recoverUnsaved stores what the projection holds and a reopened file lacks.
// That happens when the log is deleted while the disk is too full for a
// checkpoint. The lost changes come back as one, under the number of the last,
// so that no number is used twice. The caller holds writing.
func (m *Memory) recoverUnsaved(ctx context.Context, store datastore.Store) error {
	file, err := store.Load(ctx)
	if err != nil || file.Seq >= m.state.Seq {
		return err
	}
	var records []*datastore.Change
	for seq := file.Seq; seq < m.state.Seq; seq++ {
		records = append(records, &datastore.Change{Header: m.headerAfter(seq, caller.Caller{Client: "loregraph"}, "recover")})
	}
	last, held := records[len(records)-1], m.state.Graph
	last.Nodes = differences(byID(file.Nodes, graph.NodeID), byID(held.SortedNodes(), graph.NodeID))
	last.Edges = differences(byID(file.Edges, graph.EdgeID), byID(held.SortedEdges(), graph.EdgeID))
	if text := m.state.Schema.YAML(); text != file.Schema {
		last.SchemaBefore, last.SchemaAfter = file.Schema, text
	}
	if err := store.Commit(ctx, records...); err != nil {
		return fmt.Errorf("the memory's log was deleted, so changes %d to %d are only in this process. Keep it running until a write succeeds: %w", file.Seq+1, m.state.Seq, err)
	}
	return nil
}
