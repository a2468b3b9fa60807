//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/test/internal/harness"
)

func TestEveryDatastoreKeepsTheSameContract(t *testing.T) {
	t.Parallel()
	t.Run("DuckDB", func(t *testing.T) { checkStore(t, filepath.Join(t.TempDir(), "m.duckdb")) })
	t.Run("PostgreSQL", func(t *testing.T) { checkStore(t, harness.StartPostgres(t).URL("m")) })
}

func TestEveryDatastoreCountsALargeChange(t *testing.T) {
	t.Parallel()
	for _, address := range []string{filepath.Join(t.TempDir(), "m.duckdb"), harness.StartPostgres(t).URL("m")} {
		loc, err := location.Locate(address)
		must(t, err)
		now := moment.Now()
		store, err := loc.Open(t.Context(), datastore.Setup{Start: func(bool) *datastore.Record {
			return &datastore.Record{Header: datastore.Header{At: now, Op: "test"}, SchemaAfter: "first"}
		}})
		must(t, err)
		defer store.Close()
		change := &datastore.Record{Header: datastore.Header{Seq: 1, At: now + 1, Op: "test"}}
		for i := range 1500 {
			// Neither an id nor a property that looks like a type may be taken for one.
			n := &graph.Node{ID: fmt.Sprint(`,"type":"id `, i), Type: "note", Properties: `{"a":1,"type":"inner"}`, CreatedAt: now, UpdatedAt: now}
			change.Nodes = append(change.Nodes, graph.Pair[graph.Node]{After: n})
		}
		must(t, store.Lock(t.Context()))
		must(t, store.Commit(t.Context(), change))
		store.Unlock()
		skimmed, err := store.Concurrent().Skim(t.Context(), 1)
		must(t, err)
		part, err := store.Concurrent().PartOfChange(t.Context(), 1, change.Nodes[1400].After.ID)
		must(t, err)
		counts := []datastore.ItemCount{{Type: "note", Added: true, Count: 1500}}
		if !reflect.DeepEqual(skimmed.Counts, counts) || len(skimmed.Nodes) > 200 || !reflect.DeepEqual(part.Nodes, change.Nodes[1400:1401]) {
			t.Errorf("%s: got %d nodes and the counts %+v", address, len(skimmed.Nodes), skimmed.Counts)
		}
	}
}

// nodeEraser erases one node, and the entries that belong to it.
type nodeEraser struct{ id string }

func (nodeEraser) Edge(e *graph.Edge) *graph.Edge     { return e }
func (nodeEraser) YAML(text string) string            { return text }
func (nodeEraser) Text(text string) string            { return text }
func (nodeEraser) Marks() []datastore.Extra           { return nil }
func (x nodeEraser) Keeps(entry datastore.Extra) bool { return entry.NodeID != x.id }

func (x nodeEraser) Node(n *graph.Node) *graph.Node {
	if n.ID == x.id {
		return nil
	}
	return n
}

