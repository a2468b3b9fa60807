package document

import (
	"fmt"
	"strings"
	"testing"
)

const basicMemoryHead = "---\ntitle: Tea\ntype: note\npermalink: drinks/tea\n---\n"

func drawnOf(t *testing.T, text string) string {
	t.Helper()
	d, err := Parse(t.Context(), "a.md", text)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, o := range d.Observations {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%d %s|%s|%s %s %s", o.First, o.Category, o.Text, strings.Join(o.Tags, ","), o.From, o.Until)))
	}
	for _, r := range d.Relations {
		all = append(all, fmt.Sprintf("%d %s>%s|%s", r.First, r.Type, r.Target, r.Context))
	}
	return strings.Join(all, "\n")
}

func TestItemsOfBasicMemory(t *testing.T) {
	for item, want := range map[string]string{
		"- [method] Steep it for three minutes #green #time (says Ana)": "6 method|Steep it for three minutes (says Ana)|green,time",
		"* [method] Steep it for three minutes (or so) #a#b":            "6 method|Steep it for three minutes (or so)|a,b",
		"1. [root-cause] The water was\n   far too hot":                 "6 root-cause|The water was far too hot|",
		"- a\n  - [next step] Buy a new pot today":                      "7 next step|Buy a new pot today|",
		"- [age] two\n-\u00a0[size]\u00a0big":                           "6 age|age: two|\n7 size|size: big|",
		"- [status] active":                                             "6 status|status: active|",
		"- [茶] 綠茶":                                                      "6 茶|茶: 綠茶|",
		"- [tip] Ask for more in #kitchen":                              "6 tip|Ask for more in #kitchen|kitchen",
		"- [bug] Issue #12 is in `a #b` and pour()":                     "6 bug|Issue #12 is in `a #b` and pour()|",
		"- [source] See [the shop](https://x.test) for [[Prices]]":      "6 source|See [the shop](https://x.test) for [[Prices]]|",
		"- Green tea keeps a year #storage":                             "6 |Green tea keeps a year|storage",
		"- [price] @2025-01-02 A tin costs ten euros":                   "6 price|A tin costs ten euros| 2025-01-02",
		"- [price] @valid[2025-01-02,2025-03-04) A tin costs ten euros": "6 price|A tin costs ten euros| 2025-01-02 2025-03-04",
		"- [who] @ana buys the tea":                                     "6 who|@ana buys the tea|",

		"- part_of [[Drinks]]":                    "6 part_of>Drinks|",
		"- part\\_of [[Drinks#Hot|all]] (a (b))":  "6 part_of>Drinks|a (b)",
		`- "goes well with" [[Cake (plain)]]`:     "6 goes well with>Cake (plain)|",
		"- 'made in' [[China]]":                   "6 made in>China|",
		"- **needs**: [[Water]]":                  "6 needs>Water|",
		"## Relations\n- relates to [[Cake]]":     "7 relates to>Cake|",
		"- talked to [[Ana]]":                     "",
		"- likes [[Ana]] a lot":                   "",
		"- likes [[Ana]] (a) and [[Bo]] (b)":      "",
		"- see [[Ana]] #bm:links_to":              "",
		"- links_to [[Ana]]":                      "",
		"- [[Ana]] came by":                       "",
		"- ![[Ana]]":                              "",
		"- [ ] Buy tea #shop\n- [x] a\n- [/] b":   "",
		"- [shop](https://x.test) is good":        "",
		"- [shop][1] is good":                     "",
		"- [10:30] Tea break\n- [2025-01-02] Tea": "",
		"- [!note] Hot\n- [^1] A note":            "",
		"- [12] Lu Yu\n- [Lu 1998] a\n- [@lu] b":  "",
		"- [due:: today] Tea":                     "",
		"- Issue #12 is open\n- #tea":             "",
		"> - [quote] Somebody said this":          "",
		"```\n- [code] Only an example\n```":      "",
	} {
		if got := drawnOf(t, basicMemoryHead+item+"\n"); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", item, got, want)
		}
	}
}

func TestWhatMarksANoteOfBasicMemory(t *testing.T) {
	const observation, relation = "- [idea] Grow some mint\n", "- met [[Ana]]\n"
	for text, want := range map[string]bool{
		basicMemoryHead + relation:                                                true,
		"---\npermalink: tea\n---\n" + observation:                                true,
		"---\npermalink: tea\n---\n## Relations\n" + relation:                     true,
		"## Observations\n" + observation:                                         true,
		observation + relation + "- Drank tea #diary\n":                           false,
		"---\npermalink: tea\n---\n" + relation:                                   false,
		"---\ntype: person\n---\n## Relations\n" + relation:                       false,
		"## Observations\n- It rained #weather\n" + relation:                      false,
		"---\npermalink: /news/\ntype: page\n---\n" + observation:                 false,
		"---\npermalink: a\ntype: b\nbm_parse_semantics: false\n---\n" + relation: false,
	} {
		if got := drawnOf(t, text); (got != "") != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
