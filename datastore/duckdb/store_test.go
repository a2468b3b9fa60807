//go:build unix

package duckdb

import (
	"os"
	"path/filepath"
	"testing"

	"loregraph/datastore"
	"loregraph/internal/moment"
)

func openLoaded(t *testing.T) (datastore.Store, string) {
	path := filepath.Join(t.TempDir(), "m.duckdb")
	s, err := Open(t.Context(), path, datastore.Setup{Start: func(bool) *datastore.Record { return emptyChange(0) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	if _, err := s.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s, path
}

func emptyChange(seq int64) *datastore.Record {
	return &datastore.Record{Header: datastore.Header{Seq: seq, At: moment.Now(), Op: "test"}}
}

func TestAFileThatWasMovedTakesNoWrite(t *testing.T) {
	s, path := openLoaded(t)
	if err := os.Rename(path, path+".moved"); err != nil {
		t.Fatal(err)
	}
	if err := s.Commit(t.Context(), emptyChange(1)); !datastore.IsUncertain(err) || s.InPlace() == nil {
		t.Errorf("the commit gives %v, and InPlace %v", err, s.InPlace())
	}
	if _, err := os.Stat(path + logSuffix); err == nil {
		t.Error("a log was started at the old path")
	}
}

func TestChangesOutliveTheirDeletedLog(t *testing.T) {
	s, path := openLoaded(t)
	if err := s.Commit(t.Context(), emptyChange(1)); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(path + logSuffix); err != nil {
		t.Fatal(err)
	}
	if err := s.Commit(t.Context(), emptyChange(2)); err != nil {
		t.Fatal(err)
	}
	// A copy of the bytes is what a crash would leave now.
	crashed := filepath.Join(t.TempDir(), "crashed.duckdb")
	if err := CopyBytes(path, crashed); err != nil {
		t.Fatal(err)
	}
	if head, err := ReadHead(t.Context(), crashed); err != nil || head.Seq != 2 {
		t.Errorf("the file holds %+v: %v", head, err)
	}
}
