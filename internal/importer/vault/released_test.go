package vault

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/document"
	"loregraph/internal/importer"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/rawjson"
)

// openReleased returns a memory into which Loregraph 0.1.0 imported testdata/released, and which
// was then edited. Never write either again. The folder is put where the memory expects it.
func openReleased(t *testing.T) *synced {
	const formerFolder = "/tmp/notes"
	s := &synced{T: t}
	packed, err := os.Open("testdata/released.duckdb.gz")
	s.must(err)
	defer packed.Close()
	reader, err := gzip.NewReader(packed)
	s.must(err)
	data, err := io.ReadAll(reader)
	s.must(err)
	loc, err := location.Locate(filepath.Join(t.TempDir(), "memory.duckdb"))
	s.must(err)
	s.must(os.WriteFile(loc.Path, data, 0o600))
	s = newSynced(t, memorytest.OpenAt(t, loc))

	var stamps []memory.Extra
	s.must(s.m.Extras(t.Context(), stampSpace(formerFolder), func(e memory.Extra) { stamps = append(stamps, e) }))
	s.change(func(c *memory.Change) error {
		for _, e := range stamps {
			text, err := os.ReadFile(filepath.Join("testdata/released", e.Key))
			s.must(err)
			s.write(e.Key, string(text))
			e.Space = stampSpace(s.folder)
			c.SaveExtra(e)
			n := *c.Node(e.NodeID)
			n.Properties = n.Properties.With("folder", rawjson.String(s.folder))
			_, err = c.SaveNode(n)
			s.must(err)
		}
		return nil
	})
	return s
}

func TestReleasedFolderIsBroughtUpToDate(t *testing.T) {
	s := openReleased(t)
	s.purgeText("4711-tulip")
	before, cafe := s.node("harbour.md"), s.node("cafe.md#text")

	isUpToDate := func() {
		t.Helper()
		harbour := s.node("harbour.md")
		if document.ReaderOf(harbour) != document.Reader || harbour.UpdatedAt != before.UpdatedAt {
			t.Errorf("the note is %+v", harbour)
		}
		s.same(s.node("Coast.md").UpdatedAt.String(), "2024-03-01T12:00:00Z")
		s.same(harbour.Labels, "sea,mine")
		s.same(harbour.Text("status")+harbour.Text("rating")+harbour.Text("owner")+harbour.Text("status (replaced)"), "final5")
		s.same(s.node("harbour.md#tides").Labels+" "+s.node("harbour.md#tides").Text("text"), "checked High at one.")
		s.same(s.node("harbour.md#harbour").Text("text"), "# Harbour\n\nThe door code is [secret removed].")
		s.same(s.links("ana")+" "+s.links("fee"), "covers>harbour.md#observations _about>harbour.md")
		s.same(s.links("Coast.md"), "_links_to>harbour.md")
		s.same(s.facts("harbour.md"), "Mooring is free | The basin is nine metres deep")
		s.same(s.links("harbour.md"), "_links_to>Coast.md part_of>Coast.md")
		s.same(s.node("ferry.md").Text("title")+" "+s.node("ferry.md").Text("rating"), "The Ferry 3")
	}
	report, seq := s.sync()
	isUpToDate()
	s.must(report.Check(true, nil))
	if *s.node("cafe.md#text") != *cafe || !strings.Contains(strings.Join(report.Notes, "\n"), "--encoding") {
		t.Errorf("the note in Windows-1252 is %+v, after %+v", s.node("cafe.md#text"), report)
	}
	s.changesNothing()

	s.undo(seq)
	s.changesNothing(watching)
	if *s.node("harbour.md") != *before {
		t.Errorf("after the undo, the note is %+v", s.node("harbour.md"))
	}
	s.sync()
	isUpToDate()
	s.changesNothing(watching)

	// A wrong encoding can be put right.
	for _, try := range [][2]string{{"windows-1251", "cafй"}, {"windows-1252", "café"}} {
		s.sync(func(job *importer.Job) { job.Encoding = try[0] })
		s.same(s.node("cafe.md#text").Text("text"), "The "+try[1]+" is by the pier.")
		s.changesNothing()
	}

	s.replace("harbour.md", "draft", "open")
	s.sync()
	s.same(s.node("harbour.md").Text("status")+" "+s.node("harbour.md").Text("status (replaced)"), "open final")
}

func TestReleasedNoteThatWasEditedOnBothSides(t *testing.T) {
	s := openReleased(t)
	s.replace("harbour.md", "draft", "open")
	s.sync()
	s.same(s.node("harbour.md").Text("status")+" "+s.node("harbour.md").Text("status (replaced)"), "open final")
}
