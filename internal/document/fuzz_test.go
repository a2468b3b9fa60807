package document

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
)

// fuzz checks what holds in every format, then calls more.
func fuzz(f *testing.F, name string, more func(t *testing.T, text string, d *Document), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := textfile.LineEnds.Replace(strings.ToValidUTF8(string(data), "?"))
		d, err := Parse(t.Context(), name, text)
		if err != nil {
			return
		}
		line := 1
		for _, p := range d.Passages {
			if p.Text == "" || len(p.Text) > longestPassage || !utf8.ValidString(p.Text) || p.Line < line || p.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("bad passage %+v after line %d", p, line)
			}
			line = p.Line
			for _, word := range wordsOf(p.Text) {
				if word == "" || strings.Contains(word, " ") {
					t.Fatalf("bad word %q", word)
				}
			}
		}
		more(t, text, d)
	})
}

func FuzzMarkdown(f *testing.F) {
	fuzz(f, "a.md", func(t *testing.T, text string, d *Document) {
		lines, kept := strings.Split(text, "\n"), ""
		for _, p := range d.Passages {
			if first, _, _ := strings.Cut(p.Text, "\n"); !strings.Contains(lines[p.Line-1], first) {
				t.Fatalf("line %d does not hold %q", p.Line, first)
			}
			kept += p.Text
		}
		// Only front matter and the title's heading may be missing.
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if d.Title == "" && !opening.MatchString(text) && squeeze(kept) != squeeze(text) {
			t.Fatalf("the passages hold %q", kept)
		}
	}, "intro\n## A\n[[b#c|d]] ![e](f%20g.md) #h %% i %%\n\nJ\n---\n[^1]: k", "---\na: b\n---\n# T\nx",
		strings.Repeat("A sentence. ", 400), strings.Repeat("会", 2000), strings.Repeat("a line\nand one\n\n", 300))
}

func FuzzFrontMatter(f *testing.F) {
	fuzz(f, "a.md", func(t *testing.T, _ string, d *Document) {
		if p := d.Properties; p != "" && (!json.Valid([]byte(p)) || !utf8.ValidString(string(p)) || rawjson.Depth(p) > memory.MaxNesting) {
			t.Fatalf("properties that can't be stored: %s", p)
		}
	}, "---\na: &x [1, -2.5e3, {b: ~}]\nc: *x\ntags: a, b\n---\n", "---\nd: {{date}}\nup: [[A]]\n? [k]\n: !!binary aGk=\n---\n",
		"---\nalias: \"\\ud800\"\nmetadata: {type: !!bool x}\n---\n", "---\na: "+strings.Repeat("[", 40)+strings.Repeat("]", 40)+"\n---\n")
}

func FuzzHTML(f *testing.F) {
	fuzz(f, "a.html", func(t *testing.T, _ string, d *Document) {
		if len(d.Title) > longestHeading || !utf8.ValidString(d.Title) || strings.Contains(d.Title, "\n") {
			t.Fatalf("bad title %q", d.Title)
		}
	}, "<title>t</title><h1>a<h2>b</h1>\n<pre>&#10;&#10;c</pre><td>d<br/><svg><style>e", "<td>0", "</pre></svg></h3>x<plaintext>\n<p>")
}
