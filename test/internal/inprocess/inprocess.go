// Package inprocess calls tools in the test's own process, for tests that also
// look inside the memory or make thousands of calls.
package inprocess

import (
	"cmp"
	"context"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

// Memory is an open memory with its engine.
type Memory struct {
	*memory.Memory
	engine  *engine.Engine
	session *toolkit.Session
}

// Open returns a new memory in a temporary folder.
func Open(t testing.TB) *Memory { return Checked(t, memorytest.Open(t)) }

// Checked is New for a memory that must pass its check if it is still open when the test ends.
func Checked(t testing.TB, opened *memory.Memory) *Memory {
	m := New(opened)
	t.Cleanup(func() {
		defer m.Close()
		memorytest.Check(t, opened)
	})
	return m
}

// New gives an open memory an engine. The caller must close the result.
func New(opened *memory.Memory) *Memory {
	e := engine.New(opened)
	return &Memory{opened, e, &toolkit.Session{Hub: owner.HubOf(e)}}
}

// Close closes the engine and the memory.
func (m *Memory) Close() { m.engine.Close() }

// commands are operations that no tool offers, so that tests can give their requests as JSON too.
var commands = map[string]*toolkit.Tool{
	"import": toolkit.New(engine.Import, toolkit.Spec{}), "export": toolkit.New(engine.Export, toolkit.Spec{}),
	"backup": toolkit.New(engine.Backup, toolkit.Spec{}),
	"purge":  toolkit.New(engine.Purge, toolkit.Spec{}), "restore": toolkit.New(engine.Restore, toolkit.Spec{}),
}

// Call runs a tool, or the operation of a command.
func (m *Memory) Call(ctx context.Context, who caller.Caller, tool, arguments string) toolkit.Reply {
	return m.session.Call(ctx, toolkit.Call{Tool: cmp.Or(tools.Find(tool), commands[tool]), Arguments: []byte(arguments), Caller: who})
}
