package vault

import (
	"os"
	"strings"
	"testing"

	"loregraph/internal/importer"
	"loregraph/internal/memory"
)

func TestAnAttachmentThatCannotBeReadFailsNothing(t *testing.T) {
	s := newSynced(t, nil)
	s.write("a.md", "See [[broken.pdf]] and [[huge.pdf]].")
	s.write("broken.pdf", "This is no PDF.")
	s.write("huge.pdf", "")
	s.must(os.Truncate(s.path("huge.pdf"), 300<<20)) // more than a whole import may read
	report, _ := s.sync()
	s.must(report.Check(true, nil))
	s.same(report.Skipped[0].Where+" "+report.Skipped[1].Where, "broken.pdf huge.pdf")
	s.same(s.node("a.md").Text("attachments"), `["broken.pdf","huge.pdf"]`)

	// Only a pass that does not parse the file again can give this reason.
	info, err := os.Stat(s.path("broken.pdf"))
	s.must(err)
	known := encode(failure{stamp: stampOf(info), Reason: "as before"})
	s.must(s.m.SaveExtras(t.Context(), memory.Extra{Space: failureSpace(s.folder), Key: "broken.pdf", Value: []byte(known)}))
	report, _ = s.sync(watching)
	s.same(report.Skipped[0].Reason, "as before")
	s.replace("broken.pdf", "no", "NO")
	if report, _ := s.sync(watching); report.Skipped[0].Reason == "as before" {
		t.Error("a file that has changed was not read again")
	}

	// With nothing else left, the folder counts as empty, and its notes stay.
	s.must(os.Remove(s.path("a.md")))
	job, err := importer.NewJob(s.folder, "", s.m, func(string, int, int) {})
	s.must(err)
	if _, err := read(t.Context(), job); err == nil || !strings.Contains(err.Error(), "broken.pdf") {
		t.Errorf("the import gave %v", err)
	}
}
