package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/document"
)

// resolver finds the file that a link means, as Obsidian does: by name in any
// letter case, and never by alias or title.
type resolver struct {
	paths map[string][]string // folded path → the files that have it
	// endings maps a folder and the last parts of a path to the shortest such path below that folder.
	endings map[ending]string
}

type ending struct{ folder, tail string }

// fold also hides the difference between the ways in which macOS and keyboards write accents.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

func shorterFirst(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func newResolver(files []string) resolver {
	r := resolver{map[string][]string{}, map[ending]string{}}
	slices.SortFunc(files, shorterFirst)
	for _, file := range files {
		folded := fold(file)
		r.paths[folded] = append(r.paths[folded], file)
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

// resolve returns the file that a link in the file from leads to, or nothing.
func (r resolver) resolve(link document.Link, from string) string {
	target := strings.ReplaceAll(link.Target, `\`, "/")
	for _, extension := range []string{"", ".md", ".markdown"} {
		if extension == "" && path.Ext(target) == "" {
			continue
		}
		files := r.paths[r.find(fold(target+extension), fold(path.Dir(from)), link.Relative)]
		// Some disks hold both Note.md and note.md.
		if i := slices.IndexFunc(files, func(file string) bool { return path.Base(file) == path.Base(target+extension) }); len(files) > 0 {
			return files[max(i, 0)]
		}
	}
	return ""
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
