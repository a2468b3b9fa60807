package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

func TestLinksAreFoundAmongEndlessMarkup(t *testing.T) {
	for _, unit := range []string{"[a](", "[", "]", "[a]\n", "![", "[ (](", "[a](<b", `[a](b "`, "*a_ b\n", "- ", "> ", "1. ", "<a ", "a<!--", "a<?", "\\``", "&#", "|"} {
		d := parse(t, "a.md", "[[a]]\n\n"+strings.Repeat(unit, 50_000)+"x [[b]] #c")
		if want := []Link{{Target: "a"}, {Target: "b"}}; !slices.Equal(d.Links, want) || !slices.Equal(d.Labels, []string{"c"}) || d.Problems != nil {
			t.Errorf("%q: links %.100v, tags %.100v, problems %q", unit, d.Links, d.Labels, d.Problems)
		}
	}
}

func TestInlineMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"``a ` [[no]]`` ` [[yes]]":                           "yes",
		"a `code\n[[no]]` [[yes]]":                           "yes",
		`a <b title="[[no]]"> <https://a.b/[[no]]> <[[yes]]`: "yes",
		`[a](yes "[[no]]") [b](no "open`:                     "yes",
		"[a](yes(1)) [b](no no)":                             "yes(1)",
		"[a [b](yes) c](no)":                                 "yes",
		"[![badge](image)](yes)":                             "image yes",
		"[A b] [c][] [d][none]\n\n[a  B]: 1\n[c]:\n2\n'[[no]]'\n[c]: no\n[[3]]": "1 2 3",
		"text\n[a]: no\n\n[a]": "",
	} {
		var targets []string
		for _, link := range parse(t, "a.md", text).Links {
			targets = append(targets, link.Target)
		}
		if got := strings.Join(targets, " "); got != want {
			t.Errorf("%q links to %q, want %q", text, got, want)
		}
	}
}

func TestLabelOfALinkedImage(t *testing.T) {
	d := parse(t, "a.md", "[![the *badge*][b]](LICENSE)\n\n[b]: https://example.com/b.svg")
	if want := []Link{{Target: "LICENSE", Label: "the badge", Relative: true}}; !slices.Equal(d.Links, want) {
		t.Errorf("links %+v, want %+v", d.Links, want)
	}
}

func TestDocumentsPastALimitAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"1000000 lines":     strings.Repeat("\n", maxLines+1),
		"500000 paragraphs": strings.Repeat("- a\n", maxBlocks/2),
		"100000 links":      strings.Repeat("[[a]] #b ", maxLinks/2+1),
		"16 MiB in all":     strings.Repeat("[a] ", 5000) + "\n\n[a]: " + strings.Repeat("b", 4000),
	} {
		if _, err := Parse(t.Context(), "a.md", text); !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("want a refusal with %q, got %v", want, err)
		}
	}
}

func TestShortSectionsSharePassagesWhenThereAreMany(t *testing.T) {
	if d := parse(t, "a.md", strings.Repeat("## h\n", maxSections)); len(d.Passages) != maxSections {
		t.Errorf("%d headings gave %d passages", maxSections, len(d.Passages))
	}
	for name, unit := range map[string]string{"a.md": "## h\n", "a.html": "<h2>h</h2>"} {
		d := parse(t, name, strings.Repeat(unit, 100_000))
		kept := 0
		for _, p := range d.Passages {
			kept += strings.Count(p.Text, "h")
		}
		if len(d.Passages) > 400 || kept != 100_000 {
			t.Errorf("%s: %d passages hold %d headings", name, len(d.Passages), kept)
		}
	}
}

func TestFrontMatterStaysSmall(t *testing.T) {
	bomb := "[&a [x,x,x,x,x,x,x], &b [*a,*a,*a,*a,*a,*a,*a], &c [*b,*b,*b,*b,*b,*b,*b], &d [*c,*c,*c,*c,*c,*c,*c], [*d,*d,*d,*d,*d,*d,*d]]"
	for value, keys := range map[string]int{bomb: 500, "1": 5000} {
		var block strings.Builder
		for i := range keys {
			fmt.Fprintf(&block, "k%d: %s\n", i, value)
		}
		d := parse(t, "a.md", "---\n"+block.String()+"---\n")
		size := 2 * len(d.Properties) // RecordKey repeats the names
		for _, p := range d.Passages {
			size += len(p.Text)
		}
		if size > 3*block.Len() || len(d.Problems) != 1 {
			t.Errorf("%d bytes became %d, with the problems %q", block.Len(), size, d.Problems)
		}
	}
}

// cancelledLater is cancelled once it has been asked often enough.
type cancelledLater struct {
	context.Context
	asks int
}

func (c *cancelledLater) Err() error {
	c.asks--
	if c.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestReadingHeedsACancel(t *testing.T) {
	for _, unit := range []string{"- line\n", "[a](", "<p>a</p>"} {
		ctx := &cancelledLater{t.Context(), 100}
		if _, err := Parse(ctx, "", strings.Repeat(unit, 10_000)); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: %v", unit, err)
		}
	}
}
