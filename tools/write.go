package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that write facts, nodes and edges.
var (
	Remember = toolkit.New(engine.Remember, toolkit.Spec{
		Title: "Remember", Set: toolkit.Default, ExplainsShared: true, AlwaysInView: true,
		Description: `Store a fact, decision, preference, event or task as one sentence that stands alone. ` +
			`Example: {"text":"Atlas uses port 6543","about":["atlas"],"key":"port","source":"user"}`,
	})

	AddNode = toolkit.New(engine.AddNode, toolkit.Spec{
		Title: "Add node", Set: toolkit.Core,
		Description: `Store a thing, with a type from get_schema. Search first. Example: {"id":"ana","type":"person","properties":{"name":"Ana","role":"sister"}}`,
	})

	UpdateNode = toolkit.New(engine.UpdateNode, toolkit.Spec{
		Title: "Update node", Set: toolkit.Core, Destructive: true, Idempotent: true,
		Description: `Edit a node: properties are merged, labels replaced; "" clears a date. To keep history, use remember. Example: {"id":"ana","properties":{"role":"lead"}}`,
	})

	DeleteNode = toolkit.New(engine.DeleteNode, toolkit.Spec{
		Title: "Delete node", Set: toolkit.Core, Destructive: true, Idempotent: true,
		Description: `Delete a wrong node with its edges. If it only ended, use update_node. Example: {"id":"ana"}`,
	})

	MergeNodes = toolkit.New(engine.MergeNodes, toolkit.Spec{
		Title: "Merge duplicates", Set: toolkit.Default, Destructive: true, Idempotent: true,
		Description: `Fold duplicates into one node. Example: {"keep":"ana","merge":["ana-2"]}`,
	})

	AddEdge = toolkit.New(engine.AddEdge, toolkit.Spec{
		Title: "Add edge", Set: toolkit.Core,
		Description: `Link two nodes, with a type from get_schema. Example: {"type":"works_on","source_id":"ana","target_id":"atlas"}`,
	})

	UpdateEdge = toolkit.New(engine.UpdateEdge, toolkit.Spec{
		Title: "Update edge", Set: toolkit.Core, Destructive: true, Idempotent: true,
		Description: `Edit properties or dates. Type and ends can't change. Example: {"id":"e1","valid_to":"today"}`,
	})

	DeleteEdge = toolkit.New(engine.DeleteEdge, toolkit.Spec{
		Title: "Delete edge", Set: toolkit.Core, Destructive: true, Idempotent: true,
		Description: `Delete a wrong edge. If it only ended, use update_edge. Example: {"id":"e1"}`,
	})

	Batch = toolkit.New(engine.Batch, toolkit.Spec{
		Title: "Write many", Set: toolkit.Default, Destructive: true,
		Description: `Run add_*, update_*, delete_* and remember calls in order, all or none. ` +
			`Example: {"ops":[{"tool":"remember","args":{"text":"Likes tea"}}]}`,
	})

	IngestDocument = toolkit.New(engine.IngestDocument, toolkit.Spec{
		Title: "Ingest a document", Set: toolkit.Documents, Destructive: true, Idempotent: true,
		Description: `Store a long text, Markdown or HTML, or by its path a PDF or Word (.docx) file, as searchable passages that cite their line, page or heading and link to the nodes they name. ` +
			`The same path, or the same source and title, replaces the earlier text. For one statement use remember. ` +
			`Example: {"text":"# Plan\nAna leads the move.","title":"Plan","source":"https://example.com/plan"}`,
	})
)
