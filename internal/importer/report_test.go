package importer

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestReportSurvivesJSON(t *testing.T) {
	full := NewReport()
	full.Format, full.DryRun = "markdown", true
	full.Nodes, full.Edges, full.Facts, full.Merged, full.Updated, full.Removed = 1, 2, 3, 4, 5, 6
	full.SkipUnreadable("a.md", fs.ErrPermission)
	full.Skip("line 2", "%s", strings.Repeat("会", 200))
	for range maxListed + 1 {
		full.Ignore(".git", "hidden")
		full.Note("a <note>")
	}
	for _, sent := range []*Report{NewReport(), full} {
		text, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		var got Report
		if err := json.Unmarshal(text, &got); err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(got)
		if err != nil || !slices.Equal(again, text) || !slices.Equal(got.Skipped, sent.Skipped) || !slices.Equal(got.Notes, sent.Notes) {
			t.Errorf("%.300s came back as %.300s, %v", text, again, err)
		}
	}
}

func TestOnlyAnUnreadableFileIsMarkedAsOne(t *testing.T) {
	r := NewReport()
	r.Ignore(".git", "hidden")
	if err := r.Check(true, nil); err != nil {
		t.Errorf("what is left out on purpose fails a strict import: %v", err)
	}
	r.SkipUnreadable("a.md", fs.ErrPermission)
	r.Skip("line 2", "could not be read as JSON")
	want := []Skip{{".git", "hidden", false}, {"a.md", "could not be read: permission denied", true}, {"line 2", "could not be read as JSON", false}}
	if !slices.Equal(r.Skipped, want) {
		t.Errorf("got %+v", r.Skipped)
	}
	if err := r.Check(true, nil); err == nil || !strings.Contains(err.Error(), "a.md: could not be read: permission denied (and 1 more") {
		t.Errorf("a strict import gives %v", err)
	}
}

func TestAnImportThatSkipsEverythingFails(t *testing.T) {
	r := NewReport()
	r.Ignore("line 1", "it lies above the headings")
	if err := r.Check(false, nil); err != nil {
		t.Errorf("with nothing at fault: %v", err)
	}
	r.Skip("line 3", "it has no name")
	if err := r.Check(false, nil); err == nil || !strings.Contains(err.Error(), "line 3: it has no name") {
		t.Errorf("with every row skipped: %v", err)
	}
	r.Merged++
	if err := r.Check(false, nil); err != nil {
		t.Errorf("with one row known: %v", err)
	}
}
