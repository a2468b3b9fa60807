package document

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/document/pdf"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

func TestPagesThatGaveNothingAreNamed(t *testing.T) {
	scan, text := pdf.Page{Flaw: pdf.Picture}, pdf.Page{Text: "Boats"}
	d := &Document{}
	err := d.readPages(nil, &pdf.File{Pages: []pdf.Page{scan, text, scan, scan, {}, {Flaw: pdf.Garbled}}})
	problems := strings.Join(d.Problems, "\n")
	if err != nil || !strings.Contains(problems, "pages 1, 3-4, where it is a scan") || !strings.Contains(problems, "page 6, where the fonts") {
		t.Errorf("%v: %s", err, problems)
	}
	for want, page := range map[string]pdf.Page{"OCR": scan, "fonts": {Flaw: pdf.Garbled}, "damaged": {Flaw: pdf.Damaged}, "the right one": {}} {
		err := (&Document{}).readPages(nil, &pdf.File{Pages: []pdf.Page{page}})
		if !errors.Is(err, ErrNoText) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

func TestPagesJoinUnderTheirNumbers(t *testing.T) {
	long := strings.Repeat("Boats moor here.\n", 150) + "The end."
	d := &Document{}
	if err := d.readPages(nil, &pdf.File{Pages: []pdf.Page{{Text: long}, {}, {Text: "Dues"}}}); err != nil {
		t.Fatal(err)
	}
	var nodes []*graph.Node
	for _, p := range slices.Backward(d.Passages) {
		properties := rawjson.Empty.With("text", rawjson.String(p.Text)).With("heading", rawjson.String(p.Heading)).With("line", optionalCount(p.Line))
		nodes = append(nodes, &graph.Node{Properties: properties})
	}
	got := Join(&graph.Node{Properties: rawjson.Empty.With("file", `"a.pdf"`)}, nodes).Text
	if want := "Page 1\n\n" + long + "\n\n\n\nPage 3\n\nDues"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCitations(t *testing.T) {
	for _, c := range [][3]string{
		{"a.md", "Risks", "a.md:7"},
		{"a.PDF", "Page 3", "a.PDF, page 3"},
		{"a.docx", "Risks", `a.docx, under "Risks"`},
		{"a.docx", "", "a.docx"},
	} {
		d := Document{Source: c[0], File: c[0]}
		if got := d.citation(Passage{Heading: c[1], Line: 7}); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestFilesThatMustBeSavedAnotherWay(t *testing.T) {
	for _, c := range [][3]string{
		{"a.RTF", `{\rtf1 Boats}`, "Word (.docx) or PDF"},
		{"a.pptx", "PK", "as PDF"},
		{"2401.12345", "%PDF-1.7\n\xff", "ends in .pdf"},
		{"a.png", "\x89PNG\r\n\x1a\n", "not text, Markdown"},
	} {
		if _, err := ParseFile(t.Context(), nil, c[0], []byte(c[1]), ""); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want it to say %q", c[0], err, c[2])
		}
	}
}
