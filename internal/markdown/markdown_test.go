package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"loregraph/internal/document"
	"loregraph/internal/graph"
)

func follow(link document.Link) (*graph.Node, bool) {
	switch strings.TrimSuffix(link.Target, ".md") {
	case "":
		return &graph.Node{ID: "self"}, false
	case "Plan", "../My Plan":
		return &graph.Node{ID: `Plan "A".md`}, false
	}
	return nil, strings.HasSuffix(link.Target, ".png")
}

func open(t testing.TB, text string) *Note {
	t.Helper()
	note, err := Open(t.Context(), document.Whole{Text: text}, "Title", follow)
	if err != nil {
		t.Fatal(err)
	}
	return note
}

func TestNotesAreRendered(t *testing.T) {
	const plan = `<a data-item="Plan &#34;A&#34;.md" data-at=`
	const outside = `" target="_blank" rel="noopener noreferrer">`
	const long = "This line is about as long as an editor would let it be, and it"
	for text, want := range map[string]string{
		"# Title\n\nText":                   "<p>Text</p>",
		"Title\n===\nText":                  "<p>Text</p>",
		"# Other\n#### Deep\n## Less":       "<h2>Other</h2>\n<h3>Deep</h3>\n<h3>Less</h3>",
		"Who: Ana\nWhen: May":               "<p>Who: Ana<br>\nWhen: May</p>",
		long + "\ngoes on.":                 "<p>" + long + "<br>\ngoes on.</p>",
		"a<br/>b":                           "<p>a<br>b</p>",
		"==Mind **this**==, a==1 or b==2":   "<p><mark>Mind <strong>this</strong></mark>, a==1 or b==2</p>",
		"a == b === c == d":                 "<p>a == b === c == d</p>",
		"a %%b%%c `%%` is 5%%":              "<p>a c <code>%%</code> is 5%%</p>",
		"a\n\n%%\n# b\n\n- c\n%%\n\nd":      "<p>a</p>\n<p>d</p>",
		"x ^2\ny^2 ^a-1":                    "<p>x ^2<br>\ny^2 </p>",
		"5~10 to 20~30, ~~no~~":             "<p>5~10 to 20~30, <del>no</del></p>",
		"- [x] Done":                        "<ul>\n<li><input type=\"checkbox\" disabled checked aria-label=\"Done\">Done</li>\n</ul>",
		"a <b onclick=x>b</b>":              "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>",
		"<script>\nx()\n</script>":          "<p class=\"as-written\">&lt;script&gt;\nx()\n&lt;/script&gt;</p>",
		"[[Plan#Risks|the risks]]":          "<p>" + plan + `"Risks">the risks</a></p>`,
		"[[Plan#Risks]]":                    "<p>" + plan + `"Risks">Plan › Risks</a></p>`,
		"[it](../My%20Plan.md#a%20b)":       "<p>" + plan + `"a b">it</a></p>`,
		"[up](#top)":                        `<p><a data-item="self" data-at="top">up</a></p>`,
		"`[[Plan]]`":                        "<p><code>[[Plan]]</code></p>",
		"[[Gone]]":                          `<p><a class="nowhere" data-search="Gone" title="No note has this name. Search for “Gone”">Gone</a></p>`,
		"![[a.png|300]]":                    `<p><span class="elsewhere" title="a.png is a file that the memory does not hold">a.png</span></p>`,
		"[x](javascript:go())":              `<p><span class="elsewhere" title="javascript:go()">x</span></p>`,
		"![A cat](https://example.com/c)":   `<p><a href="https://example.com/c` + outside + `<span class="picture">Picture: A cat</span></a></p>`,
		"See https://example.com/?a=1&b=2.": `<p>See <a href="https://example.com/?a=1&amp;b=2` + outside + `https://example.com/?a=1&amp;b=2</a>.</p>`,
		"> [!WARNING] Hot":                  "<blockquote>\n<p><strong class=\"callout\">Warning</strong> Hot</p>\n</blockquote>",
		"[^a]: Nothing refers to this":      "<div class=\"footnote\"><span class=\"footnote-label\">a</span><div><p>Nothing refers to this</p>\n</div></div>",
		"```\n<i>\n```":                     "<pre class=\"code\" tabindex=\"0\"><code>&lt;i&gt;\n</code></pre>",
	} {
		if got := strings.TrimSpace(open(t, text).Render(0, Place{})); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestAMessageKeepsItsLinesAndItsBrackets(t *testing.T) {
	got := Message("# Plan\nThis line is about as long as an editor would let it be, and it\ngoes on to [[Plan]] and [main](cmd/main.go)")
	for _, want := range []string{"<h3>Plan</h3>", "and it<br>", "[[Plan]]", `<span class="elsewhere" title="cmd/main.go">main</span>`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestAPlaceIsFoundAndMarked(t *testing.T) {
	note := open(t, "# Title\n\n%% A comment moves no mark. %%\n\n## C\n\n### Notes\n\n## C++\n\nNotes\n---\n\n## Risks & [[Plan|costs]]\n\n- one\n- two[^1] ^b2\n\n[^1]: Why")
	for name, want := range map[string]string{
		"C++":           `<h2 class="marked">C++</h2>`,
		"notes":         `<h3 class="marked">Notes</h3>`,
		"notes-1":       `<h2 class="marked">Notes</h2>`,
		"C++#Notes":     `<h2 class="marked">Notes</h2>`,
		"risks--costs":  `<h2 class="marked">Risks`,
		"Risks & costs": `<h2 class="marked">Risks`,
		"^b2":           `<li class="marked">two<sup class="footnote-link"><a data-item="self" data-at="[^1]">1</a>`,
		"[^1]":          `<div class="footnote marked">`,
	} {
		place, found := note.Find(name)
		if got := note.Render(0, place); !found || !strings.Contains(got, want) || strings.Count(got, "marked") != 1 {
			t.Errorf("%q must mark only %s in\n%s", name, want, got)
		}
	}
	if _, found := note.Find("Budget"); found {
		t.Error("found a heading that is not there")
	}
	var outline []string
	for _, h := range note.Outline(10) {
		outline = append(outline, fmt.Sprint(h.Depth, " ", h.Text, " ", h.Name))
	}
	if want := []string{"0 C c", "1 Notes notes", "0 C++ c-1", "0 Notes notes-1", "0 Risks & costs risks-costs"}; !slices.Equal(outline, want) {
		t.Errorf("the outline is %q, want %q", outline, want)
	}
}

func TestPagesShowEveryLineOnceAndInItsForm(t *testing.T) {
	const each = 4000
	var text strings.Builder
	count := 0
	lines := func(format string) {
		for range each {
			fmt.Fprintf(&text, format, count)
			count++
		}
	}
	lines("A paragraph with [a link][far] and w%d.\n\n")
	text.WriteString("```sh\n")
	lines("# a comment that is no heading, w%d\n")
	text.WriteString("```\n\n| Name | Size |\n|---|---|\n")
	lines("| a row of the table | w%d |\n")
	text.WriteString("\n## End\n\n[far]: https://example.com/far\n")
	note := open(t, text.String())
	var all string
	for page := range note.Pages() {
		all += note.Render(page, Place{})
	}
	words := regexp.MustCompile(`w(\d+)`).FindAllStringSubmatch(all, -1)
	for i, word := range words {
		if word[1] != strconv.Itoa(i) {
			t.Fatalf("word %d is %s", i, word[0])
		}
	}
	links, rows, headings := strings.Count(all, "example.com/far"), strings.Count(all, "<td>a row"), strings.Count(all, "<h2")
	if note.Pages() < 8 || len(words) != count || links != each || rows != each || headings != 1 {
		t.Errorf("%d pages have %d words, %d links, %d rows and %d headings", note.Pages(), len(words), links, rows, headings)
	}
	if place, _ := note.Find("End"); !strings.Contains(note.Render(note.PageOf(place), place), `marked">End`) {
		t.Error("the last heading is not marked on its page")
	}
}

func TestACommentAcrossPagesHidesNoOtherText(t *testing.T) {
	note := open(t, "%%\n\n"+strings.Repeat("Aside.\n\n", longestPage/6)+"%%\n\nKept.\n\n%% More %%")
	if got := note.Render(note.Pages()-1, Place{}); note.Pages() < 2 || !strings.Contains(got, "Kept.") {
		t.Errorf("the last of %d pages lacks its text", note.Pages())
	}
}

// hardTexts would make goldmark slow or its HTML huge, were they not bounded.
var hardTexts = map[string]string{
	"open links": strings.Repeat("[a](", 1<<15),
	"emphasis":   strings.Repeat("*a **a ", 1<<14),
	"quotes":     strings.Repeat(">", 1<<17),
	"cells":      strings.Repeat("|a", 4000) + "\n" + strings.Repeat("|-", 4000) + "\n" + strings.Repeat("a\n", 10_000),
	"references": "[a]: https://example.com/" + strings.Repeat("x", 20_000) + "\n\n" + strings.Repeat("[a] ", 6000),
}

func TestHTMLIsNeverMuchLongerThanAPage(t *testing.T) {
	for _, name := range []string{"quotes", "cells", "references"} {
		if size := len(open(t, hardTexts[name]).Render(0, Place{})); size > 30*longestPage {
			t.Errorf("%s gives %d bytes", name, size)
		}
	}
}

func TestNoTextGivesHTMLThatRunsOrFetches(t *testing.T) {
	pieces := []string{
		"[", "]", "(", ")", "![", "[[", "]]", "](", "<", ">", `"`, "'", "`", "```", "\n", "\n\n", "# ", "- ", "> ", "|", "|-|\n", "\\", "&#106;", "*", " ", "\t",
		"[^1]", "[^1]: ", "[a]", "[a]: ", "#", "Plan", "javascript:x", "data:text/html,x", "//example.com", "https://example.com/", "<img src=x>", " onclick=x ", "===",
		"==", "%%", " ^a", "<br>",
	}
	tags := strings.Fields("a blockquote br code del div em h2 h3 h4 h5 h6 hr input li mark ol p pre span strong sup table tbody td th thead tr ul")
	attributes := strings.Fields("align aria-label checked class data-at data-item data-search disabled href rel start tabindex target title type")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text string
		for range random.IntN(25) {
			text += pieces[random.IntN(len(pieces))]
		}
		marked := Place{span{0, random.IntN(len(text) + 1)}}
		tokens := html.NewTokenizer(strings.NewReader(open(t, text).Render(0, marked) + Message(text)))
		for tokens.Next() != html.ErrorToken {
			token := tokens.Token()
			if token.Type != html.TextToken && !slices.Contains(tags, token.Data) {
				t.Fatalf("%q gives %s", text, token)
			}
			for _, a := range token.Attr {
				if !slices.Contains(attributes, a.Key) || a.Key == "href" && !webAddress.MatchString(a.Val) {
					t.Fatalf("%q gives %s", text, token)
				}
			}
		}
	}
}

func BenchmarkFirstPage(b *testing.B) {
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				open(b, text).Render(0, Place{})
			}
		})
	}
	section := "## A heading\n\n" + strings.Repeat("Some *words* and a [[Plan]]. ", 35) + "\n\n"
	run("16 MiB", strings.Repeat(section, document.MaxSize/len(section)))
	for name, text := range hardTexts {
		run(name, text)
	}
}
