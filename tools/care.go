package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that look after the memory: its schema, its history and its health.
var (
	GetSchema = toolkit.New(engine.GetSchema, toolkit.Spec{
		Title: "Get schema", Set: toolkit.Core,
		Description: `The node and edge types, as YAML. Example: {}`,
	})

	ApplySchema = toolkit.New(engine.ApplySchema, toolkit.Spec{
		Title: "Change schema", Set: toolkit.Core, Destructive: true, Idempotent: true,
		Description: `Patch the schema, once the user agrees; what you leave out stays. ` +
			`migrations: rename_node, rename_edge, merge_node, merge_edge {from,to}; rename_property {type,from,to}; ` +
			`remove_property {type,name}; remove_node, remove_edge {type}. ` +
			`Example yaml: "nodes: {place: {description: A town}}\nedges: {lives_in: {description: Home, to: [place], single: true}}"`,
	})

	History = toolkit.New(engine.History, toolkit.Spec{
		Title: "List changes", Set: toolkit.Default,
		Description: `Who changed what, newest first. With change, its items. Example: {}`,
	})

	Undo = toolkit.New(engine.Undo, toolkit.Spec{
		Title: "Undo", Set: toolkit.Default, Destructive: true,
		Description: `Reverse a change; by default your own latest. Example: {}`,
	})

	Dreaming = toolkit.New(engine.Dreaming, toolkit.Spec{
		Title: "Review the memory", Set: toolkit.Core,
		Description: `When asked to tidy: focus issues gives faults with fixes, and chats to distil; nodes lists all. Example: {"focus":"issues"}`,
	})

	Dismiss = toolkit.New(engine.Dismiss, toolkit.Spec{
		Title: "Dismiss a finding", Set: toolkit.Default, Idempotent: true,
		Description: `Hide a finding of dreaming. Example: {"id":"f1"}`,
	})

	Checkup = toolkit.New(engine.Checkup, toolkit.Spec{
		Title: "Check the memory's health", Set: toolkit.Maintenance,
		Description: `The health of the memory in one short reply: its size, open findings by kind, and the most pressing. To mend them, use dreaming. Example: {}`,
	})

	Upkeep = toolkit.New(engine.Upkeep, toolkit.Spec{
		Title: "Control background upkeep", Set: toolkit.Maintenance, Destructive: true,
		Description: `Upkeep mends what is certain (exact repeats of nodes, facts and edges), each as an undoable change, and leaves the rest to dreaming. ` +
			`It is off until started; run does one round now. Also sets how fast unused memories fade. Example: {"action":"start"} or {"rates":{"event":0.1}}`,
	})
)
