package document

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/document/pdf"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

func TestPagesThatGaveNothingAreNamed(t *testing.T) {
	scan, text := pdf.Page{Flaw: pdf.Picture}, pdf.Page{Text: "Boats"}
	d := &Document{}
	err := d.readPages(nil, &pdf.File{Pages: []pdf.Page{scan, text, scan, scan, {}, {Flaw: pdf.Garbled}}})
	problems := strings.Join(d.Problems, "\n")
	if err != nil || !strings.Contains(problems, "pages 1, 3, 4, where it is a scan") || !strings.Contains(problems, "page 6, where the fonts") {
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

func TestACredentialIsRemovedWhereverItWraps(t *testing.T) {
	const random = "Zx8Kq2LmN4pR7sT1vW3yB5dF6gH9jC0aE2uI"
	for before, secret := range map[string]string{
		"Use ":      "ghp_" + random,
		"Try\n":     "sk-ant-api03-" + random + "-" + random + "-" + random[:19] + "AA",
		"api_key: ": random,
		"Send ":     "eyJhbGciOiJIUzI1NiJ9.eyJ" + strings.Repeat(random, 3) + "." + random,
	} {
		for width := 12; width < len(secret); width++ {
			for _, lineEnd := range []string{"\n", "-\n"} {
				var lines []string
				for line := range slices.Chunk([]byte(secret), width) {
					lines = append(lines, string(line))
				}
				text := before + strings.ReplaceAll(strings.Join(lines, lineEnd), "--", "-") + "\nPets are welcome"
				got := withoutWrappedSecrets(&secrets.Filter{}, text)
				rest, isRemoved := strings.CutPrefix(got, before+secrets.Placeholder)
				rest, keepsWords := strings.CutSuffix(rest, "\nPets are welcome")
				// The last few characters can't be told from a word.
				if !isRemoved || !keepsWords || len(strings.TrimSpace(rest)) > 6 || strings.Count(got, "\n") != strings.Count(text, "\n") {
					t.Fatalf("%q gave %q", text, got)
				}
			}
		}
	}
}

func TestAPrivateKeyIsRemovedPastShortLinesAndFooters(t *testing.T) {
	const begin, end = "-----BEGIN PRIVATE" + " KEY-----\n", "-----END PRIVATE KEY-----\n"
	long := strings.Repeat("MIIEvQIBADANBgkq", 3) + "\n"
	for _, first := range []string{long, "MIIE/\n"} {
		got := withoutWrappedSecrets(&secrets.Filter{}, begin+first+long+"ab/\n"+long+"Page 1 of 2\n\n"+long+"cd==\n"+end+"Pets")
		if want := "[secret removed] Page 1 of 2 -----END PRIVATE KEY----- Pets"; strings.Join(strings.Fields(got), " ") != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestWhatStandsBesideAWrappedCredentialStays(t *testing.T) {
	const token = "ghp_" + "Zx8Kq2LmN4pR7sT1vW3yB5dF6gH9jC0aE2uI"
	for text, want := range map[string]string{
		"postgres://app:Zk8v\nTq2mWx@db is it":          "postgres://app:[secret removed]@db\nis it",
		token + "\nS3_K8S=on":                           "[secret removed]\nS3_K8S=on",
		token + "\n" + token:                            "[secret removed]\n[secret removed]",
		token[:20] + "\n\n" + token[20:] + " on page 2": "[secret removed]\n\non page 2",
		"commit 3f2a9b7c1d\n4e5f6a7b8c":                 "commit 3f2a9b7c1d\n4e5f6a7b8c",
	} {
		if got := withoutWrappedSecrets(&secrets.Filter{}, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := withoutWrappedSecrets(nil, text); got != text {
			t.Errorf("with no filter: got %q", got)
		}
	}
}

func TestThePDFsTitleMustBeInItsFilteredText(t *testing.T) {
	keyLine := strings.Repeat("MIIEvQIBADANBgkq", 4)
	page := pdf.Page{Text: "Permit for mooring, doc-39-4\n-----BEGIN PRIVATE" + " KEY-----\n" + keyLine}
	for stated, want := range map[string]string{
		"Mooring Permit": "Mooring Permit", "Microsoft Word - Permit": "", "doc-39-4": "", keyLine: "", "Permit for " + keyLine: "",
	} {
		d := &Document{}
		if err := d.readPages(&secrets.Filter{}, &pdf.File{Title: stated, Pages: []pdf.Page{page}}); err != nil || d.Title != want {
			t.Errorf("%s: got %q, %v", stated, d.Title, err)
		}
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
