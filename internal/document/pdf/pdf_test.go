package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"loregraph/internal/document/pdf/pdftest"
)

// For files as small as these, to interpret PDFium is quicker than to compile it.
var interpreted = &sandbox{newConfig: wazero.NewRuntimeConfigInterpreter, maxMemory: 64 << 20, stepTime: time.Hour, lock: make(chan struct{}, 1)}

func read(t *testing.T, f pdftest.File) *File {
	t.Helper()
	file, err := interpreted.read(t.Context(), []byte(f.String()), 1000)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wantPages(t *testing.T, got []Page, want ...Page) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestPagesAndTheirFlaws(t *testing.T) {
	const cidFont = "/%s<</Type/Font/Subtype/Type0/Encoding/%s/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/Absent" +
		"/FontDescriptor<</Flags 4>>/CIDSystemInfo<</Registry(Adobe)/Ordering(%s)>>>>]>>"
	file := read(t, pdftest.File{
		Fonts: fmt.Sprintf(cidFont, "Bare", "Identity-H", "Identity") + fmt.Sprintf(cidFont, "Japan", "UniJIS-UCS2-H", "Japan1") +
			"/Arabic<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[97/uni0645/uni0631/uni062D]>>/FirstChar 97/Widths[500 500 500]>>",
		Pages: []string{
			pdftest.Lines("Registered boats are regis-", "tered here."),
			"50 50 500 1 re f",
			"BT /F 10 Tf 50 700 Td (10) Tj /F 6 Tf 11.2 4 Td (-3) Tj /F 10 Tf 8 -4 Td (g of p5 H) Tj /F 6 Tf -2 Ts (2) Tj ET",
			"BT /F 10 Tf 0 1 -1 0 50 50 Tm (W1 100) Tj ET",
			pdftest.Scan,
			pdftest.Scan + pdftest.Lines("Scanned"),
			"BT /Bare 10 Tf 50 700 Td <002500520044005700560003004400550048> Tj ET",
			"BT /Japan 10 Tf 50 700 Td <65E5> Tj <672C> Tj ET",
			"/ReversedChars BMC BT /Arabic 10 Tf 50 700 Td (c) Tj (b) Tj (a) Tj ET EMC",
		},
	})
	wantPages(t, file.Pages, Page{Text: "Registered boats are registered here."}, Page{}, Page{Text: "10⁻³ g of p5 H2"}, Page{Text: "W1 100"},
		Page{Flaw: Picture}, Page{"Scanned", Picture},
		Page{Flaw: Garbled}, Page{Text: "日本"}, Page{Text: "مرح"})
}

func TestFormAndStatedTitle(t *testing.T) {
	const field = "<</Type/Annot/Subtype/Widget/Rect[0 0 9 9]/FT/Tx"
	file := read(t, pdftest.File{
		Objects: []string{field + "/T(f1)/TU(Skipper:)/V(Ana)>>", field + "/T(Berth)/V(12)>>", field + "/T(Empty)>>"},
		Catalog: "/AcroForm<</Fields[3 0 R 4 0 R 5 0 R]>>", EachPage: "/Annots[3 0 R 4 0 R 5 0 R]", Title: "Mooring Permit",
		Pages: []string{pdftest.Lines("Permit for mooring")},
	})
	wantPages(t, file.Pages, Page{Text: "Permit for mooring\nSkipper: Ana\nBerth: 12"})
	if file.Title != "Mooring Permit" {
		t.Errorf("the title is %q", file.Title)
	}
}

func TestRefusals(t *testing.T) {
	page := []string{pdftest.Lines("Boats")}
	key := "<" + strings.Repeat("ab", 32) + ">"
	for name, c := range map[string]struct {
		data string
		want error
	}{
		"a web page": {"<html>Not found</html>", errDamaged},
		"cut short":  {pdftest.File{Pages: page}.String()[:40], errDamaged},
		"locked":     {pdftest.File{Pages: page, Trailer: "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"}.String(), errLocked},
		"XFA":        {pdftest.File{Pages: page, Catalog: "/NeedsRendering true/AcroForm<</XFA[]>>"}.String(), errXFA},
		"long":       {pdftest.File{Pages: page}.String(), ErrTooLong},
	} {
		if _, err := interpreted.read(t.Context(), []byte(c.data), 4); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// endless has a page that draws a form ten times, which draws another ten times, and so on.
func endless() []byte {
	const depth = 12
	f := pdftest.File{Pages: []string{"/X Do"}, EachPage: "/Resources<</XObject<</X 3 0 R>>>>"}
	for i := range depth {
		entries := fmt.Sprintf("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>", 4+i)
		f.Objects = append(f.Objects, pdftest.Stream(entries, strings.Repeat("/X Do ", 10)))
	}
	return []byte(f.String())
}

func TestAFileThatNeverEndsIsStopped(t *testing.T) {
	interpreted.stepTime = 50 * time.Millisecond
	_, err := interpreted.read(t.Context(), endless(), 1000)
	interpreted.stepTime = time.Hour
	if !errors.Is(err, errHeavy) {
		t.Errorf("past the time limit: %v", err)
	}
	wantPages(t, read(t, pdftest.File{Pages: []string{pdftest.Scan}}).Pages, Page{Flaw: Picture})

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := interpreted.read(ctx, endless(), 1000); !errors.Is(err, ctx.Err()) || err == nil {
		t.Errorf("when the caller gives up: %v", err)
	}
}

func rawOf(text string, unmapped bool) (page rawPage) {
	for _, code := range text {
		page.chars = append(page.chars, char{code: code, unmapped: unmapped})
	}
	return page
}

func TestWordsAreMended(t *testing.T) {
	const breaks, whole = "har\x02bour harbour ", "harbour harbour "
	for raw, want := range map[string]string{
		"ﬁne oﬃce\r\nsoft\u00ADware":               "fine office\nsoftware",
		"marmalade\x02seventeen":                   "marmalade-seventeen",
		"in\x02to, into, in, to":                   "into, into, in, to",
		"Spi\x02derWeb, SpiderWeb":                 "SpiderWeb, SpiderWeb",
		breaks + "exe\x02cuted, hyphen‐\r\nated":   whole + "executed, hyphenated",
		breaks + "Anglo\x02Saxon INTRO\x02DUCTION": whole + "Anglo-Saxon INTRODUCTION",
		breaks + "well\x02known, and known well":   whole + "well-known, and known well",
		breaks + "glpat\x02abcDef7":                whole + "glpat-\nabcDef7",
		"M¨uller, na¨ıve caf´e, it´s":              "Müller, naïve café, it´s",
		"\uF0B7 A bullet from a font of signs":     "A bullet from a font of signs",
		"目次\r\n東\r\n京":                             "目次\n東京",
		strings.Repeat("語", 20) + "東\r\n京":         strings.Repeat("語", 20) + "東京",
		"$1 $2 $3 $4 5%":                           "$1 $2 $3 $4 5%",
	} {
		wantPages(t, toText([]rawPage{rawOf(raw, false)}), Page{Text: want})
	}
}

func TestHalvesOfACharacterAreJoined(t *testing.T) {
	wantPages(t, toText([]rawPage{{chars: []char{{code: 0xD83D}, {code: 0xDE42}, {code: '𝑥'}}}}), Page{Text: "🙂𝑥"})
}

func TestGarbageIsNoText(t *testing.T) {
	for _, page := range []rawPage{
		rawOf("7KH KDUERXU LV FORVHG", true),
		rawOf("\uE001\uE002\uE003 a", false),
	} {
		wantPages(t, toText([]rawPage{page}), Page{Flaw: Garbled})
	}
}

func TestTextThatOnlyLooksWrongIsKept(t *testing.T) {
	for _, text := range []string{"Ãàâàíü çàêðûòà", `!"# "$%&'(% a`} {
		wantPages(t, toText([]rawPage{rawOf(text, false)}), Page{text, Garbled})
	}
}
