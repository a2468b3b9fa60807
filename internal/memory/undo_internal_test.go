package memory

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
)

var errUnreadable = errors.New("the journal is unreadable")

// cutJournal is a store that can't read the changes after the second.
type cutJournal struct{ datastore.Store }

func (s cutJournal) Changes(ctx context.Context, from, to int64, visit func(*datastore.Record) error) error {
	return s.Store.Changes(ctx, from, to, func(c *datastore.Record) error {
		if c.Seq > 2 {
			return errUnreadable
		}
		return visit(c)
	})
}

func TestAnUndoOverwritesNothingIfItCannotReadWhatCameAfterACapture(t *testing.T) {
	m := New(location.Location{Name: "m", Path: filepath.Join(t.TempDir(), "m.duckdb")}, slog.New(slog.DiscardHandler))
	if err := m.Open(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for _, op := range []string{"add_node", CaptureOp, "update_node"} {
		err := m.Update(t.Context(), caller.Caller{}, op, func(c *Change) error {
			_, err := c.SaveNode(graph.Node{ID: "n", Type: "note", Properties: rawjson.Empty.With("by", rawjson.String(op))})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	m.store = cutJournal{m.store}
	err := m.Update(t.Context(), caller.Caller{}, "undo", func(c *Change) error {
		_, err := m.Undo(t.Context(), c, "", 1)
		return err
	})
	if err == nil || !strings.Contains(err.Error(), errUnreadable.Error()) {
		t.Errorf("the undo ended with %v", err)
	}
}
