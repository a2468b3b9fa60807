package datastore

import (
	"context"

	"loregraph/internal/graph"
)

// WriteParquet writes a graph's two tables as Parquet files.
func WriteParquet(ctx context.Context, g *graph.Graph, nodesPath, edgesPath string) error {
	var nodes, edges []row
	for _, n := range g.SortedNodes() {
		nodes = append(nodes, nodeRow(n))
	}
	for _, e := range g.SortedEdges() {
		edges = append(edges, edgeRow(e))
	}
	e, err := newEngine()
	if err != nil {
		return err
	}
	defer e.close()
	return e.with(ctx, "", func(s *session) error {
		if err := s.exec(ctx, createGraph+addValidity); err != nil {
			return err
		}
		if err := s.copyOut(ctx, nodesTable, nodes, nodesPath); err != nil {
			return err
		}
		return s.copyOut(ctx, edgesTable, edges, edgesPath)
	})
}

func (s *session) copyOut(ctx context.Context, t table, rows []row, path string) error {
	if err := s.run(ctx, t.edits().insert, rows); err != nil {
		return err
	}
	return Explain(path, s.exec(ctx, "COPY "+t.name+" TO "+quote(path)+" (FORMAT parquet)"))
}
