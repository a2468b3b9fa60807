package memory_test

import (
	"sync"
	"testing"

	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
)

func TestCallersThatAskAtOnceMakeOneDailyBackup(t *testing.T) {
	m := memorytest.Open(t)
	err := m.Update(t.Context(), caller.Caller{}, "add_node", func(c *memory.Change) error {
		_, err := c.SaveNode(graph.Node{Type: "note"})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { m.BackupIfDue(t.Context()) })
	}
	callers.Wait()
	if backups := backup.List(m.Location()); len(backups) != 1 {
		t.Errorf("the backups are %v", backups)
	}
}
