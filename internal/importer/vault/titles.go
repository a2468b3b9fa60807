package vault

import (
	"cmp"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
)

// titles finds the note that a wikilink means, as basic-memory does: by
// permalink, or else by title. Of notes that share one, the shortest path wins.
type titles struct{ permalinks, titles map[string]string }

func newTitles() titles { return titles{map[string]string{}, map[string]string{}} }

func (t titles) add(file string, n *graph.Node) {
	claim := func(files map[string]string, name string) {
		if key := titleKey(name); key != "" && (files[key] == "" || shorterFirst(file, files[key]) < 0) {
			files[key] = file
		}
	}
	claim(t.permalinks, n.Text("permalink"))
	claim(t.titles, n.Text("title"))
}

// resolve returns the file that a link leads to, or nothing.
func (t titles) resolve(link document.Link) string {
	if link.Relative {
		return ""
	}
	key := titleKey(link.Target)
	return cmp.Or(t.permalinks[key], t.titles[key])
}

func titleKey(name string) string {
	return fold(strings.Trim(strings.TrimPrefix(name, "memory://"), "/ "))
}
