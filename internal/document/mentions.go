package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/search"
)

const (
	longestName = 12 // words
	// A name that more than maxNamesakes nodes share is linked to none of them.
	maxNamesakes = 5
)

// byName finds nodes by the words of their name, title or aliases.
var byName = memory.NewIndex(func(n *graph.Node) (keys []string) {
	if n.IsStatement() || n.Type == graph.Chat {
		return nil
	}
	for key, value := range n.Properties.All() {
		if graph.IsNameKey(key) {
			for leaf := range value.Leaves() {
				if name := wordsOf(leaf.Text()); len(name) > 0 && len(name) <= longestName {
					keys = append(keys, strings.Join(name, " "))
				}
			}
		}
	}
	return lists.SortedSet(keys)
})

// wordsOf returns the folded words of a text. In a script with no spaces, each letter is
// a word. The end of a clause is the word ".", so that "Ana. Ruiz" does not name Ana Ruiz.
func wordsOf(text string) (words []string) {
	for rest := search.Fold(text); ; {
		start := strings.IndexFunc(rest, inWord)
		if start < 0 {
			return words
		}
		gap := rest[:start]
		endsClause := len(gap) > 1 && strings.ContainsAny(gap, ".,;:!?。、") || strings.Contains(gap, "\n\n")
		if endsClause && len(words) > 0 {
			words = append(words, ".")
		}
		rest = rest[start:]
		first, size := utf8.DecodeRuneInString(rest)
		if !unspaced(first) {
			after := strings.TrimLeftFunc(rest, func(r rune) bool { return inWord(r) && !unspaced(r) })
			// The signs of C++ and C# belong to the word; that of "Ana+Bo" does not.
			beyond := strings.TrimLeft(after, "+#")
			if next, _ := utf8.DecodeRuneInString(beyond); !inWord(next) {
				after = beyond
			}
			size = len(rest) - len(after)
		}
		words = append(words, rest[:size])
		rest = rest[size:]
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// LinkMentions joins each saved passage to the nodes that it names, and
// returns those nodes. The longest name wins: "New York Times" is not New York.
func (d *Document) LinkMentions(c *memory.Change) (mentioned []*graph.Node, err error) {
	f := nameFinder{change: c, documentID: d.ID, cache: map[string][]*graph.Node{}}
	seen := map[string]bool{}
	for _, p := range d.Passages {
		var edges []graph.Edge
		for words := wordsOf(p.Text); len(words) > 0; {
			nodes, length := f.longest(words)
			for _, n := range nodes {
				edges = append(edges, graph.Edge{TargetID: n.ID})
				if !seen[n.ID] {
					seen[n.ID] = true
					mentioned = append(mentioned, n)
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

type nameFinder struct {
	change     *memory.Change
	documentID string // a document does not mention itself
	cache      map[string][]*graph.Node
}

// longest returns the nodes with the longest name that starts the words, and how many words to skip.
func (f nameFinder) longest(words []string) ([]*graph.Node, int) {
	words = words[:min(len(words), longestName)]
	phrase := strings.Join(words, " ")
	for length := len(words); length > 0; length-- {
		if nodes := f.named(phrase); len(nodes) > 0 {
			return nodes, length
		}
		phrase = strings.TrimSuffix(strings.TrimSuffix(phrase, words[length-1]), " ")
	}
	return nil, 1
}

func (f nameFinder) named(phrase string) []*graph.Node {
	if f.change.FindCost(byName, phrase) == 0 {
		return nil
	}
	nodes, ok := f.cache[phrase]
	if !ok && isDistinctive(phrase) {
		nodes = slices.DeleteFunc(f.change.Find(byName, phrase), func(n *graph.Node) bool { return n.ID == f.documentID })
		if len(nodes) > maxNamesakes {
			nodes = nil
		}
	}
	f.cache[phrase] = nodes
	return nodes
}

// isDistinctive rules out the names that any text may hold: one letter, a number, stop words.
func isDistinctive(name string) bool {
	return utf8.RuneCountInString(name) > 1 && strings.ContainsFunc(name, unicode.IsLetter) && len(search.Terms(name)) > 0
}
