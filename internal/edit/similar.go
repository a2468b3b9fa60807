package edit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/search"
)

// Similar returns a few nodes that n may duplicate or, if it is a fact,
// replace or contradict. It only suggests: nothing is merged.
func Similar(c *memory.Change, index *search.Index, n *graph.Node, subjects []string) []*graph.Node {
	const mostSearched, mostShown, longest = 12, 5, 500
	text := n.Name()
	alike := func(other *graph.Node) bool { return similarNames(text, other.Name()) }
	query := search.Query{Type: n.Type, Limit: mostSearched, Schema: c.Base().Schema}
	if n.Type == graph.Fact {
		text = n.Text("text")
		alike = func(other *graph.Node) bool {
			other = c.Node(other.ID) // storing n may have changed its dates
			return other != nil && overlap(n.Validity, other.Validity) && similarStatements(text, other.Text("text"))
		}
		if len(subjects) > 0 {
			query.Within = subjects[0]
		}
	}
	query.Text = text
	if strings.TrimSpace(text) == "" || len(text) > longest {
		return nil
	}
	view := graph.View{Graph: c.Base().Graph, ValidAt: c.Now()}
	ahead := c.Ahead()                    // nodes of earlier writes, which the index does not have yet
	found, _ := index.Search(view, query) // if the text can't be searched for, there are no hits
	var candidates []*graph.Node
	for _, hit := range found.Hits {
		if _, outdated := ahead[hit.Node.ID]; !outdated {
			candidates = append(candidates, hit.Node)
		}
	}
	ranked := len(candidates)
	for _, other := range ahead {
		if view.Shows(other) && other.Type == n.Type && (query.Within == "" || len(c.Between(other.ID, query.Within)) > 0) {
			candidates = append(candidates, other)
		}
	}
	slices.SortFunc(candidates[ranked:], func(a, b *graph.Node) int { return graph.CompareNodes(b, a) })
	var same, near []*graph.Node
	for _, other := range candidates {
		switch {
		case other.ID == n.ID || !alike(other):
		case n.Type != graph.Fact && search.Fold(other.Name()) == search.Fold(text):
			same = append(same, other)
		default:
			near = append(near, other)
		}
	}
	return append(same, near...)[:min(len(same)+len(near), mostShown)]
}

// overlap reports whether there is a time at which both hold.
func overlap(a, b graph.Validity) bool {
	start := max(a.ValidFrom, b.ValidFrom)
	return a.Covers(start) && b.Covers(start)
}

func words(name string) []string {
	return strings.FieldsFunc(search.Fold(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	})
}

// numbers returns the runs of digits in a name. "1,000" is one, and "1-5" is two.
func numbers(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(search.Fold(name), ",", ""), func(r rune) bool { return !unicode.IsDigit(r) })
}

// similarNames allows other case, accents, word order, a typo or a longer form,
// but never other numbers or signs: "v1" is not "v2", and ".NET" is not "Net".
func similarNames(a, b string) bool {
	first, second := words(a), words(b)
	x, y := strings.Join(first, ""), strings.Join(second, "")
	if x == "" || y == "" || !slices.Equal(numbers(a), numbers(b)) || search.NotationOf(a) != search.NotationOf(b) {
		return false
	}
	if len(x) > len(y) {
		x, y = y, x
		first, second = second, first
	}
	if len(y) > 4*len(x) {
		return false
	}
	contained := !slices.ContainsFunc(first, func(w string) bool { return !slices.Contains(second, w) })
	oneWordMore := contained && len(second) <= len(first)+1
	longerForm := len(x) >= 5 && len(y) <= len(x)+3 && strings.HasPrefix(y, x)
	return oneWordMore || longerForm || levenshtein.ComputeDistance(x, y) <= len(x)/6
}

// similarStatements reports whether two statements share half their words. That is
// true of a rewording, and also of a denial or a new value.
func similarStatements(a, b string) bool {
	first, second := lists.Unique(search.Terms(a)), lists.Unique(search.Terms(b))
	either := lists.Unique(slices.Concat(first, second))
	shared := len(first) + len(second) - len(either)
	return shared > 0 && 2*shared >= max(len(first), len(second)) && !differInSigns(a, b)
}

// differInSigns reports whether two statements have the same digits but other
// signs, as "-18 degrees" and "18 degrees" do. One with a sign and one with
// other words, such as "codes in C#" and "codes in Go", may be old and new.
func differInSigns(a, b string) bool {
	x, y := search.NotationOf(a), search.NotationOf(b)
	if x == y || search.Digits(a) != search.Digits(b) {
		return false
	}
	none := search.Notation{}
	return x != none && y != none || letters(a) == letters(b)
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(search.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