func checkStore(t *testing.T, address string) {
	ctx := t.Context()
	equal := func(what string, got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
		}
	}
	began := moment.Now() - 1000
	header := func(seq int64, client string) datastore.Header {
		return datastore.Header{Seq: seq, At: began + moment.Time(seq), Op: "test", Client: client, RequestID: client}
	}
	node := func(id, labels string) *graph.Node {
		return &graph.Node{ID: id, Type: "note", Labels: labels, Properties: `{"z":1,"a":12345678901234567890}`, CreatedAt: began, UpdatedAt: began}
	}
	change := func(h datastore.Header, pairs ...graph.Pair[graph.Node]) *datastore.Record {
		return &datastore.Record{Header: h, Delta: graph.Delta{Nodes: pairs}}
	}
	type pair = graph.Pair[graph.Node]

	loc, err := location.Locate(address)
	must(t, err)
	store, err := loc.Open(ctx, datastore.Setup{Start: func(bool) *datastore.Record {
		return &datastore.Record{Header: header(0, ""), SchemaAfter: "first"}
	}})
	must(t, err)
	defer func() { store.Close() }()
	load := func() *datastore.Contents {
		contents, err := store.Load(ctx)
		must(t, err)
		return contents
	}
	extras := func() map[string]string {
		values := map[string]string{}
		must(t, store.Concurrent().Extras(ctx, "s", func(e datastore.Extra) { values[e.Key] = string(e.Value) }))
		return values
	}
	journal := func(first, last int64) (changes []*datastore.Record) {
		must(t, store.Concurrent().Changes(ctx, first, last, func(c *datastore.Record) error {
			changes = append(changes, c)
			return nil
		}))
		return changes
	}
	equal("a new memory", load(), &datastore.Contents{Schema: "first", At: began, Began: began})

	// Two changes in one commit: the tables get their net effect, and the journal gets both.
	first := change(header(1, "Ana"), pair{After: node("a", "old")}, pair{After: node("gone", "")})
	second := change(header(2, "Bo"), pair{Before: node("a", "old"), After: node("a", "new")}, pair{Before: node("gone", "")})
	second.SchemaBefore, second.SchemaAfter = "first", "second"
	must(t, store.Lock(ctx))
	must(t, store.Commit(ctx, first, second))
	store.Unlock()
	committed := &datastore.Contents{Nodes: []*graph.Node{node("a", "new")}, Schema: "second", Seq: 2, At: second.At, Began: began}
	equal("after a commit", load(), committed)
	equal("the journal", journal(1, 2), []*datastore.Record{first, second})
	for _, c := range []struct {
		filter datastore.Filter
		want   []datastore.Header
	}{
		{datastore.Filter{}, []datastore.Header{second.Header, first.Header}},
		{datastore.Filter{Client: "ana"}, []datastore.Header{first.Header}},
		{datastore.Filter{Clients: []string{"Anabel", "Bo"}}, []datastore.Header{second.Header}},
		{datastore.Filter{RequestID: "Bo"}, []datastore.Header{second.Header}},
		{datastore.Filter{Below: 2}, []datastore.Header{first.Header}},
		{datastore.Filter{ItemID: "nobody"}, nil},
	} {
		found, err := store.Headers(ctx, c.filter)
		must(t, err)
		equal("headers", found, c.want)
	}

	counts, err := store.Concurrent().CountByClient(ctx, datastore.Filter{ProjectID: "a"})
	must(t, err)
	equal("the changes by client", counts, map[string]int{"Ana": 1, "Bo": 1})
	skimmed, err := store.Concurrent().Skim(ctx, 2)
	must(t, err)
	equal("a small change, skimmed", skimmed, &datastore.Skimmed{Record: second})
	former, err := store.Concurrent().FormerNodes(ctx, []datastore.NodeAfter{{ID: "a", Seq: 0}, {ID: "a", Seq: 1}, {ID: "a", Seq: 2}})
	must(t, err)
	equal("former nodes", former, map[datastore.NodeAfter]*graph.Node{{ID: "a", Seq: 0}: nil, {ID: "a", Seq: 1}: node("a", "old")})

	// The second node's id is taken, so the first must not be stored either.
	if err := store.Commit(ctx, change(header(3, "Cy"), pair{After: node("b", "")}, pair{After: node("a", "")})); err == nil {
		t.Fatal("an id was stored twice")
	}
	store, err = store.Reopen(ctx)
	must(t, err)
	equal("after a failed commit", load(), committed)

	must(t, store.SaveExtras(ctx, []datastore.Extra{
		{Space: "s", Key: "kept", Value: []byte("1")}, {Space: "s", Key: "deleted", Value: []byte("2")},
		{Space: "s", Key: "of a", NodeID: "a", Value: []byte("3")}, {Space: "other", Key: "k", Value: []byte("4")},
	}))
	must(t, store.SaveExtras(ctx, []datastore.Extra{{Space: "s", Key: "deleted"}}))
	equal("extras", extras(), map[string]string{"kept": "1", "of a": "3"})

	path := filepath.Join(t.TempDir(), "backup.duckdb")
	must(t, store.Concurrent().Backup(ctx, path))
	backup, err := duckdb.ReadFile(ctx, path)
	must(t, err)
	equal("the backup", backup, committed)

	must(t, store.Purge(ctx, nodeEraser{"a"}, header(3, "Di")))
	equal("nodes after a purge", len(load().Nodes), 0)
	equal("extras after a purge", extras(), map[string]string{"kept": "1"})
	first.Nodes, first.Purged = first.Nodes[1:], 1
	equal("the journal after a purge", journal(1, 1), []*datastore.Record{first})

	must(t, store.Close())
	if _, err := store.Load(ctx); !errors.Is(err, datastore.ErrClosed) {
		t.Errorf("a closed store answers %v", err)
	}
}
