package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
)

// rejoined stores a text under a file's name, and puts it together again.
func rejoined(t *testing.T, m *memory.Memory, file, text string) (whole Whole) {
	t.Helper()
	d, err := Parse(t.Context(), file, text)
	if err != nil {
		t.Fatal(err)
	}
	d.ID = "doc"
	err = m.Update(t.Context(), caller.Caller{}, "test", func(c *memory.Change) error { return d.Save(c, "{}", 0) })
	if err != nil {
		t.Fatal(err)
	}
	err = m.Read(func(s *memory.State) error {
		whole = Join(s.Graph.Node("doc"), PassagesIn(s.Graph, "doc"))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

// Each text replaces the one before, so the passages are of mixed ages.
func TestPassagesJoinToTheTextThatWasCut(t *testing.T) {
	m := memorytest.Open(t)
	random := rand.New(rand.NewPCG(3, 4))
	blocks := []string{
		"## Part\n\nShort.", "Underlined\n---\nShort.",
		"- outer" + strings.Repeat("\n    - an inner item", 200),
		"```py\ndef f():" + strings.Repeat("\n\tif x:\n\t\treturn 1\n", 150) + "```",
		strings.Repeat("A sentence on one long line. ", 150) + "End.",
		strings.Repeat("長い文です。", 300), strings.Repeat("é0123456789", 400),
	}
	for range 10 {
		text := "Start."
		for i := range 8 {
			text += fmt.Sprintf("\n\n%s\n\nGap %d.", blocks[random.IntN(len(blocks))], i)
		}
		if whole := rejoined(t, m, "", text); whole.Text != text || whole.Plain {
			t.Fatalf("got %q\nwant %q", whole.Text, text)
		}
	}
}

func TestHTMLOnOneLineKeepsItsOrderWhenASectionIsAdded(t *testing.T) {
	m := memorytest.Open(t)
	rejoined(t, m, "", "<h2>One</h2><p>a</p><h2>Three</h2><p>c</p>")
	whole := rejoined(t, m, "", "<h2>One</h2><p>a</p><h2>Two</h2><p>*b*</p><h2>Three</h2><p>c</p>")
	if want := "One\n\na\n\nTwo\n\n*b*\n\nThree\n\nc"; whole.Text != want || !whole.Plain {
		t.Errorf("got %+v, want the plain text %q", whole, want)
	}
}
