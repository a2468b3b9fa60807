package fault

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// synonyms are spellings of comparisons whose nearest name would mean something else.
var synonyms = map[string]string{
	"gte": "ge", "lte": "le", "neq": "ne", ">=": "ge", "<=": "le", ">": "gt", "<": "lt", "=": "eq", "==": "eq", "!=": "ne",
}

// Nearest returns up to n of the known names, those most like name first.
func Nearest(name string, known []string, n int) []string {
	cost := make(map[string]float64, len(known))
	for _, candidate := range known {
		cost[candidate] = compare(name, candidate).cost()
	}
	ranked := slices.Clone(known)
	slices.SortFunc(ranked, func(a, b string) int {
		return cmp.Or(cmp.Compare(cost[a], cost[b]), cmp.Compare(a, b))
	})
	return ranked[:min(n, len(ranked))]
}

// Close returns those of the known names for which name is a likely slip.
func Close(name string, known []string) []string {
	return slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !isClose(name, k) })
}

// SuggestClose returns ` Did you mean "x"?`, or nothing if name is no likely
// slip for a known one. A far guess would send the caller the wrong way.
func SuggestClose(name string, known []string) string {
	best := Nearest(name, Close(name, known), 1)
	if len(best) == 0 {
		return ""
	}
	return " Did you mean " + Quote(best[0]) + "?"
}

// longestCompared bounds the work on a huge name.
const longestCompared = 64

// folded returns a name as it is compared.
func folded(name string) string {
	name = strings.ToLower(name[:min(len(name), longestCompared)])
	return cmp.Or(synonyms[name], name)
}

// likeness is how a typed name differs from a known one, counted in letters.
type likeness struct {
	edits, length, sharedStart int
	contained                  bool
}

func compare(typed, known string) likeness {
	typed, known = folded(typed), folded(known)
	a, b := []rune(typed), []rune(known)
	l := likeness{edits: levenshtein.ComputeDistance(typed, known), length: max(len(a), len(b), 1)}
	for l.sharedStart < min(len(a), len(b), 4) && a[l.sharedStart] == b[l.sharedStart] {
		l.sharedStart++
	}
	l.contained = min(len(a), len(b)) > 1 && (strings.Contains(typed, known) || strings.Contains(known, typed))
	return l
}

// cost favours a shared start or a contained name, since abbreviations
// ("props") are commoner than slips of the finger.
func (l likeness) cost() float64 {
	cost := float64(l.edits)/float64(l.length) - 0.1*float64(l.sharedStart)
	if l.contained {
		cost -= 0.4
	}
	return cost
}

// isClose reports whether typed is known with a slip of the finger ("persn",
// "cvs"), a short or long form of it ("props", "persons"), or the same with a
// word more or less ("node_id" for "id").
func isClose(typed, known string) bool {
	l := compare(typed, known)
	short, long := folded(typed), folded(known)
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case short == "":
		return false
	case 3*l.edits <= l.length, l.edits == 1 && l.sharedStart > 0:
		return true
	case l.edits == 2 && slices.Equal(sortedLetters(short), sortedLetters(long)):
		return true
	case l.sharedStart >= 3 && strings.HasPrefix(long, strings.TrimSuffix(short, "s")):
		return true
	}
	return slices.Contains(words(typed), folded(known)) || slices.Contains(words(known), folded(typed))
}

func sortedLetters(name string) []rune { return slices.Sorted(slices.Values([]rune(name))) }

// word matches one word of a name such as node_id, node-id or nodeId.
var word = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\d]*`)

func words(name string) []string {
	found := word.FindAllString(name[:min(len(name), longestCompared)], -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}
