// Package memorytest opens real memories for tests.
package memorytest

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/location"
	"loregraph/internal/memory"
)

// Open returns a new memory in a temporary folder.
func Open(t testing.TB) *memory.Memory {
	t.Helper()
	loc, err := location.Locate(filepath.Join(t.TempDir(), "memory.duckdb"))
	if err != nil {
		t.Fatal(err)
	}
	return OpenAt(t, loc)
}

// OpenAt opens a memory. If it is still open when the test ends, it must pass its check.
func OpenAt(t testing.TB, loc location.Location) *memory.Memory {
	t.Helper()
	m := memory.New(loc, slog.New(slog.NewTextHandler(t.Output(), nil)))
	if err := m.Open(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer m.Close()
		Check(t, m)
	})
	return m
}

// Check fails the test if the memory is open and does not pass its check.
func Check(t testing.TB, m *memory.Memory) {
	if m.Read(func(*memory.State) error { return nil }) != nil {
		return
	}
	if report, err := m.Check(context.Background(), caller.Caller{}, false); err != nil || len(report.Problems) > 0 {
		t.Errorf("check: %+v, %v", report, err)
	}
}
