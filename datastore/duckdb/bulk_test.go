package duckdb

import (
	"path/filepath"
	"testing"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/moment"
)

// A setting that leaked from the inserter, or stayed after a pause, would slow or
// fail only large memories, which no other test has.
func TestTuningForSmallCommitsSparesOtherWork(t *testing.T) {
	start := func(bool) *datastore.Record {
		return &datastore.Record{Header: datastore.Header{At: moment.Now(), Op: "create"}}
	}
	opened, err := Open(t.Context(), filepath.Join(t.TempDir(), "m.duckdb"), datastore.Setup{Start: start})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	s := opened.(*store)
	setting := func(db *session, name string) (value string) {
		err := db.Query(t.Context(), "SELECT current_setting($1)::VARCHAR", tables.Row{name}, func(r tables.Row) error {
			value = r.Text(0)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	if inserter, writer := setting(s.inserter, "enable_optimizer"), setting(s.writer, "enable_optimizer"); inserter != "false" || writer != "true" {
		t.Errorf("the optimizer is %s for the inserter and %s for the writer", inserter, writer)
	}
	limit, threads := setting(s.writer, "memory_limit"), setting(s.writer, "threads")
	s.idle()
	if l, n := setting(s.writer, "memory_limit"), setting(s.writer, "threads"); l != limit || n != "1" {
		t.Errorf("when idle the memory limit is %s, not %s, or there are %s threads", l, limit, n)
	}
	s.bulk(t.Context())
	if n := setting(s.writer, "threads"); n != threads {
		t.Errorf("bulk work has %s threads of %s", n, threads)
	}
}
