//go:build unix

package durability

import (
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"loregraph/internal/caller"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/schema"
	"loregraph/test/internal/inprocess"
)

func TestModelOnDuckDB(t *testing.T) {
	checkModel(t, func() location.Location {
		return location.Location{Name: "model", Path: filepath.Join(t.TempDir(), "model.duckdb")}
	}, func(loc location.Location) (*memory.Memory, error) {
		m := memory.New(loc, slog.New(slog.DiscardHandler))
		return m, m.Open(t.Context())
	})
}

// checkModel runs random operations against memories of any datastore. fresh
// names one that does not exist yet, and open opens it, again after each restart.
func checkModel(t *testing.T, fresh func() location.Location, open func(location.Location) (*memory.Memory, error)) {
	outcomes := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		loc := fresh()
		x := &machine{model: model{items: world{}}, times: map[stamped][2]moment.Time{}, outcomes: outcomes}
		restart := func(t *rapid.T) {
			if x.memory != nil {
				x.memory.Close()
			}
			var err error
			opened, err := open(loc)
			if err != nil {
				t.Fatal(err)
			}
			x.memory = inprocess.New(opened)
		}
		restart(t)
		defer func() { x.memory.Close() }()
		x.expect(t, "", "apply_schema", declareKind, 1, "")
		x.changes = []change{{}}
		// The slow ones share an action, to leave most steps to the others.
		slow := []func(*rapid.T){restart, x.migrate, x.migrate, x.purgeNode}
		t.Repeat(map[string]func(*rapid.T){
			"": x.compare, "write": x.write, "write more": x.write, "batch": x.batch, "undo": x.undoNamed, "undo own": x.undoOwn, "redo": x.redo,
			"slow": func(t *rapid.T) { slow[rapid.IntRange(0, len(slow)-1).Draw(t, "which")](t) },
		})
		x.compareHistory(t)
		restart(t)
		x.compare(t)
		if report, err := x.memory.Check(t.Context(), caller.Caller{}, false); err != nil || len(report.Problems) > 0 ||
			strings.Contains(strings.Join(report.Notes, ""), "another program") {
			t.Fatalf("check: %+v, %v", report, err)
		}
	})
	t.Log(outcomes)
	for _, outcome := range []string{"add_edge", "delete_node", "batch", "apply_schema", "purge", "undo", "undo conflict"} {
		if outcomes[outcome] == 0 {
			t.Errorf("no run had the outcome %q", outcome)
		}
	}
}

// machine does each operation to a memory and to its model.
type machine struct {
	model
	memory   *inprocess.Memory
	serial   int
	times    map[stamped][2]moment.Time // an undo must bring these back too
	outcomes map[string]int
}

type stamped struct {
	key
	stamp int
}

var (
	anyID         = rapid.SampledFrom([]string{"a", "b", "c", "d"})
	anyConnection = rapid.SampledFrom([]string{"left", "right"})
)

// expect makes a call, which must fail with the code, or else be the change seq.
func (x *machine) expect(t *rapid.T, connection, tool, arguments string, seq int, code string) {
	who := caller.Caller{Client: "model", Connection: connection}
	reply := gjson.Parse(x.memory.Call(t.Context(), who, tool, arguments).Text)
	t.Logf("%s %s %s: %s", connection, tool, arguments, reply.Raw)
	if reply.Get("error.code").Str != code || int(reply.Get("change").Int()) != seq || strings.Contains(reply.Raw, "outside the journal") {
		t.Fatalf("want change %d and error %q", seq, code)
	}
	x.outcomes[strings.TrimSpace(tool+" "+code)]++
}

func (x *machine) compare(t *rapid.T) { x.compareAt(t, 0, x.items, x.kind) }

func (x *machine) compareAt(t *rapid.T, knownAt moment.Time, want world, kind int) {
	got := world{}
	see := func(k key, it item, properties string, times [2]moment.Time) {
		it.Value, it.stamp = int(gjson.Get(properties, "value").Int()), want[k].stamp
		if first, seen := x.times[stamped{k, it.stamp}]; seen && first != times {
			t.Errorf("%v has the times %v, and had %v", k, times, first)
		}
		got[k], x.times[stamped{k, it.stamp}] = it, times
	}
	err := x.memory.ReadAt(t.Context(), knownAt, func(s *memory.State) error {
		for _, n := range s.Graph.Nodes() {
			see(key{id: n.ID}, item{Type: n.Type}, string(n.Properties), [2]moment.Time{n.CreatedAt, n.UpdatedAt})
		}
		for e := range s.Graph.Edges() {
			see(key{true, e.ID}, item{Type: e.Type, Source: e.SourceID, Target: e.TargetID}, string(e.Properties), [2]moment.Time{e.CreatedAt})
		}
		if s.Schema.Type(schema.Node, kindName(kind)) == nil {
			return fmt.Errorf("the schema lacks %s", kindName(kind))
		}
		return nil
	})
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("known at %q: %v\n got %v\nwant %v", knownAt, err, got, want)
	}
}

// compareHistory replays the model, and asks the memory what it knew at each step.
func (x *machine) compareHistory(t *rapid.T) {
	entries, err := x.memory.History(t.Context(), memory.Filter{})
	if err != nil || len(entries) != len(x.changes) {
		t.Fatalf("%d changes, want %d: %v", len(entries), len(x.changes), err)
	}
	replayed := world{}
	for i, c := range x.changes {
		for k, sides := range c.sides {
			replayed.set(k, sides[1])
		}
		entry := entries[len(entries)-1-i]
		if (entry.UndoneBy != 0) != x.isUndone(i+1) {
			t.Fatalf("change %d is undone by %d", i+1, entry.UndoneBy)
		}
		x.compareAt(t, entry.At, replayed, c.kinds[1])
	}
}
