package tools

import (
	"encoding/json"

	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// A search must still find its client's context while the database is away.
func init() {
	warmers = append(warmers, func(m *memory.Memory) {
		if m.Location().Shared() {
			_, _ = contextService.Of(m) // a search reports it
		}
	})
}

const afterChange = "after_change"

// freshness is the argument that every tool takes besides its own.
type freshness struct {
	AfterChange int64 `json:"after_change" arg:"min=0"`
}

// catchUp makes the memory as fresh as the call asks, and returns the tool's own arguments.
func (e *env) catchUp(t *Tool, arguments rawjson.Value) (rawjson.Value, error) {
	var wanted freshness
	var err error
	if arguments.Kind() == rawjson.KindObject && rawjson.Object(arguments).Get(afterChange) != "" {
		value := rawjson.Object(arguments).Get(afterChange)
		arguments = rawjson.Value(rawjson.Object(arguments).Without(afterChange))
		wanted, err = decode[freshness](rawjson.Value(rawjson.Empty.With(afterChange, value)))
	}
	if err != nil || t.Local {
		return arguments, err
	}
	if e.memory.Refresh(e.ctx); wanted.AfterChange > 0 {
		err = e.memory.Await(e.ctx, wanted.AfterChange)
	}
	if !t.Writes && e.memory.InPlace() != nil {
		e.warn("the memory's file was deleted, moved or replaced, so this shows the memory as it was before")
	}
	if !t.Writes && e.memory.Stale() {
		e.warn("the database is away, so this may be stale: it lacks any change that other servers have made meanwhile")
	}
	return arguments, err
}

// SharedInputSchema is InputSchema for a memory that several servers share.
func (t *Tool) SharedInputSchema(withMemory bool) json.RawMessage {
	s := rawjson.Object(t.InputSchema(withMemory))
	if !t.Local && t.set != compatSet {
		argument := jsonSchema{Type: "integer", Description: "First wait for this change, made on another server"}
		s = s.With("properties", rawjson.Value(rawjson.Object(s.Get("properties")).With(afterChange, argument.value())))
	}
	return json.RawMessage(s)
}
