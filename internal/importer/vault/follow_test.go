package vault

import (
	"math/rand/v2"
	"slices"
	"testing"

	"loregraph/internal/document"
)

// Follower relies on this.
func TestALinkLeadsToTheSameFileAmongFewerFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	resolved := 0
	for range 2000 {
		var files []string
		for range 8 {
			files = append(files, pick("", "a/", "b/", "a/b/", "b/a/")+pick("x", "X", "y")+pick(".md", ".markdown"))
		}
		from := files[0]
		link := document.Link{Target: pick("", "", "a/", "b/", "../", "./", "/") + pick("x", "X", "y") + pick("", ".md"), Relative: random.IntN(2) == 0}
		want := newResolver(slices.Clone(files)).resolve(link, from)
		fewer := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return file != want && random.IntN(2) == 0 })
		if got := newResolver(fewer).resolve(link, from); got != want {
			t.Fatalf("%+v in %s leads to %q among %q, but to %q among %q", link, from, want, files, got, fewer)
		}
		if want != "" {
			resolved++
		}
	}
	if resolved < 500 {
		t.Errorf("only %d links led anywhere", resolved)
	}
}
