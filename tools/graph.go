package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that read the graph by ids, edges and patterns.
var (
	GetNode = toolkit.New(engine.GetNode, toolkit.Spec{
		Title: "Get nodes", Set: toolkit.Core,
		Description: `Read nodes by id or ids, a chat, or around a message. Example: {"id":"ana","include":["facts"]}`,
	})

	ListEdges = toolkit.New(engine.ListEdges, toolkit.Spec{
		Title: "List edges", Set: toolkit.Core,
		Description: `List edges, newest first. Example: {}`,
	})

	Query = toolkit.New(engine.Query, toolkit.Spec{
		Title: "Match pattern", Set: toolkit.Default,
		Description: `Match a pattern of named nodes and edges. where takes a value or {op:value}: eq, ne, gt, ge, lt, le, in, contains, exists. Example: ` +
			`{"nodes":{"a":{"where":{"name":"Ana"}},"p":{"type":"project"}},"edges":[{"from":"a","type":"works_on","to":"p"}]}`,
	})

	Traverse = toolkit.New(engine.Traverse, toolkit.Spec{
		Title: "Explore", Set: toolkit.Default,
		Description: `What is around a node, nearest first. Example: {"id":"atlas"}`,
	})

	FindPath = toolkit.New(engine.FindPath, toolkit.Spec{
		Title: "Find path", Set: toolkit.Default,
		Description: `A shortest path. Example: {"from":"ana","to":"bo"}`,
	})

	Timeline = toolkit.New(engine.Timeline, toolkit.Spec{
		Title: "Timeline", Set: toolkit.Default,
		Description: `A node's facts and edges by date, ended ones too. Example: {"id":"ana"}`,
	})

	Overview = toolkit.New(engine.Overview, toolkit.Spec{
		Title: "Overview", Set: toolkit.Default,
		Description: `Counts and clusters. Example: {}`,
	})
)
