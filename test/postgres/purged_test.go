//go:build unix

package postgres

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/test/internal/harness"
)

func openEngine(t *testing.T, address string) *engine.Engine {
	loc, err := location.Locate(address)
	must(t, err)
	e := engine.New(memory.New(loc, slog.New(slog.DiscardHandler)))
	must(t, e.Open(t.Context()))
	t.Cleanup(e.Close)
	return e
}

func TestCapturesThatRaceWithAPurgeStayOut(t *testing.T) {
	t.Parallel()
	t.Run("DuckDB", func(t *testing.T) {
		e := openEngine(t, filepath.Join(t.TempDir(), "m.duckdb"))
		raceWithPurge(t, e, e)
	})
	t.Run("two servers on PostgreSQL", func(t *testing.T) {
		address := harness.StartPostgres(t).URL("m")
		raceWithPurge(t, openEngine(t, address), openEngine(t, address))
	})
}

func raceWithPurge(t *testing.T, purger, hearer *engine.Engine) {
	who := caller.Caller{Client: "test"}
	capture := func(text string) chat.Stored {
		turn := chat.Transcript{ID: "running", Messages: []chat.Message{{Role: graph.RoleUser, Text: text, At: moment.Now()}}}
		result, err := engine.Capture.Run(t.Context(), hearer, who, engine.CaptureRequest{Chats: []chat.Transcript{turn}})
		if err != nil {
			t.Error(err)
		}
		return result.Reply
	}
	capture("The first prompt")
	var hooks sync.WaitGroup
	for hook := range 4 {
		hooks.Go(func() {
			for i := range 10 {
				capture(fmt.Sprint("Prompt ", hook, " ", i))
			}
		})
	}
	_, err := engine.Purge.Run(t.Context(), purger, who, engine.PurgeRequest{ID: chat.NodeID("running")})
	hooks.Wait()
	must(t, err)

	if stored := capture("The last prompt"); stored != (chat.Stored{Purged: 1}) {
		t.Errorf("a capture after the purge gave %+v", stored)
	}
	must(t, hearer.Memory().Read(func(s *memory.State) error {
		if nodes := s.Graph.SortedNodes(); len(nodes) > 0 {
			t.Errorf("%d nodes are left, such as %+v", len(nodes), nodes[0])
		}
		return nil
	}))
}
