package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/search"
)

const (
	longestName = 12 // words
	// mostNamesakes is how many nodes may share a name before it points at none of them.
	mostNamesakes = 5
)

var names = memory.NewIndex(func(n *graph.Node) (keys []string) {
	if n.Type == graph.Fact || n.Type == graph.Passage {
		return nil
	}
	for key, value := range n.Properties.All() {
		if key == "name" || key == "title" || key == "alias" || key == "aliases" {
			for leaf := range value.Leaves() {
				if name := wordsOf(leaf.Text()); len(name) > 0 && len(name) <= longestName {
					keys = append(keys, strings.Join(name, " "))
				}
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
})

// pause stands for the end of a clause, so that "Ana. Ruiz" does not name Ana Ruiz.
const pause = "."

// wordsOf returns the folded words of a text. Scripts with no spaces give one word a letter.
func wordsOf(text string) (words []string) {
	for rest := search.Fold(text); ; {
		start := strings.IndexFunc(rest, inWord)
		if start < 0 {
			return words
		}
		if gap := rest[:start]; len(words) > 0 && (len(gap) > 1 && strings.ContainsAny(gap, ".,;:!?。、") || strings.Contains(gap, "\n\n")) {
			words = append(words, pause)
		}
		rest = rest[start:]
		first, size := utf8.DecodeRuneInString(rest)
		if !unspaced(first) {
			after := strings.TrimLeftFunc(rest, func(r rune) bool { return inWord(r) && !unspaced(r) })
			// The signs of C++ and C# belong to the word; that of "Ana+Bo" does not.
			if beyond := strings.TrimLeft(after, "+#"); !startsWord(beyond) {
				after = beyond
			}
			size = len(rest) - len(after)
		}
		words, rest = append(words, rest[:size]), rest[size:]
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

func startsWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return inWord(r)
}

func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// LinkMentions joins each saved passage to the nodes that it names, and
// returns those nodes. The longest name wins: "New York Times" is not New York.
func (d *Document) LinkMentions(c *memory.Change) (mentioned []*graph.Node, err error) {
	f := finder{change: c, self: d.ID, known: map[string][]*graph.Node{}}
	seen := map[string]bool{}
	for _, p := range d.Passages {
		var edges []graph.Edge
		for words := wordsOf(p.Text); len(words) > 0; {
			nodes, length := f.longest(words)
			for _, n := range nodes {
				edges = append(edges, graph.Edge{TargetID: n.ID})
				if !seen[n.ID] {
					seen[n.ID], mentioned = true, append(mentioned, n)
				}
			}
			words = words[length:]
		}
		if err := SetEdges(c, p.ID, graph.Mentions, edges); err != nil {
			return nil, err
		}
	}
	return mentioned, nil
}

type finder struct {
	change *memory.Change
	self   string
	known  map[string][]*graph.Node
}

// longest returns the nodes with the longest name that starts the words, and how many words to pass.
func (f finder) longest(words []string) (nodes []*graph.Node, length int) {
	words = words[:min(len(words), longestName)]
	phrase := strings.Join(words, " ")
	for length = len(words); length > 0; length-- {
		if nodes = f.named(phrase); len(nodes) > 0 {
			return nodes, length
		}
		phrase = strings.TrimSuffix(strings.TrimSuffix(phrase, words[length-1]), " ")
	}
	return nil, 1
}

func (f finder) named(phrase string) []*graph.Node {
	if f.change.FindCost(names, phrase) == 0 {
		return nil
	}
	nodes, ok := f.known[phrase]
	if !ok && isTelling(phrase) {
		nodes = slices.DeleteFunc(f.change.Find(names, phrase), func(n *graph.Node) bool { return n.ID == f.self })
		if len(nodes) > mostNamesakes {
			nodes = nil
		}
	}
	f.known[phrase] = nodes
	return nodes
}

// isTelling rules out the names that any text may hold: one letter, a number, stop words.
func isTelling(name string) bool {
	return utf8.RuneCountInString(name) > 1 && strings.ContainsFunc(name, unicode.IsLetter) && len(search.Terms(name)) > 0
}
