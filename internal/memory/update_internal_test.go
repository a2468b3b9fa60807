package memory

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
)

// nearlyFull is a store that has no room for a change with a node named "large".
type nearlyFull struct{ datastore.Store }

func (s nearlyFull) Commit(ctx context.Context, changes ...*datastore.Record) error {
	if slices.ContainsFunc(changes, func(c *datastore.Record) bool { return c.Nodes[0].After.ID == "large" }) {
		return datastore.UncertainError{Err: errors.New("the disk is full")}
	}
	return s.Store.Commit(ctx, changes...)
}

func TestALargeWriteThatFailsSparesThoseWaitingWithIt(t *testing.T) {
	m := New(location.Location{Name: "m", Path: filepath.Join(t.TempDir(), "m.duckdb")}, slog.New(slog.DiscardHandler))
	if err := m.Open(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	m.lock()
	m.store = nearlyFull{m.store}
	var writers sync.WaitGroup
	for i, id := range []string{"first", "second", "large", "last"} {
		node := graph.Node{ID: id, Type: "note"}
		if id == "large" {
			node.Properties = rawjson.Object(`{"content":"` + strings.Repeat("x", 500<<10) + `"}`)
		}
		writers.Go(func() {
			err := m.UpdateGrouped(t.Context(), caller.Caller{}, "add_node", func(c *Change) error {
				_, err := c.SaveNode(node)
				return err
			})
			if (err != nil) != (id == "large") {
				t.Errorf("%s: %v", id, err)
			}
		})
		m.AwaitQueued(i + 1)
	}
	m.unlock()
	writers.Wait()
	report, err := m.Check(t.Context(), caller.Caller{}, false)
	if err != nil || report.Nodes != 3 || len(report.Problems) > 0 {
		t.Errorf("check: %+v, %v", report, err)
	}
}

// AwaitQueued returns once n writes are waiting for the writer's lock.
func (m *Memory) AwaitQueued(n int) {
	for queued := 0; queued < n; time.Sleep(time.Millisecond) {
		m.waiting.mu.Lock()
		queued = len(m.waiting.writes)
		m.waiting.mu.Unlock()
	}
}
