package document

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/lists"
)

// cited lists the passages as "line:text", with " | " between them.
func cited(d *Document) string {
	return strings.Join(lists.Map(d.Passages, func(p Passage) string { return fmt.Sprintf("%d:%s", p.Line, p.Text) }), " | ")
}

func targets(d *Document) string {
	return strings.Join(slices.Compact(lists.Map(d.Links, func(l Link) string { return l.Target })), ";")
}

// picture returns about 60 KB of base64, with a gap after each width characters.
func picture(width int, gap string) string {
	data := make([]byte, 45_001)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(data)
	lines := slices.Collect(slices.Chunk([]byte(base64.StdEncoding.EncodeToString(data)), width))
	return strings.Join(lists.Map(lines, func(line []byte) string { return string(line) }), gap)
}

func TestEncodedDataIsNoPassage(t *testing.T) {
	whole := picture(100_000, "")
	for _, c := range [][2]string{
		{"A map ![pier](data:image/png;base64," + whole + ") of the pier.", "A map ![pier](data:image/png,…) of the pier."},
		{"![][image1]\n\n[image1]: <data:image/png;base64," + whole + ">", "![][image1]\n\n[image1]: <data:image/png,…>"},
		{`<img src="data:image/jpeg;charset=utf-8;base64,` + picture(76, "\n") + `" alt="pier">`, `<img src="data:image/jpeg;charset=utf-8,…" alt="pier">`},
		{"<img src=data:image/gif;base64," + whole[:80] + ">", "<img src=data:image/gif,…>"},
		{"![](data:image/png;base64," + strings.Repeat("A", 60_000) + ")", "![](data:image/png,…)"},
		{"![](data:image/svg+xml," + strings.Repeat("%3Cg%2F%3E", 500) + ")", "![](data:image/svg+xml,…)"},
		{"```\n" + picture(64, "\n") + "\n```", "```\n…\n```"},
		{picture(256, "\n\n") + "\n\nThanks", "…\n\nThanks"},
		{whole[:60_000] + "\nThanks", "…\nThanks"},
		{`{"photo": "` + whole + `"}`, `{"photo": "…"}`},
	} {
		text := "Intro\n\n" + c[0] + "\n\n## After\nLast."
		want := fmt.Sprintf("1:Intro\n\n%s | %d:## After\nLast.", c[1], strings.Count(text, "\n"))
		if got := cited(parse(t, "a.md", text)); got != want {
			t.Errorf("got %.300q, want %q", got, want)
		}
	}
	d := parse(t, "a.md", "---\nbanner: data:image/png;base64,"+strings.Repeat(whole[:60_000], 3)+"\ntitle: Pier\n---\nText")
	if d.Title != "Pier" || d.Properties != `{"banner":"data:image/png,…"}` || cited(d) != "5:Text" {
		t.Errorf("a picture in front matter gave %.300v", d)
	}
	if got := cited(parse(t, "a.txt", "See\n"+whole)); got != "1:See\n…" {
		t.Errorf("plain text gave %.300q", got)
	}
}

