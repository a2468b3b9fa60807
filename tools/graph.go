package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that read the graph by ids, edges and patterns.
var (
	GetNode = toolkit.New(engine.GetNode, toolkit.Spec{
		Title: "Get nodes by id", Set: toolkit.Core,
		Description: `Read a node by id, or several by ids. Without an id, use search. Example: {"id":"ana","include":["edges","facts"]}`,
	})

	ListEdges = toolkit.New(engine.ListEdges, toolkit.Spec{
		Title: "List edges", Set: toolkit.Core,
		Description: `List edges by source, target or type, newest first. For more than one step, use traverse. Example: {"source_id":"ana","type":"works_on"}`,
	})

	Query = toolkit.New(engine.Query, toolkit.Spec{
		Title: "Match a pattern", Set: toolkit.Default,
		Description: `Match a pattern of named nodes and edges: joins, filters, counts. A where value is a literal or {op:value} with ` +
			`eq, ne, gt, ge, lt, le, in, contains, exists. For words, use search. Example: ` +
			`{"nodes":{"who":{"type":"person","where":{"name":"Ana"}},"p":{"type":"project"}},"edges":[{"from":"who","type":"works_on","to":"p"}],"return":["p"]}`,
	})

	Traverse = toolkit.New(engine.Traverse, toolkit.Spec{
		Title: "Explore around a node", Set: toolkit.Default,
		Description: `The nodes and edges within some steps of a node, nearest first. For a precise question, use query. Example: {"id":"atlas","depth":2}`,
	})

	FindPath = toolkit.New(engine.FindPath, toolkit.Spec{
		Title: "Find a path", Set: toolkit.Default,
		Description: `A shortest chain of edges between two node ids: how are they connected? With one id, use traverse. Example: {"from":"ana","to":"duckdb"}`,
	})

	Timeline = toolkit.New(engine.Timeline, toolkit.Spec{
		Title: "Tell a subject's story", Set: toolkit.Default,
		Description: `A node's facts and edges over time, oldest first, ended ones too. For who edited what, use history. Example: {"id":"ana"}`,
	})

	Overview = toolkit.New(engine.Overview, toolkit.Spec{
		Title: "Survey the memory", Set: toolkit.Default,
		Description: `What is in this memory? Counts by type, and its clusters with their key members. For one subject, use search. Example: {}`,
	})
)
