package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/search"
)

func words(text string) []string {
	return strings.FieldsFunc(search.Fold(text), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '+' && r != '#'
	})
}

// wordsKey is the same for all names with the same words, whatever their punctuation.
func wordsKey(name string) string { return strings.Join(words(name), " ") }

// nameKey is the same for all spellings of a name. ".NET" and "Net" are two names.
func nameKey(name string) string {
	notation := search.NotationOf(name)
	return wordsKey(name) + "\x00" + notation.Numbers + notation.Signs
}

// namesOf returns a node's name, or its id if it has none, and its aliases.
func namesOf(n *graph.Node) []string {
	names := []string{cmp.Or(n.Name(), n.ID)}
	for alias := range n.Properties.Get("aliases").Leaves() {
		names = append(names, alias.Text())
	}
	return names
}

func hasName(n *graph.Node, name string) bool {
	return slices.ContainsFunc(namesOf(n), func(own string) bool { return nameKey(own) == nameKey(name) })
}

// byName finds the user's nodes by the wordsKey of any of their names.
var byName = memory.NewIndex(func(n *graph.Node) []string {
	if graph.IsSystem(n.Type) {
		return nil
	}
	return lists.SortedSet(lists.Map(namesOf(n), wordsKey))
})

// findKnown fills r.known with the stored nodes, and the entities of earlier passages, that the text names.
func (r passageReader) findKnown(s *memory.State, now moment.Time, earlier map[string]entity) {
	const longestName = 6 // words
	v := graph.View{Graph: s.Graph, ValidAt: now}
	all, folded := words(r.text), search.Fold(r.text)
	note := func(name, typeName string) {
		if search.HasSignsOf(folded, name) {
			r.known[nameKey(name)] = entity{Name: name, Type: typeName}
		}
	}
	for start := range all {
		for end := start + 1; end <= min(len(all), start+longestName); end++ {
			key := strings.Join(all[start:end], " ")
			nodes := slices.DeleteFunc(byName.Find(s, key), func(n *graph.Node) bool { return !v.Shows(n) })
			// If several nodes have the name, the type that the model gives decides between them.
			if len(nodes) == 1 {
				names := namesOf(nodes[0])
				note(names[slices.IndexFunc(names, func(name string) bool { return wordsKey(name) == key })], nodes[0].Type)
			} else if e, ok := earlier[key]; ok {
				note(e.Name, e.Type)
			}
		}
	}
}

func (r passageReader) knownList() string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(r.known)) {
		list = append(list, r.known[key].Name+" ("+r.known[key].Type+")")
	}
	return strings.Join(list, ", ")
}
