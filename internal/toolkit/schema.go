package toolkit

import (
	"loregraph/internal/args"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
	"loregraph/internal/rawjson"
)

// InputSchema returns the schema of the tool's own arguments.
func (t *Tool) InputSchema() args.Schema { return t.trimmed(t.input()) }

// sharedArguments mean the same in every tool that takes them.
var sharedArguments = []string{"memory", "valid_at", "known_at", "valid_from", "valid_to", "since", "until", "kind", "within", "if_unchanged_since"}

func (t *Tool) trimmed(s args.Schema) args.Schema {
	if t.ExplainsShared || (t.Set != Core && t.Set != Default) {
		return s
	}
	for _, name := range sharedArguments {
		if property := rawjson.Object(s.Properties.Get(name)); property != "" {
			s.Properties = s.Properties.With(name, rawjson.Value(property.Without("description")))
		}
	}
	return s
}

// InputSchemaOn adds the arguments that are of use on a hub's memories.
func (t *Tool) InputSchemaOn(hub *owner.Hub) args.Schema {
	s := t.input()
	if t.local || t.Set == Compat {
		return s
	}
	if hub.TakesNames() {
		s = s.With("memory", args.Schema{Type: "string", Description: "Another memory's name"})
	}
	if hub.Location().Shared() && !t.NeedsBrowser {
		s = s.With("after_change", args.Schema{Type: "integer", Description: "First wait for this change, made on another server"})
	}
	return t.trimmed(s)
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
