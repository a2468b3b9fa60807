package duckdb

import (
	"context"

	"loregraph/datastore/internal/tables"
	"loregraph/internal/graph"
)

// WriteParquet writes a graph's two tables as Parquet files.
func WriteParquet(ctx context.Context, g *graph.Graph, nodesPath, edgesPath string) error {
	return withEngine(func(e *engine) error {
		return e.with(ctx, "", func(s *session) error {
			if err := s.Exec(ctx, createGraph+addValidity); err != nil {
				return err
			}
			if err := s.Apply(ctx, tables.Additions(g.SortedNodes(), g.SortedEdges())); err != nil {
				return err
			}
			if err := s.Exec(ctx, "COPY nodes TO "+quote(nodesPath)+" (FORMAT parquet)"); err != nil {
				return Explain(nodesPath, err)
			}
			return Explain(edgesPath, s.Exec(ctx, "COPY edges TO "+quote(edgesPath)+" (FORMAT parquet)"))
		})
	})
}
