package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/document"
	"loregraph/internal/graph"
)

// resolver finds the file that a link means. It first looks as Obsidian does, by file
// name in any letter case. Then it looks as basic-memory does, by permalink and by title.
type resolver struct {
	paths map[string][]string // folded path → the files that have it
	// endings maps a folder and the last parts of a path to the shortest such path below that folder.
	endings            map[ending]string
	permalinks, titles map[string]string // titleKey → file
}

type ending struct{ folder, tail string }

// fold ignores letter case, and whether an accent is a separate character, as macOS stores it.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

func shorterFirst(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func newResolver(files []string) resolver {
	r := resolver{map[string][]string{}, map[ending]string{}, map[string]string{}, map[string]string{}}
	slices.SortFunc(files, shorterFirst)
	for _, file := range files {
		folded := fold(file)
		r.paths[folded] = append(r.paths[folded], file)
		// "a/b/c.md" has the tails "a/b/c.md", "b/c.md" and "c.md", each in the folders "a/b", "a" and ".".
		for tail, more := folded, true; more; _, tail, more = strings.Cut(tail, "/") {
			for folder := folded; folder != path.Dir(folder); {
				folder = path.Dir(folder)
				if key := (ending{folder, tail}); r.endings[key] == "" {
					r.endings[key] = folded
				}
			}
		}
	}
	return r
}

// addTitles makes a note known by its permalink and title. Of notes that share one, the shortest path wins.
func (r resolver) addTitles(file string, n *graph.Node) {
	add := func(files map[string]string, name string) {
		if key := titleKey(name); key != "" && (files[key] == "" || shorterFirst(file, files[key]) < 0) {
			files[key] = file
		}
	}
	add(r.permalinks, n.Text("permalink"))
	add(r.titles, n.Text("title"))
}

func titleKey(name string) string {
	return fold(strings.Trim(strings.TrimPrefix(name, "memory://"), "/ "))
}

// resolve returns the file that a link in the file from leads to, or nothing.
func (r resolver) resolve(link document.Link, from string) string {
	target := strings.ReplaceAll(link.Target, `\`, "/")
	for _, extension := range []string{"", ".md", ".markdown"} {
		if extension == "" && path.Ext(target) == "" {
			continue
		}
		files := r.paths[r.find(fold(target+extension), fold(path.Dir(from)), link.Relative)]
		// Some disks hold both Note.md and note.md.
		sameCase := slices.IndexFunc(files, func(file string) bool { return path.Base(file) == path.Base(target+extension) })
		if len(files) > 0 {
			return files[max(sameCase, 0)]
		}
	}
	if link.Relative {
		return ""
	}
	return cmp.Or(r.permalinks[titleKey(link.Target)], r.titles[titleKey(link.Target)])
}

func (r resolver) find(target, folder string, relative bool) string {
	beside := path.Join(folder, target)
	switch {
	case strings.HasPrefix(target, "/"):
		return path.Clean(target)[1:]
	case strings.HasPrefix(target, "./"), strings.HasPrefix(target, "../"), relative && r.paths[beside] != nil:
		return beside
	case r.paths[target] != nil:
		return target
	}
	return cmp.Or(r.endings[ending{folder, target}], r.endings[ending{".", target}])
}
