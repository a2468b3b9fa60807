package chats

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"loregraph/internal/importer"
)

func TestTheSearchForChatsCanBeCancelled(t *testing.T) {
	job := &importer.Job{Path: t.TempDir(), Folder: true, Report: importer.NewReport()}
	if err := os.WriteFile(filepath.Join(job.Path, "a.jsonl"), []byte(`{"chat":"a","role":"user","text":"Hello"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := job.Choose(ctx, Importers, ""); err != nil {
		t.Error(err)
	}
	cancel()
	if _, err := job.Choose(ctx, Importers, ""); !errors.Is(err, context.Canceled) || Search(ctx, job) != nil {
		t.Errorf("the search went on, with the error %v", err)
	}
}
