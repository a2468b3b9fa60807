package textfile

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, encoding, want string }{
		{"UTF-8", "Иван\r\n", "", "Иван\r\n"},
		{"UTF-8 with its mark", "\xEF\xBB\xBFé", "", "é"},
		{"a mark that was added twice", "\xEF\xBB\xBF\xEF\xBB\xBFé", "", "é"},
		{"UTF-16LE", "\xFF\xFEa\x00\x18\x04", "", "aИ"},
		{"UTF-16BE", "\xFE\xFF\x00a\x04\x18", "", "aИ"},
		{"Windows-1251", "\xC8\xE2\xE0\xED", "windows-1251", "Иван"},
		{"another spelling of the name", "\x80 caf\xE9", " CP1252", "€ café"},
		{"UTF-16 with no mark", "a\x00b\x00", "utf-16le", "ab"},
		{"a mark wins over the name", "\xEF\xBB\xBFé", "windows-1251", "é"},
		{"UTF-8 wins over the name", "Köln", "windows-1252", "Köln"},
		{"ISO-2022-JP", "\x1b$B$\"\x1b(B", "iso-2022-jp", "あ"},
		{"damaged UTF-8, named", "é\xC3", "utf-8", "é\uFFFD"},
		{"the same with its mark", "\xEF\xBB\xBFé\xC3", "utf-8", "é\uFFFD"},
		{"nothing", "", "", ""},
	} {
		if got, err := Decode([]byte(c.data), c.encoding); got != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestDecodeNamesTheCauseAndTheFlag(t *testing.T) {
	for data, cause := range map[string]string{
		"name\n\xC8\xE2\xE0\xED\n":              "line 2 is not UTF-8",
		strings.Repeat("é\n", 9000) + "caf\xE9": "line 9001 is not UTF-8 text, though those above it are",
		"\xEF\xBB\xBFcaf\xE9":                   "line 1 is not UTF-8",
		"a\x00b\x00":                            "zero bytes",
		"\xFF\xFE\x00\x00a\x00\x00\x00":         "zero bytes", // UTF-32
	} {
		_, err := Decode([]byte(data), "")
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "--encoding") {
			t.Errorf("%.20q: got %v, want %q and the flag", data, err, cause)
		}
	}
}

func TestDeclared(t *testing.T) {
	for page, want := range map[string]string{
		"<meta charset=windows-1251>\xC8":                                                "windows-1251",
		`<html><meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">`: "windows-1252",
		"<p>caf\xE9</p>":              "",
		"<meta charset=utf-8>caf\xE9": "",
		"Write <meta charset=gbk>":    "",
	} {
		if got := Declared([]byte(page)); got != want {
			t.Errorf("%q: got %q, want %q", page, got, want)
		}
	}
}

func TestCheckName(t *testing.T) {
	for name, isKnown := range map[string]bool{"": true, "Shift_JIS": true, "latin1": true, "ansi": false, "utf-32": false} {
		if err := CheckName(name); (err == nil) != isKnown {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"plain é", "\xFF\xFEa\x00\r\x00", "\xFE\xFF\xD8", "caf\xE9\r\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, _ := Decode(data, "")
		if !utf8.ValidString(got) {
			t.Errorf("%q gave %q", data, got)
		}
		if text := string(data); utf8.Valid(data) && !strings.ContainsAny(text, "\x00"+Mark) && got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}
