package document

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/document/word/wordtest"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/secrets"
)

func TestWordLosesItsCredentialsAndKeepsItsHeadings(t *testing.T) {
	line := func(text string) string { return wordtest.Paragraph("", text) }
	key := line("-----BEGIN EC PRIVATE"+" KEY-----") + strings.Repeat(line(strings.Repeat("Qx7", 20)), 3) + line("-----END EC PRIVATE KEY-----")
	body := wordtest.Paragraph("Title", "Servers") + wordtest.Paragraph("Heading1", "Keys") + key +
		wordtest.Paragraph("Heading1", "Hosts") + "<w:tbl><w:tr><w:tc>" + line("mail") + "</w:tc><w:tc>" + key + "</w:tc></w:tr></w:tbl>" +
		"<w:p><w:r><w:t>postgres://ada:Zk8v</w:t></w:r><w:r><w:t>Tq2mWx@db.internal</w:t></w:r></w:p>"
	d, filter := &Document{}, &secrets.Filter{}
	if err := d.readWord(t.Context(), filter, wordtest.File(t, body)); err != nil {
		t.Fatal(err)
	}
	got := lists.Map(d.Passages, func(p Passage) string { return p.Heading + ": " + p.Text })
	want := []string{"Keys: Keys\n\n[secret removed]", "Hosts: Hosts\n\nmail | [secret removed]\n\npostgres://ada:[secret removed]@db.internal"}
	if !slices.Equal(got, want) || d.Title != "Servers" || filter.Removed() != 3 {
		t.Errorf("got %q with the title %q and %d removed", got, d.Title, filter.Removed())
	}
}

func TestALineOfAKeyIsNoTitle(t *testing.T) {
	body := wordtest.Paragraph("", "-----BEGIN PRIVATE"+" KEY-----") + wordtest.Paragraph("Title", strings.Repeat("Qx7", 20))
	d := &Document{}
	if err := d.readWord(t.Context(), &secrets.Filter{}, wordtest.File(t, body)); err != nil || d.Title != "" {
		t.Errorf("got %q, %v", d.Title, err)
	}
}

func TestWordSaysWhatItCannotRead(t *testing.T) {
	for cause, data := range map[string][]byte{
		"empty":          nil,
		"pictures":       wordtest.File(t, "<w:p><w:r><w:drawing/></w:r></w:p>"+wordtest.Paragraph("", " ")),
		"another format": wordtest.File(t, "<w:altChunk/>"),
	} {
		if err := new(Document).readWord(t.Context(), nil, data); !errors.Is(err, ErrNoText) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	d := &Document{}
	err := d.readWord(t.Context(), nil, wordtest.File(t, wordtest.Paragraph("", "Some")+"<w:altChunk/>"))
	if err != nil || len(d.Passages) != 1 || len(d.Problems) != 1 {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestANewHeadingChangesTheHashOfAWordDocument(t *testing.T) {
	hashes := lists.Map([]string{"", "Heading2", ""}, func(style string) string {
		d := &Document{}
		if err := d.readWord(t.Context(), nil, wordtest.File(t, wordtest.Paragraph(style, "Risks"))); err != nil {
			t.Fatal(err)
		}
		return d.Hash
	})
	if hashes[0] == hashes[1] || hashes[0] != hashes[2] {
		t.Errorf("got %q", hashes)
	}
}

func TestAWordDocumentJoinsToPlainText(t *testing.T) {
	const marks = "# 2 *stars* and [[brackets]]"
	body := wordtest.Paragraph("Heading2", "Signs") + strings.Repeat(wordtest.Paragraph("", marks), 100)
	d, err := ParseFile(t.Context(), nil, "Signs.DOCX", wordtest.File(t, body), "")
	if err != nil {
		t.Fatal(err)
	}
	d.ID = "doc"
	m := memorytest.Open(t)
	err = m.Update(t.Context(), caller.Caller{}, "test", func(c *memory.Change) error { return d.Save(c, `{"file":"Signs.DOCX"}`, 0) })
	if err != nil {
		t.Fatal(err)
	}
	err = m.Read(func(s *memory.State) error {
		whole := Join(s.Graph.Node("doc"), PassagesIn(s.Graph, "doc"))
		if whole.Text != "Signs"+strings.Repeat("\n\n"+marks, 100) || !whole.Plain || len(whole.Spans) != 2 || len(d.Links) != 0 {
			t.Errorf("got %+v", whole)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
