package word

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"loregraph/internal/document/word/wordtest"
	"loregraph/internal/lists"
)

var styled = wordtest.Paragraph

func tag(name string, content ...string) string {
	bare, _, _ := strings.Cut(name, " ")
	return "<w:" + name + ">" + strings.Join(content, "") + "</w:" + bare + ">"
}

func set(name, value string) string { return fmt.Sprintf(`<w:%s w:val="%s"/>`, name, value) }
func p(content ...string) string    { return tag("p", content...) }
func plain(text string) string      { return p(run(text)) }
func mark(kind string) string       { return tag("r", `<w:fldChar w:fldCharType="`+kind+`"/>`) }
func code(text string) string       { return mark("begin") + tag("r", tag("instrText", text)) }

func run(text string, format ...string) string {
	return tag("r", tag("rPr", format...), tag("t", text))
}

func row(cells ...string) string {
	return tag("tr", lists.Map(cells, func(cell string) string { return tag("tc", cell) })...)
}

func defineStyle(id, name string, content ...string) string {
	return tag(`style w:styleId="`+id+`"`, set("name", name), strings.Join(content, ""))
}

func read(t *testing.T, body string, others map[string]string) Text {
	t.Helper()
	text, err := Read(t.Context(), nil, wordtest.Zip(t, wordtest.Parts(body, others)))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestText(t *testing.T) {
	box := tag("txbxContent", plain("boxed"))
	others := map[string]string{
		"styles": defineStyle("Versteckt", "Aside", tag("rPr", tag("vanish"))) +
			defineStyle("Verzeichnis1", "toc 1") + defineStyle("Like", "Like", set("basedOn", "Verzeichnis1")),
		"footnotes":   tag(`footnote w:id="0"`, p(tag("r", tag("separator")))) + tag(`footnote w:id="7"`, plain(" Net."), plain("Audited.")),
		"endnotes":    tag(`endnote w:id="7"`, plain("See the ledger.")),
		"diagramData": `<pt><t><p><r><t>Plan</t></r></p></t></pt><pt><t><p><r><t>Build</t></r></p></t></pt>`,
	}
	for name, c := range map[string]struct{ body, want string }{
		"runs of one word": {p(run("Har"), run("bour", tag("b"))) + p() + plain("*a* &lt;b&gt;"), "Harbour\n\n*a* <b>"},
		"tabs and breaks": {
			p(tag("pPr", tag("tabs", set("tab", "left"))), tag("r", tag("t", "a"), tag("tab"), tag("t", "b"), tag("br"), tag("t", "c"), tag("noBreakHyphen"), tag("t", "d\u00ADe"))),
			"a\tb\nc-de",
		},
		"link":            {p(run("See "), tag(`hyperlink r:id="x"`, run("the plan"))), "See the plan"},
		"tracked changes": {p(run("Due in "), tag("del", tag("r", tag("delText", "May"), tag("tab"))), tag("ins", run("June"))), "Due in June"},
		"moved text":      {p(tag("moveFrom", run("b ")), run("a "), tag("moveTo", run("b"))), "a b"},
		"deleted end":     {p(tag("pPr", tag("rPr", tag("del"))), run("one ")) + plain("line"), "one line"},
		"large initial":   {p(tag("pPr", `<w:framePr w:dropCap="drop"/>`), run("O")) + plain("nce"), "Once"},
		"struck through":  {p(run("4", tag("strike")), run("0", tag("strike")), run(" 45", set("strike", "0"))) + p(run("no", tag("dstrike"))), "~~40~~ 45\n\n~~no~~"},
		"hidden": {
			p(run("a"), run("x", tag("vanish")), run("x", set("rStyle", "Versteckt")), run("b", set("rStyle", "Versteckt"), set("vanish", "false"))) + styled("Versteckt", "x"),
			"ab",
		},
		"content controls": {tag("sdt", tag("sdtContent", p(tag("sdt", tag("sdtContent", run("Oslo")))))), "Oslo"},
		"text box": {
			p(run("a"), tag("r", tag("AlternateContent", tag("Choice", tag("drawing", box)), tag("Fallback", tag("pict", box)))), run("b")),
			"ab\n\nboxed",
		},
		"emoji":   {p(tag("r", tag("AlternateContent", tag("Choice", tag("symEx")), tag("Fallback", tag("t", "🙂"))))), "🙂"},
		"diagram": {p(tag("r", tag("drawing", `<relIds r:dm="diagramData"/>`))), "Plan\n\nBuild"},
		"notes": {
			p(run("Profit"), tag("r", `<w:footnoteReference w:id="7"/>`), run(" rose"), tag("r", `<w:endnoteReference w:id="7"/>`)) + plain("Next"),
			"Profit[^1] rose[^i]\n\n[^1]: Net. / Audited.\n[^i]: See the ledger.\n\nNext",
		},
		"field": {p(code("IF "), code("REF x"), mark("separate"), run("1"), mark("end"), mark("separate"), run("Yes"), mark("end"), run("!")), "Yes!"},
		"table of contents": {
			styled("TOCHeading", "Contents") + p(code(" TO"), tag("r", tag("instrText", `C \o`)), mark("separate"), run("Scope")) +
				p(code("PAGEREF a"), mark("separate"), run("3"), mark("end")) + p(mark("end"), run("After")) +
				p(tag(`fldSimple w:instr="INDEX"`, run("Scope, 3"))) + styled("Verzeichnis1", "Scope 3") + styled("Like", "Kept"),
			"After\n\nKept",
		},
		"field with no end": {p(code("TOC"), mark("separate")) + plain("Kept"), "Kept"},
		"form": {
			p(tag("r", tag(`fldChar w:fldCharType="begin"`, tag("ffData", tag("checkBox", set("default", "0"), tag("checked"))))), mark("end"),
				tag("r", tag(`fldChar w:fldCharType="begin"`, tag("ffData", tag("ddList", set("result", "1"), set("listEntry", "S"), set("listEntry", "M"))))), mark("end")),
			"☒M",
		},
		"table": {
			tag("tbl", row(plain("Who"), plain("Role"), plain("Town")), row(p(), p()), row(plain("Ada"), p(), plain("Oslo")+plain("Bergen")),
				tag("tr", tag("trPr", tag("del")), tag("tc", plain("gone"))), tag("tr", tag("sdt", tag("sdtContent", tag("tc", plain("Bo")))), tag("tc", plain("cook")))),
			"Who | Role | Town\nAda |  | Oslo / Bergen\nBo | cook",
		},
		"table for layout": {
			tag("tbl", row(plain("a")+plain("b")), row(plain("c"), tag("tbl", row(plain("d"), plain("e")))), row(styled("Heading1", "f")+plain("g"), plain("h"))),
			"a\n\nb\n\nc\n\nd | e\n\nf\n\ng\n\nh",
		},
		"signs": {
			p(run("10"), run("-6", set("vertAlign", "superscript")), run(" 5"), tag("r", `<w:sym w:font="Symbol" w:char="F06D"/>`), run("g 1"), run("st", set("vertAlign", "superscript"))),
			"10⁻⁶ 5μg 1st",
		},
		"formula":       {p(tag("oMath", tag("f", tag("num", run("1")), tag("den", tag("sSup", tag("e", run("x")), tag("sup", run("2"))))))), "(1)/(x^(2))"},
		"pronunciation": {p(tag("r", tag("ruby", tag("rt", run("やま")), tag("rubyBase", run("山"))))), "山"},
	} {
		if got := read(t, c.body, others).Body; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestHeadings(t *testing.T) {
	outline := func(level string) string { return tag("pPr", set("outlineLvl", level)) }
	text := read(t, styled("Titel", "Report")+styled("Untertitel", "no")+styled("berschrift1", "Localised")+styled("Own", "Derived")+
		styled("Outlined", "By style")+p(outline("2"), run("By"), tag("r", tag("br")), run("hand"))+styled("Demoted", "no")+styled("Loop", "no")+
		styled("Heading2", "Undefined")+styled("Heading2", " ")+styled("Heading2", strings.Repeat("clause ", 40))+
		p(tag("r", tag("pict", styled("Heading1", "no"))))+tag("tbl", row(styled("Heading1", "no"), styled("Heading1", "no"))),
		map[string]string{"styles": defineStyle("Titel", "Title") + defineStyle("Untertitel", "Subtitle", set("basedOn", "Titel")) +
			defineStyle("berschrift1", "heading 1") + defineStyle("Own", "Own", set("basedOn", "berschrift1")) + defineStyle("Outlined", "Part", outline("0")) +
			defineStyle("Demoted", "Demoted", set("basedOn", "Own"), outline("9")) + defineStyle("Loop", "Loop", set("basedOn", "Loop"))})
	lines := strings.Split(text.Body, "\n")
	got := lists.Map(text.Sections, func(line int) string { return lines[line] })
	if want := []string{"Report", "Localised", "Derived", "By style", "By hand", "Undefined"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTitle(t *testing.T) {
	for body, want := range map[string]bool{
		plain("Acme") + styled("Title", "Budget") + styled("Heading1", "Costs"): true,
		plain("Acme") + styled("Title", "One") + styled("Title", "Two"):         false,
		styled("Heading1", "Introduction"):                                      false,
	} {
		if got := read(t, body, nil).HasTitle; got != want {
			t.Errorf("got %v, of %s", got, body)
		}
	}
}

func TestLists(t *testing.T) {
	level := func(depth, format, pattern string, more ...string) string {
		return tag(`lvl w:ilvl="`+depth+`"`, set("start", "1"), set("numFmt", format), set("lvlText", pattern), strings.Join(more, ""))
	}
	instance := func(id, definition string, more ...string) string {
		return tag(`num w:numId="`+id+`"`, set("abstractNumId", definition), strings.Join(more, ""))
	}
	in := func(list, depth string) string {
		return tag("pPr", tag("numPr", set("ilvl", depth), set("numId", list)))
	}
	item := func(list, depth string) string { return p(in(list, depth), run("x")) }
	got := read(t, styled("Heading1", "Scope")+item("1", "1")+item("1", "2")+item("1", "2")+item("1", "1")+item("1", "2")+
		item("2", "0")+item("0", "0")+styled("Heading1", "Terms")+item("1", "1")+item("3", "0")+item("3", "0")+item("4", "0"),
		map[string]string{
			"styles": defineStyle("Heading1", "heading 1", in("1", "0")),
			"numbering": tag(`abstractNum w:abstractNumId="0"`, level("0", "upperRoman", "%1."), level("1", "decimal", "%1.%2", tag("isLgl")), level("2", "lowerLetter", "(%3)")) +
				tag(`abstractNum w:abstractNumId="1"`, level("0", "bullet", "\uF0B7")) +
				instance("1", "0") + instance("2", "1") + instance("3", "0", tag(`lvlOverride w:ilvl="0"`, set("startOverride", "49"))) + instance("4", "0"),
		}).Body
	want := "I. Scope\n\n  1.1 x\n    (a) x\n    (b) x\n  1.2 x\n    (a) x\n- x\n\nx\n\nII. Terms\n\n  2.1 x\nXLIX. x\nL. x\nLI. x"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeadersAndFootersComeOnceAtTheEnd(t *testing.T) {
	section := tag("sectPr", `<w:headerReference w:type="default" r:id="header"/><w:headerReference w:type="first" r:id="unused"/><w:footerReference r:id="footer"/>`)
	text := read(t, p(tag("pPr", section), run("Dear Bo"))+section, map[string]string{
		"header": plain("Alm Ltd"), "unused": plain("Draft"),
		"footer": p(run("Page "), code("PAGE"), mark("separate"), run("1"), mark("end")) + plain("Tel. 555"),
	})
	if text.Body != "Dear Bo\n\nAlm Ltd\nTel. 555" || !slices.Equal(text.Sections, []int{1}) {
		t.Errorf("got %+v", text)
	}
}

func TestFormsOfTheArchive(t *testing.T) {
	main := `<document xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main"><body><p><r><t>Søk</t></r></p></body></document>`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + main)
	if err != nil {
		t.Fatal(err)
	}
	links := `<Relationships><Relationship Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="/text/main2.xml"/></Relationships>`
	for name, content := range map[string]string{"text/main2.xml": main, "Text/Main2.xml": "\uFEFF" + main, `text\main2.xml`: wide} {
		text, err := Read(t.Context(), nil, wordtest.Zip(t, map[string]string{"_rels/.rels": links, name: content}))
		if err != nil || text.Body != "Søk" {
			t.Errorf("%s: got %q, %v", name, text.Body, err)
		}
	}
}

// claiming returns an archive whose first part is longer or shorter than it says.
func claiming(t *testing.T, size uint64) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, err := archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", CompressedSize64: 7, UncompressedSize64: size})
	if err != nil {
		t.Fatal(err)
	}
	_, err = part.Write([]byte("<a></a>"))
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRefusals(t *testing.T) {
	whole := wordtest.File(t, plain("a"))
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"encrypted":       {[]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), "password"},
		"cut short":       {whole[:len(whole)/2], "damaged"},
		"another archive": {wordtest.Zip(t, map[string]string{"a.txt": "a"}), "not a Word document"},
		"broken XML":      {wordtest.File(t, "<w:p>"), "damaged"},
		"broken notes":    {wordtest.Zip(t, wordtest.Parts(plain("a"), map[string]string{"footnotes": "<"})), "damaged"},
		"too deep":        {wordtest.File(t, strings.Repeat("<a>", maxDepth)+strings.Repeat("</a>", maxDepth)), "damaged"},
		"too long":        {claiming(t, maxBytes+1), "64 MiB"},
		"false length":    {claiming(t, 3), "damaged"},
		"too many tags":   {wordtest.File(t, strings.Repeat("<", maxTags)), "tags"},
	} {
		if _, err := Read(t.Context(), nil, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, nil, whole); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

// BenchmarkRead reads about 500 pages.
func BenchmarkRead(b *testing.B) {
	paragraph := p(strings.Repeat(run("The harbour opens at six in the morning. ", set("lang", "en-GB"), set("sz", "22")), 8))
	file := wordtest.File(b, strings.Repeat(paragraph, 5000))
	for b.Loop() {
		if _, err := Read(b.Context(), nil, file); err != nil {
			b.Fatal(err)
		}
	}
}
