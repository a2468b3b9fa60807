package memory_test

import (
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
)

// undo takes back the change seq, or with 0 Ana's latest.
func undo(t *testing.T, m *memory.Memory, seq int64) error {
	return m.Update(t.Context(), ana, "undo", func(c *memory.Change) error {
		_, err := m.Undo(t.Context(), c, ana.Connection, seq)
		return err
	})
}

func wantConflict(t *testing.T, err error, text string) {
	t.Helper()
	if !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), text) {
		t.Errorf("want a conflict with %q, not %v", text, err)
	}
}

func TestUndoGoesBackThroughOnesOwnChanges(t *testing.T) {
	m := memorytest.Open(t)
	must(t, m.Update(t.Context(), ana, "add", note("a", "old")))
	must(t, m.Update(t.Context(), ana, "edit", note("a", "new")))
	must(t, m.Update(t.Context(), caller.Caller{Connection: "another"}, "add", note("b", "")))
	must(t, undo(t, m, 0))
	wantNotes(t, m, 0, "a=old b=")
	must(t, undo(t, m, 0))
	wantNotes(t, m, 0, "b=")
	if err := undo(t, m, 0); !fault.Is(err, fault.NotFound) {
		t.Errorf("with nothing left: %v", err)
	}
	wantConflict(t, undo(t, m, 1), "already undone by change 5")
	must(t, undo(t, m, 5))
	wantNotes(t, m, 0, "a=old b=")
}

func TestUndoNeverOverwritesALaterChange(t *testing.T) {
	m := memorytest.Open(t)
	must(t, m.Update(t.Context(), ana, "add", note("a", "old")))
	must(t, m.Update(t.Context(), ana, "add", note("b", "")))
	must(t, m.Update(t.Context(), ana, "edit", note("a", "new")))
	must(t, m.Update(t.Context(), ana, "link", func(c *memory.Change) error {
		_, err := c.SaveEdge(graph.Edge{ID: "e", Type: "related_to", SourceID: "a", TargetID: "b"})
		return err
	}))
	wantConflict(t, undo(t, m, 1), `node "a" was changed since, by change 3`)
	wantConflict(t, undo(t, m, 2), `edge "e" now joins node "b", by change 4`)
	wantNotes(t, m, 0, "a=new b=")
}

func TestThePastIsReadFromTheJournal(t *testing.T) {
	m := memorytest.Open(t)
	must(t, m.Update(t.Context(), ana, "add", note("a", "old")))
	must(t, m.Update(t.Context(), ana, "edit", note("a", "new")))
	must(t, m.Update(t.Context(), ana, "delete", func(c *memory.Change) error {
		c.DeleteNode("a")
		return note("b", "")(c)
	}))
	at := func(seq int64) moment.Time {
		entry, err := m.Entry(t.Context(), seq)
		must(t, err)
		return entry.At
	}
	wantNotes(t, m, at(1), "a=old")
	wantNotes(t, m, at(2)-1, "a=old")
	wantNotes(t, m, at(2), "a=new")
	wantNotes(t, m, at(3), "b=")
	wantNotes(t, m, 0, "b=")
}

func TestARestoreKeepsWhatItReplacesAndReusesNoNumber(t *testing.T) {
	m := memorytest.Open(t)
	path := filepath.Join(t.TempDir(), "backup.duckdb")
	must(t, m.Update(t.Context(), ana, "add", note("a", "")))
	must(t, m.Backup(t.Context(), path, false))
	must(t, m.Update(t.Context(), ana, "add", note("b", "")))
	kept, err := m.Restore(t.Context(), ana, path)
	must(t, err)
	wantNotes(t, m, 0, "a=")
	if last, err := m.Headers(t.Context(), memory.Filter{Limit: 1}); err != nil || last[0].Seq != 3 {
		t.Errorf("the restore is %+v: %v", last, err)
	}
	_, err = m.Restore(t.Context(), ana, kept)
	must(t, err)
	wantNotes(t, m, 0, "a= b=")
}
