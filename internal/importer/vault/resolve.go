package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
)

// resolver finds the file that a link means. It first looks as Obsidian does, by file
// name in any letter case. Then it tries the names that basic-memory, Logseq and Claude Code use.
type resolver struct {
	paths map[string][]string // folded path → the files that have it
	// endings maps a folder and the last parts of a path to the shortest such path below that folder.
	endings map[ending]string
	names   map[name]string // to files
}

// name is what a note is called apart from its path, as seen from its own folder or from anywhere (".").
type name struct {
	kind        nameKind
	folder, key string
}

type nameKind int

const (
	byPermalink nameKind = iota
	byTitle
	byPageName
	byAlias
	byName
	byNameAndType
)

// memoryIndex is the file in which Claude Code lists the notes beside it.
const memoryIndex = "MEMORY.md"

type ending struct{ folder, tail string }

// fold ignores letter case, and whether an accent is a separate character, as macOS stores it.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

func shorterFirst(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func newResolver(files []string) resolver {
	r := resolver{map[string][]string{}, map[ending]string{}, map[name]string{}}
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

// newResolver knows the folder's files, and the other names of its notes, which are stored by now.
func (v *vault) newResolver(c *memory.Change) resolver {
	r := newResolver(slices.Concat(v.others, v.unread, lists.Map(v.notes, func(n *note) string { return n.file })))
	for _, n := range v.notes {
		if isPDFOrWord(n.file) {
			continue // its title must not take the links to a note with the same
		}
		node := c.Node(n.id)
		r.addTitles(n.file, node)
		if names := v.pageNames(n.file); names != nil {
			r.addPage(n.file, node, names)
		}
		index := path.Join(path.Dir(n.file), memoryIndex)
		if node.Text("name") != "" || slices.Contains(r.paths[fold(index)], index) {
			r.addMemory(n.file, node)
		}
	}
	return r
}

// add gives a file a name. Of files that share one, the shortest path wins.
func (r resolver) add(n name, file string) {
	if n.key != "" && (r.names[n] == "" || shorterFirst(file, r.names[n]) < 0) {
		r.names[n] = file
	}
}

func (r resolver) addTitles(file string, n *graph.Node) {
	r.add(name{byPermalink, ".", titleKey(n.Text("permalink"))}, file)
	r.add(name{byTitle, ".", titleKey(n.Text("title"))}, file)
}

// addPage makes a page of Logseq known by the names of its file, and by its aliases.
func (r resolver) addPage(file string, n *graph.Node, names []string) {
	for _, text := range names {
		r.add(name{byPageName, ".", titleKey(text)}, file)
	}
	for alias := range n.Properties.Get("aliases").Items() {
		r.add(name{byAlias, ".", titleKey(alias.Text())}, file)
	}
}

// addMemory makes a note of Claude Code known by its name. Agents also link to it by its file's
// name, mix up "-" and "_", and add or drop its type: "reply-style" is feedback_reply_style.md.
func (r resolver) addMemory(file string, n *graph.Node) {
	prefix := slug(n.Text("type")) + "-"
	for _, folder := range []string{path.Dir(file), "."} {
		for _, key := range []string{slug(n.Text("name")), slug(document.Stem(file))} {
			r.add(name{byName, folder, key}, file)
			other, hadPrefix := strings.CutPrefix(key, prefix)
			if !hadPrefix {
				other = prefix + key
			}
			r.add(name{byNameAndType, folder, other}, file)
		}
	}
}

// slug is the same for "Reply style", "reply-style" and "reply_style.md".
func slug(text string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || unicode.IsSpace(r) }
	return strings.Join(strings.FieldsFunc(strings.TrimSuffix(fold(text), ".md"), isSeparator), "-")
}

func titleKey(name string) string {
	return fold(strings.Trim(strings.TrimPrefix(name, "memory://"), "/ "))
}

// resolve returns the file that a link in the file from leads to, or nothing.
func (r resolver) resolve(link document.Link, from string) string {
	folder := path.Dir(from)
	target := strings.ReplaceAll(link.Target, `\`, "/")
	// To Logseq the "#" in "C#/Records" is part of the name.
	if file := r.names[name{byPageName, ".", titleKey(target + "#" + link.Heading)}]; link.Heading != "" && file != "" {
		return file
	}
	file := r.byPath(target, folder, link.Relative)
	if short, ok := strings.CutSuffix(target, "#"); ok && file == "" && r.names[name{byPageName, ".", titleKey(short)}] == "" {
		file = r.byPath(short, folder, link.Relative) // to Obsidian it is an empty heading
	}
	// One import may hold the memory folders of several projects, and each has its own "stack".
	if path.Base(folder) == memoryFolder && path.Dir(file) != folder && !strings.Contains(target, "/") {
		file = cmp.Or(r.byName(target, folder), file)
	}
	switch key := titleKey(link.Target); {
	case file != "":
		return file
	case !link.Relative:
		return cmp.Or(r.names[name{byPermalink, ".", key}], r.names[name{byTitle, ".", key}], r.names[name{byPageName, ".", key}],
			r.names[name{byAlias, ".", key}], r.byName(target, folder), r.byName(target, "."))
	case path.Base(from) == memoryIndex && slices.Contains([]string{".", memoryFolder}, path.Base(path.Dir(target))):
		// The index may give a note's path from the project, or from the home folder.
		return r.byName(path.Base(target), folder)
	}
	return ""
}

func (r resolver) byName(target, folder string) string {
	return cmp.Or(r.names[name{byName, folder, slug(target)}], r.names[name{byNameAndType, folder, slug(target)}])
}

func (r resolver) byPath(target, folder string, relative bool) string {
	for _, extension := range []string{"", ".md", ".markdown"} {
		if extension == "" && path.Ext(target) == "" {
			continue
		}
		files := r.paths[r.find(fold(target+extension), fold(folder), relative)]
		// Some disks hold both Note.md and note.md.
		sameCase := slices.IndexFunc(files, func(file string) bool { return path.Base(file) == path.Base(target+extension) })
		if len(files) > 0 {
			return files[max(sameCase, 0)]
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
