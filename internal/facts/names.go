package facts

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/search"
)

// NamesNotIn returns the names of the first few subjects that a reader could not tell from a text.
func NamesNotIn(g *graph.Graph, text string, subjects []string) (names []string) {
	const most, longest = 4, 80
	shown := search.Fold(text)
	for _, id := range subjects[:min(len(subjects), most)] {
		subject := g.Node(id)
		if subject == nil || len(subject.Name()) > longest {
			continue
		}
		words := strings.Fields(search.Fold(subject.Name()))
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(shown, word) }) {
			names = append(names, subject.Name())
		}
	}
	return names
}