func TestLongWordsThatAreNoDataStay(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("GATTACA", 200),
		strings.Repeat(strings.Repeat("9f3a", 16)+"\n", 20) + "End",
		strings.Repeat(strings.Repeat("5Kd9xQ", 14)+"\n", 15) + "End",
		"ssh-rsa " + picture(716, " ")[:716],
		"Write `data:image/png;base64,AAAA` there.",
	} {
		if got := cited(parse(t, "a.md", text)); got != "1:"+text {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestPluginsOfObsidian(t *testing.T) {
	const front = "---\n\nexcalidraw-plugin: parsed\n\n---\n==⚠  Open this as a drawing. ⚠==\n\n"
	for _, drawing := range []string{
		"# Excalidraw Data\n## Text Elements\nGate to [[Pier]] ^aB3dE5gH\n\n%%\n## Drawing\n```compressed-json\n" + picture(256, "\n\n") + "\n```\n%%",
		"%%\n# Text Elements\nGate to [[Pier]] ^aB3dE5gH\n\n# Drawing\n```json\n{\"elements\": []}\n```\n%%\n",
	} {
		if d := parse(t, "a.md", front+drawing); cited(d) != "10:Gate to [[Pier]]" || d.Title != "" || targets(d) != "Pier" {
			t.Errorf("the drawing gave %.300v", d)
		}
	}
	board := "---\nkanban-plugin: board\n---\n## Next\n- [ ] Paint\n\n%% kanban:settings\n```\n{}\n```\n%%"
	if got := cited(parse(t, "a.md", board)); got != "4:## Next\n- [ ] Paint" {
		t.Errorf("the board gave %q", got)
	}
}

func TestTwoBlocksOfFrontMatter(t *testing.T) {
	for _, gap := range []string{"", "\n", "\n\u200b"} {
		d := parse(t, "a.md", "---\npermalink: p\ntags: a b\nkind: x\n---\n"+gap+"---\ntitle: Ferry\ntags:\n- c\nkind: y\n---\nText")
		want := fmt.Sprint(12+strings.Count(gap, "\n"), ":Text")
		if d.Title != "Ferry" || d.Properties != `{"permalink":"p","kind":"y","kind (earlier)":"x"}` || strings.Join(d.Labels, " ") != "a b c" || cited(d) != want {
			t.Errorf("with the gap %q: %+v", gap, d)
		}
	}
	for _, text := range []string{"---\nText", "---\n\nSome words.\n\n---\nMore", "---\nNote: call Ana\n---\nMore", "---\n---\nMore",
		"---\nwhen: May\n\nWe met at the pier.\n\n---", "---\n- one\n- two\n---", "---\nwhen: May"} {
		d := parse(t, "a.md", "---\ntitle: Ferry\n---\n"+text)
		kept := strings.Join(lists.Map(d.Passages, func(p Passage) string { return p.Text }), "")
		if d.Title != "Ferry" || !d.Properties.IsEmpty() || len(d.Problems) > 0 || strings.ReplaceAll(kept, "\n", "") != strings.ReplaceAll(text, "\n", "") {
			t.Errorf("%q gave %+v", text, d)
		}
	}
}

func TestPagesOfLogseq(t *testing.T) {
	const id = "id:: 650a1b2c-0000-4000-8000-00000000abcd"
	for _, c := range []struct{ text, title, properties, labels, links, passages string }{
		{"title:: Ana Ruiz\nAlias:: Ana, [[Ruiz, Ana]]\ntags:: team lead, [[sea]], #boats #[[two words]]\n" + id + "\nage:: 41\nzip:: 01067\nboss:: [[Bo]] #busy\nempty::\n\n- Sails",
			"Ana Ruiz", `{"age":41,"zip":"01067","boss":"[[Bo]] #busy","aliases":["Ana","Ruiz, Ana"]}`, "team lead;sea;boats;two words;busy", "sea;two words;Bo", "10:- Sails"},
		{"- alias:: Al\n  rank:: 2\n- kind:: text", "", `{"rank":2,"aliases":["Al"]}`, "", "", "3:- kind:: text"},
		{"---\ntags: a\n---\ntags:: b\nsee:: 1\nsee:: 2", "", `{"see":1}`, "a;b", "", "6:see:: 2"},
		{"- author:: Bo\n- Text", "", "", "", "", "1:- author:: Bo\n- Text"},
		{"std::vector is a list", "", "", "", "", "1:std::vector is a list"},
		{"- DOING Paint\n  " + id + "\n  collapsed:: true\n  colour:: red\n  :LOGBOOK:\n  CLOCK: [2024-03-01 Fri 09:00:00]\n  :END:\n\t- " + id + "\n\t\t- id:: 7\n- ## Later\n\t- Dry",
			"", "", "", "", "1:- DOING Paint\n  colour:: red\n\t-\n\t\t- id:: 7 | 10:- ## Later\n\t- Dry"},
		{"- ```\n  collapsed:: true\n  ```\n  collapsed:: true", "", "", "", "", "1:- ```\n  collapsed:: true\n  ```"},
		{"## Plan\n\t- [[A]] #[[b c]]\n\t-\n\t\t- [d]([[D e]]) [f](((650a))) [[C#]] [#A]", "", "", "b c", "A;b c;D e;C#", "1:## Plan\n\t- [[A]] #[[b c]]\n\t-\n\t\t- [d]([[D e]]) [f](((650a))) [[C#]] [#A]"},
		{"Text\nheading:: 2\n~~~\ncollapsed:: true\n~~~", "", "", "", "", "1:Text\nheading:: 2\n~~~\ncollapsed:: true\n~~~"},
		{"-\n", "", "", "", "", ""},
	} {
		d := parse(t, "a.md", c.text)
		got := []string{d.Title, string(d.Properties), strings.Join(lists.Unique(d.Labels), ";"), targets(d), cited(d)}
		if want := []string{c.title, c.properties, c.labels, c.links, c.passages}; !slices.Equal(got, want) {
			t.Errorf("%q\ngot  %q\nwant %q", c.text, got, want)
		}
	}
}

func TestWhatIsLeftOutMovesNoLine(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	parts := []string{"  collapsed:: true\n", "  :LOGBOOK:\n  :END:\n", "- heading:: 2\n", "\n", "- Some words\n", "![](data:image/png;base64," + picture(76, "\n")[:769] + ")\n"}
	for range 50 {
		text := "alias:: A\n"
		for i := range 30 {
			text += parts[random.IntN(len(parts))] + strings.Repeat(fmt.Sprintf("## Part %d\n", i), random.IntN(2))
		}
		lines := strings.Split(text, "\n")
		for _, p := range parse(t, "a.md", text).Passages {
			if strings.HasPrefix(p.Heading, "Part") && lines[p.Line-1] != "## "+p.Heading {
				t.Fatalf("%q is cited as line %d of %q", p.Heading, p.Line, text)
			}
		}
	}
}
