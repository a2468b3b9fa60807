package search

import (
	"strings"
	"testing"
)

func TestNotationTellsApart(t *testing.T) {
	for _, group := range [][]string{
		{"18 degrees", "-18 degrees", "±18 degrees", "~18 degrees", "1.8 degrees", ".18 degrees"},
		{"10 GB", "< 10 GB", "> 10 GB", "<= 10 GB", ">=10 GB", "≠ 10 GB", "10 MB", "10 Mb", "10 GiB", "10+ GB"},
		{"40", "$40", "€40", "£40", "40 ¥", "-$40", "40%", "40‰", "40°", "40°C", "40 °F", "40 USD", "40 EUR", "40'", `40"`},
		{"5 m", "5 ms", "5M", "5 mm", "5 mW", "5 MW", "5 am", "5 pm"},
		{"15", "1.5", "1/5", "1:5", "1.05", "10.5", "1e-5", "1^5"},
		{"1,500", "1.500"}, {"102", "10²"}, {"10.1.11.2", "10.11.1.2"}, {"from -5 to 10", "from 5 to -10"},
		{"$5 or 6", "5 or $6"}, {"温度是-18度", "温度是18度"}, {"UTC+2", "UTC-2"},
		{"Net", ".NET", "@net", "#net", "_net", "__net__", "/net", "./net", "../net", "~/net", "*.net", "--net", "!net", "$net"},
		{"C", "C++", "C#", "C+", "C-", "C*"}, {"branch -d", "branch -D"},
		{"a > b", "b > a", "a -> b", "a <- b", "a == b", "a === b", "a != b", "a && b", "a || b", "a b"},
		{"*.log", "!*.log"}, {"env", "!.env"}, {"40", "(40)", "$40", "($40)"}, {"net 1,200.50", "net (1,200.50)"},
		{"rated 👍", "rated 👎", "rated ★★", "rated ★★★"},
	} {
		seen := map[Notation]string{}
		for _, text := range group {
			if other, ok := seen[NotationOf(text)]; ok {
				t.Errorf("%q and %q have one notation", other, text)
			}
			seen[NotationOf(text)] = text
		}
	}
}

func TestNotationIgnoresHarmlessPunctuation(t *testing.T) {
	for _, group := range [][]string{
		{"", "Node.js", "Ruiz, Ana", "K. Mori", "O'Brien", "Acme, Inc.", "Acme™", "R&D", "CI/CD", "e-mail", "Yahoo!", "snake_case", "Home | Site",
			"tea - hot", "tea — hot", "(tea)", `"tea"`, "`tea`", "**tea**", "_tea_", "- tea", "* tea", "tea...", "...tea", "x = y", "pre- and post-war"},
		{"GPT 4", "GPT-4", "gpt4", "GPT #4", `"GPT 4"`, "GPT 4.", "GPT 4, too"},
		{"-18 °C", "−18°C", "–18 ℃", "(-18 c)"}, {"18", "+18", "１８"}, {"€40", "40 €", "€ 40.", "40€"}, {"-$40", "$-40"},
		{"<= 10 GB", "≤10gb", "<=10 GB!"}, {"5%", "5 %"}, {"1.5", "1,5"}, {"1,000", "1000"}, {"30-day", "30 days"},
		{"Dune 2021", "Dune (2021)"}, {"555 1234", "(555) 1234"},
		{"2025-03-01", "2025/03/01"}, {"555-1234", "555 1234"}, {".NET", ".net", "(.Net)"}, {"C#", "c♯"},
	} {
		for _, text := range group[1:] {
			if got, want := NotationOf(text), NotationOf(group[0]); got != want {
				t.Errorf("%q has %q, but %q has %q", text, got, group[0], want)
			}
		}
	}
}

func BenchmarkNotation(b *testing.B) {
	for _, part := range []string{"1.", "1 - ", " *a", "> ", "Ana paid €40 for 1.5 kg. "} {
		for name, copies := range map[string]int{"10k": 10_000, "100k": 100_000} {
			text := strings.Repeat(part, copies)
			b.Run(part+name, func(b *testing.B) {
				for b.Loop() {
					NotationOf(text)
				}
			})
		}
	}
}
