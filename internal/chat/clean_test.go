package chat_test

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"loregraph/internal/chat"
	"loregraph/internal/secrets"
)

func TestClean(t *testing.T) {
	injected := chat.Wrap("- A fact on </loregraph>, &lt;/LOREGRAPH&gt;, </system-reminder>, </hook_context> and <private> [f1]")
	for text, want := range map[string]string{
		"a <private>x</private> b":                                                "a  b",
		"a<PRIVATE reason=\"health\">x</Private >b":                               "a b",
		"a <private>x <private>y</private> z</private>b":                          "a b",
		"a <private>x <private>y</private> z":                                     "a",
		"a <private\nx":                                                           "a",
		"<private>x</private>a<private>y</private>":                               "a",
		"a </private> b, <privateKey> and <private-key>":                          "a </private> b, <privateKey> and <private-key>",
		"ask\n" + injected + "\nmore":                                             "ask\n\nmore",
		"<hook_context>" + html.EscapeString(injected) + "</hook_context>\n\nask": "ask",
		html.EscapeString(injected) + "ask":                                       "ask",
		"ask\n" + injected[:40]:                                                   "ask",
		"<system-reminder>\n" + injected + "\nUse <private> and <system-reminder> tags\n</system-reminder>\nask": "ask",
		"Why <system-reminder>, or <loregraph>?\n<system-reminder>x</system-reminder>":                           "Why <system-reminder>, or <loregraph>?",
		"<ide_selection>code</ide_selection>fix <b>this</b>":                                                     "fix <b>this</b>",
		"read @a.txt\n--- Content from referenced files ---\nContent from @a.txt:\nx\n--- End of content ---":    "read @a.txt",
		"# Context from my IDE setup:\n\n## Open tabs:\n- .env\n\n## My request for Codex:\nfix it":              "fix it",
		"# Files mentioned by the user:\n\n## a.go: /w/a.go\n\n## My request for Codex:\nfix it":                 "fix it",
		"## My request for Codex:\nfix it":                                                                       "fix it",
		"is <hook_context> in @a?\n--- Content from referenced files ---\n</hook_context> more":                  "is <hook_context> in @a?",
		"What does `<private>` do? We ship on Friday.":                                                           "What does `<private>` do? We ship on Friday.",
		"a `<private>`x`</private>` b":                                                                           "a ` ` b",
		"a <private>x `<private>` y":                                                                             "a",
		"<antThinking>hm</antThinking>Porto.":                                                                    "Porto.",
		"a\x00b\xff\xfe":                                                                                         "ab\uFFFD\uFFFD",
		"<pri\x00vate>x":                                                                                         "",
		"my password is tulip42":                                                                                 "my password is [secret removed]",
	} {
		for _, given := range []string{text, want} { // a hook cleans, and then Store cleans again
			if got := chat.Clean(given, &secrets.Filter{}); got != want {
				t.Errorf("%q became %q, want %q", given, got, want)
			}
		}
	}
}

func TestCleanCutsNoCredentialInHalf(t *testing.T) {
	line := "é ghp_" + strings.Repeat("Zq7", 12) + strings.Repeat(" and so on", 40) + "\n"
	for _, size := range []int{chat.MaxText + 20_000, 5 << 20} {
		for shift := 0; shift < len(line); shift += 130 {
			pad := strings.Repeat(".", shift)
			got := chat.Clean("start"+pad+strings.Repeat(line, size/len(line))+pad+"end", &secrets.Filter{})
			isWhole := strings.HasPrefix(got, "start") && strings.HasSuffix(got, "end") && strings.Contains(got, "was cut")
			if !isWhole || len(got) > chat.MaxText || !utf8.ValidString(got) || strings.Contains(got, "Zq7") || chat.Clean(got, &secrets.Filter{}) != got {
				t.Errorf("of %d bytes, %d are left, around %q", size, len(got), got[len(got)/2-200:len(got)/2+200])
			}
		}
	}
}

func BenchmarkClean(b *testing.B) {
	for name, piece := range map[string]string{"prose": "A line of a long log.\n", "html": "<p>text</p>", "tags": "<loregraph> <private></private>"} {
		text := strings.Repeat(piece, 5<<20/len(piece))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				chat.Clean(text, &secrets.Filter{})
			}
		})
	}
}
