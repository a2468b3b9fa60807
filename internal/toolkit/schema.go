package toolkit

import (
	"loregraph/internal/args"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
)

// InputSchema returns the schema of the tool's own arguments.
func (t *Tool) InputSchema() args.Schema { return t.input() }

// InputSchemaOn adds the arguments that are of use on a hub's memories.
func (t *Tool) InputSchemaOn(hub *owner.Hub) args.Schema {
	s := t.input()
	if t.local || t.Set == Compat {
		return s
	}
	if hub.TakesNames() {
		s = s.With("memory", args.Schema{Type: "string", Description: "Another memory's name"})
	}
	if hub.Location().Shared() {
		s = s.With("after_change", args.Schema{Type: "integer", Description: "First wait for this change, made on another server"})
	}
	return s
}

// OutputSchema returns the schema of the tool's replies.
func (t *Tool) OutputSchema() args.Schema {
	if t.Set == Compat {
		return t.output()
	}
	s := args.Schema{Type: "object", Required: []string{"success"}}.With("success", args.Schema{Type: "boolean", Description: t.Success})
	s.Properties = s.Properties.Merge(t.output().Properties).Merge(args.OutputSchema[engine.Outcome]().Properties)
	if !t.Writes {
		s.Properties = s.Properties.Without("change", "created_memory")
	}
	return s
}
