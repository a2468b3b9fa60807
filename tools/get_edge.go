package tools

import (
	"loregraph/internal/edit"
	"loregraph/internal/memory"
)

// REST gives each edge an address. Agents reach edges through their nodes, so they are spared this tool.
func init() {
	register(plain(Tool{Name: "get_edge", Title: "Get an edge", Description: "Read one edge by id.", set: operatorSet, reachesModels: true}, getEdge))
}

type getEdgeOutput struct {
	Edge edge `json:"edge"`
	readPoint
}

func getEdge(e *env, in idInput) (out getEdgeOutput, err error) {
	err = e.memory.Read(func(s *memory.State) error {
		found := s.Graph.Edge(in.ID)
		if found == nil {
			return edit.NoEdge(in.ID)
		}
		out.Edge = showEdge(found)
		out.AsOfChange = s.Seq
		return nil
	})
	return out, err
}
