package vault

import (
	"slices"
	"testing"

	"loregraph/internal/document"
)

var files = []string{"Home.md", "a/Home.md", "a/Plan.md", "longer/Plan.md", "longer/in/Plan.md", "longer/in/Solo.md",
	"Cafe\u0301.md", "Node.js.md", "img/pic.png", "Twin.md", "twin.md", "old.markdown"}

func TestResolve(t *testing.T) {
	r := newResolver(slices.Clone(files))
	for _, c := range []struct {
		from, target string
		relative     bool
		want         string
	}{
		{"Home.md", "SOLO", false, "longer/in/Solo.md"},
		{"Home.md", "Plan", false, "a/Plan.md"},
		{"longer/x.md", "Plan", false, "longer/Plan.md"},
		{"longer/in/x.md", "plan.md", false, "longer/in/Plan.md"},
		{"a/x.md", "in/Plan", false, "longer/in/Plan.md"},
		{"a/x.md", "Home", false, "Home.md"}, // a whole path comes before a neighbour
		{"a/x.md", "Home.md", true, "a/Home.md"},
		{"a/x.md", "./Home", false, "a/Home.md"},
		{"longer/in/x.md", "../Plan.md", true, "longer/Plan.md"},
		{"a/x.md", "/longer/Plan.md", true, "longer/Plan.md"},
		{"a/x.md", "Solo.md", true, "longer/in/Solo.md"},
		{"a/x.md", "Café", false, "Cafe\u0301.md"},
		{"a/x.md", "Node.js", false, "Node.js.md"},
		{"a/x.md", "PIC.png", false, "img/pic.png"},
		{"a/x.md", "twin", false, "twin.md"},
		{"a/x.md", "old", false, "old.markdown"},
		{"a/x.md", "pic", false, ""},
		{"a/x.md", "lan", false, ""},
		{"a/x.md", "../../Home.md", true, ""},
	} {
		if got := r.resolve(document.Link{Target: c.target, Relative: c.relative}, c.from); got != c.want {
			t.Errorf("%q in %s leads to %q, want %q", c.target, c.from, got, c.want)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("../Plan", "longer/in/x.md", true)
	f.Add("/", "", false)
	r := newResolver(slices.Clone(files))
	f.Fuzz(func(t *testing.T, target, from string, relative bool) {
		if got := r.resolve(document.Link{Target: target, Relative: relative}, from); got != "" && !slices.Contains(files, got) {
			t.Fatalf("%q is no file", got)
		}
	})
}
