package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"

	"golang.org/x/text/encoding/japanese"
)

func parse(t testing.TB, name, text string) *Document {
	t.Helper()
	d, err := Parse(t.Context(), name, text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestFrontMatter(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'm'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c,", c-1), 9))
	}
	for _, c := range []struct {
		yaml, properties, labels string
		broken                   bool
	}{
		{"n: 9007199254740993\nhuge: 123456789012345678901234567890\nv: 1.10", `{"n":9007199254740993,"huge":123456789012345678901234567890,"v":1.10}`, "", false},
		{"day: 2025-03-01\nat: 2025-03-01T09:00:00+09:00\nzip: 01234\nq: \"5\"", `{"day":"2025-03-01","at":"2025-03-01T09:00:00+09:00","zip":"01234","q":"5"}`, "", false},
		{"done: True\ncountry: no\nempty:\na: 1\na: 2", `{"done":true,"country":"no","empty":null,"a":2}`, "", false},
		{"tags:\u00a0a\nn: 1", `{"n":1}`, "a", false},
		{"tags: a, b", `{}`, "a b", false},
		{"Tags: [a, \"#b/c\"]", `{}`, "a b/c", false},
		{"tags: #a #b", `{}`, "a b", false},
		{"tag:\n- a\n-\n- 2025", `{}`, "a 2025", false},
		{"alias: Al, Ally B", `{"aliases":["Al","Ally B"]}`, "", false},
		{"aliases: [\"Ruiz, Ana\"]", `{"aliases":["Ruiz, Ana"]}`, "", false},
		{"aliases: [[Home]]", `{"aliases":["Home"]}`, "", false},
		{"up: [[Home]]\ngrid: [[1, 2]]", `{"up":"[[Home]]","grid":[[1,2]]}`, "", false},
		{"folder: mine\nstatus: Archived", `{"note_folder":"mine","status":"Archived"}`, "archived", false},
		{"archived: false", `{"archived":false}`, "", false},
		{"metadata:\n  type: feedback\n  originSessionId: s1", `{"metadata":{"type":"feedback","originSessionId":"s1"},"type":"feedback","session":"s1"}`, "feedback", false},
		{"created: {{date}}\ntags: a, b", `{"created":"{{date}}"}`, "a b", true},
		{"about: rule: never push\nn: 2\ntags: [a, b", `{"about":"rule: never push","n":2}`, "a b", true},
		{"tags:\n\t- a\n\t- b", `{}`, "a b", true},
		{"<% script %>\nn: 1", `{"front_matter":"<% script %>","n":1}`, "", true},
		{"a: &a [*a]", `{"a":"&a [*a]"}`, "", true},
		{bomb, "", "", true},
	} {
		d := parse(t, "a.md", "---\n"+c.yaml+"\n---\nBody")
		if c.properties != "" && string(d.Properties) != c.properties || strings.Join(d.Labels, " ") != c.labels || (len(d.Problems) > 0) != c.broken {
			t.Errorf("%q gave %s, labels %q, problems %q", c.yaml, d.Properties, d.Labels, d.Problems)
		}
		if want := []Passage{{Text: "Body", Line: strings.Count(c.yaml, "\n") + 4}}; !slices.Equal(d.Passages, want) {
			t.Errorf("%q: passages %v, want %v", c.yaml, d.Passages, want)
		}
	}
}

func TestWhatIsNotFrontMatterStaysText(t *testing.T) {
	for _, text := range []string{"---\n\nJust a rule above\n\n---\nmore", "---\ntags: a\nnever closed"} {
		if d := parse(t, "a.md", text); len(d.Passages) != 1 || d.Passages[0].Text != text {
			t.Errorf("%q gave %v", text, d.Passages)
		}
	}
}

func TestLinks(t *testing.T) {
	for text, want := range map[string][]Link{
		"[[Note#Part|shown]]":                      {{Target: "Note", Heading: "Part", Label: "shown"}},
		"| [[Note#Part\\|shown]] |":                {{Target: "Note", Heading: "Part", Label: "shown"}},
		"![[pic.png]] [[a_b_ [1] c]]":              {{Target: "pic.png", Embed: true}, {Target: "a_b_ [1] c"}},
		"[the *plan*](../My%20Plan.md#Next%20up)":  {{Target: "../My Plan.md", Heading: "Next up", Label: "the plan", Relative: true}},
		"[a][r]\n\n[r]: <100% b.md>":               {{Target: "100% b.md", Label: "a", Relative: true}},
		"x[^1]\n\n[^1]: [[Source]]":                {{Target: "Source"}},
		"- a\n\t- [[Nested]]\n\n> [!tip] [[Tip]]":  {{Target: "Nested"}, {Target: "Tip"}},
		"---\nup: \"[[Home|start]]\"\n---\n":       {{Target: "Home", Label: "start"}},
		"%% [[a]] %% [[b]] is 100%% [[c]]":         {{Target: "b"}, {Target: "c"}},
		"%%\n\n[[a]]\n\n%%\n<!-- [[b]] -->":        nil,
		"`[[a]]`\n```\n[[b]]\n```\n\n    [c](c)":   nil,
		"\\[[a]] [[#Part]] [[]] x <!-- [[b]] -->":  nil,
		"[w](https://example.com/a.md) [m](#part)": nil,
	} {
		if got := parse(t, "a.md", text).Links; !slices.Equal(got, want) {
			t.Errorf("%q: links %+v, want %+v", text, got, want)
		}
	}
}

func TestInlineTags(t *testing.T) {
	d := parse(t, "a.md", "#first and #año/2025, not #12, C# or a#b\n# Heading #third\n`x #code` %% #hidden %% https://example.com/#part")
	if want := []string{"first", "año/2025", "third"}; !slices.Equal(d.Labels, want) {
		t.Errorf("tags %q, want %q", d.Labels, want)
	}
}

func TestSections(t *testing.T) {
	d := parse(t, "a.md", "# Plan\n\n## Why ##\nBecause.\n```\n# not a heading\n```\n\nHow\n---\nSo.\n")
	want := []Passage{{Text: "## Why ##\nBecause.\n```\n# not a heading\n```", Heading: "Why", Line: 3}, {Text: "How\n---\nSo.", Heading: "How", Line: 9}}
	if d.Title != "Plan" || !slices.Equal(d.Passages, want) {
		t.Errorf("title %q, passages %+v", d.Title, d.Passages)
	}
	if d := parse(t, "a.txt", "# not a heading\n#plain [[text]]"); d.Title != "" || d.Labels != nil || d.Links != nil || len(d.Passages) != 1 {
		t.Errorf("plain text was read as Markdown: %+v", d)
	}
}

func TestHTML(t *testing.T) {
	d := parse(t, "", `<!DOCTYPE html><html><head><title>Tea &amp; cake</title>
<style>p { color: red }</style><script>if (a < b) { say("<p>hidden</p>") }</script><script src="a.js"/></head>
<body><svg><title>icon</title></svg><p>An <b>in</b>tro
   line.</p><template><p>later</p></template><!-- note -->
<h2>Prices <i>now</i></h2>
<table><tr><td>tea</td> <td>2</td></tr><tr><td>cake<td>3</table><pre>a
  b</pre>`)
	want := []Passage{{Text: "An intro line.", Line: 3}, {Text: "Prices now\n\ntea | 2\ncake | 3\n\na\n  b", Heading: "Prices now", Line: 5}}
	if d.Title != "Tea & cake" || !slices.Equal(d.Passages, want) {
		t.Errorf("title %q, passages %+v", d.Title, d.Passages)
	}
	page, _ := japanese.ShiftJIS.NewEncoder().String(`<meta charset="shift_jis"><p>東京で会議</p>`)
	d, err := ParseFile(t.Context(), nil, "a.html", []byte(page), "")
	if err != nil || d.Passages[0].Text != "東京で会議" {
		t.Errorf("a page in Shift JIS reads %+v, %v", d, err)
	}
}

func TestARepeatedKeyKeepsItsPlaceAndItsLastValue(t *testing.T) {
	d := parse(t, "a.md", "---\na: 1\nb: {x: 1, y: 2, x: 3}\na: 2\n---\n")
	if want := `{"a":2,"b":{"x":3,"y":2}}`; string(d.Properties) != want {
		t.Errorf("got %s, want %s", d.Properties, want)
	}
}

func TestValuesThatShouldBeObjectsMayBeAnything(t *testing.T) {
	for _, value := range []rawjson.Value{`"type"`, `["type","hash"]`, "7", "null"} {
		if d := parse(t, "a.md", "---\nmetadata: "+string(value)+"\n---\n"); d.Properties != rawjson.Empty.With("metadata", value) || len(d.Labels) > 0 {
			t.Errorf("metadata %s gave %s and %q", value, d.Properties, d.Labels)
		}
		n := &graph.Node{Type: graph.Document, Properties: rawjson.Empty.With(RecordKey, value)}
		if StoredHash(n) != "" || ReaderOf(n) != 1 {
			t.Errorf("the record %s gave the hash %q and the reader %d", value, StoredHash(n), ReaderOf(n))
		}
	}
}
