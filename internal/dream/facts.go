package dream

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/dream/match"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
)

// statement is a fact's text, taken apart so that facts which say the same,
// or nearly so, have equal parts.
type statement struct {
	*graph.Node
	subjects, skeleton, numbers string // skeleton is the words without numbers, denials and fillers
	notation                    search.Notation
	denied                      bool
	denials                     string // their places in the skeleton: "tabs, not spaces" is not "not tabs, spaces"
}

var (
	denials = strings.Fields("not no never cannot t")
	// These change with a denial ("likes", "does not like") or mean little.
	fillers = strings.Fields("an the do does did don doesn didn anymore")
	// What is left of a verb before n't.
	contractions = map[string]string{"isn": "is", "aren": "are", "wasn": "was", "weren": "were", "hasn": "has", "haven": "have", "won": "will", "shouldn": "should", "cannot": "can"}
)

func (s *checker) statement(fact *graph.Node) statement {
	st := statement{Node: fact, subjects: s.subjects(fact), notation: search.NotationOf(fact.Text("text"))}
	words := match.Words(fact.OwnText())
	var skeleton []string
	var places []int
	for i, word := range words {
		denies := slices.Contains(denials, word) && (word != "t" || (i > 0 && strings.HasSuffix(words[i-1], "n")))
		switch verb := contractions[word]; {
		case verb != "" && (denies || (i+1 < len(words) && words[i+1] == "t")):
			skeleton = append(skeleton, uninflected(verb))
		case match.IsNumber(word):
			st.numbers += word + " "
		case !denies && !isFiller(words, i):
			skeleton = append(skeleton, uninflected(word))
		}
		if denies {
			st.denied = !st.denied
			places = append(places, len(skeleton))
		}
	}
	st.skeleton, st.denials = strings.Join(skeleton, " "), fmt.Sprint(places)
	return st
}

// isFiller reports whether a word means little. In "vitamin A" and "takes longer" the last word counts.
func isFiller(words []string, i int) bool {
	switch words[i] {
	case "a":
		return i+1 < len(words)
	case "longer":
		return i > 0 && (words[i-1] == "no" || words[i-1] == "any")
	}
	return slices.Contains(fillers, words[i])
}

// uninflected makes "likes" and "like" one word, but not "ms" and "m", nor "https" and "http".
func uninflected(word string) string {
	if len(word) <= 3 || !strings.ContainsAny(word, "aeiouy") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// checkFacts finds the facts that repeat or contradict one another.
func (sc *scan) checkFacts(nodes []*graph.Node, vectors match.Vectors) {
	isFact := func(n *graph.Node) bool { return n.Type == graph.Fact }
	nodes = lists.Filter(nodes, isFact)
	all := lists.Map(nodes, sc.statement)
	bySkeleton := map[[2]string][]statement{} // by subjects and skeleton
	byKey := map[[2]string]statement{}        // by subjects and key
	seen := map[[2]string]bool{}
	isNewPair := func(a, b *graph.Node) bool {
		pair := [2]string{min(a.ID, b.ID), max(a.ID, b.ID)}
		isNew := !seen[pair]
		seen[pair] = true
		return isNew
	}
	for _, n := range lists.Filter(sc.nodes, isFact) {
		for _, other := range facts.Opponents(sc.View, n) {
			if isNewPair(n, other) {
				sc.addContradiction(0.9, n, other, "they were stored as contradicting", func(s *checker, a, b statement) bool {
					return slices.Contains(facts.Opponents(s.View, a.Node), b.Node)
				})
			}
		}
	}
	for _, st := range all {
		if key := [2]string{st.subjects, succession.Key(st.Node)}; key[1] != "" {
			if rival, ok := byKey[key]; ok && rivalsByKey(nil, rival, st) && isNewPair(rival.Node, st.Node) {
				sc.addContradiction(0.85, rival.Node, st.Node, "they have the same key and subjects", rivalsByKey)
			}
			byKey[key] = st
		}
		if skeleton := [2]string{st.subjects, st.skeleton}; st.skeleton != "" {
			bySkeleton[skeleton] = append(bySkeleton[skeleton], st)
		}
	}
	for _, group := range bySkeleton {
		if len(group) > 1 {
			sc.compareWordings(group, isNewPair)
		}
	}
	vectors.Close(nodes, func(i, j int, cosine float64) {
		const rewording = 0.95
		if a, b := all[i], all[j]; cosine >= rewording && agree(a, b) && a.subjects != "" && isNewPair(a.Node, b.Node) {
			sc.addDuplicate(0.55, a.Node, b.Node, func(_ *checker, x, y *graph.Node) (string, bool) {
				return "the same subjects, and close meaning", x.Text("text") == a.Text("text") && y.Text("text") == b.Text("text")
			})
		}
	})
}

// compareWordings goes through facts with the same subjects and skeleton.
func (sc *scan) compareWordings(group []statement, isNewPair func(a, b *graph.Node) bool) {
	type variant struct {
		numbers  string
		notation search.Notation
		denied   bool
	}
	type wording struct {
		variant
		denials string
	}
	oldest, oldestWorded := map[variant]statement{}, map[wording]statement{}
	for _, st := range group {
		own := variant{st.numbers, st.notation, st.denied}
		if same, ok := oldestWorded[wording{own, st.denials}]; ok {
			if isNewPair(same.Node, st.Node) {
				sc.addDuplicate(0.75, same.Node, st.Node, func(s *checker, a, b *graph.Node) (string, bool) {
					return "the same words about the same subjects", saySame(s.statement(a), s.statement(b))
				})
			}
			continue
		}
		oldest[own] = st
		oldestWorded[wording{own, st.denials}] = st
		if opposite, ok := oldest[variant{st.numbers, st.notation, !st.denied}]; ok && denies(sc.checker, opposite, st) && isNewPair(opposite.Node, st.Node) {
			sc.addContradiction(0.8, opposite.Node, st.Node, "one denies the other", denies)
		}
	}
	// Three or more that differ in a number are a series, such as a log.
	if a, b := group[0], group[1]; len(group) == 2 && differInNumber(sc.checker, a, b) && isNewPair(a.Node, b.Node) {
		sc.addContradiction(0.5, a.Node, b.Node, "they differ only in a number", differInNumber)
	}
}

func agree(a, b statement) bool {
	return a.subjects == b.subjects && a.numbers == b.numbers && a.notation == b.notation && a.denied == b.denied
}

func saySame(a, b statement) bool {
	return agree(a, b) && a.skeleton == b.skeleton && a.denials == b.denials
}

func rivalsByKey(_ *checker, a, b statement) bool {
	if (a.Kind() == graph.Event) != (b.Kind() == graph.Event) { // "moves to York in March" leaves "lives in Leeds" true
		return false
	}
	return a.subjects == b.subjects && succession.Key(a.Node) != "" && succession.Key(a.Node) == succession.Key(b.Node) && !saySame(a, b)
}

// denies reports whether two statements say the same, except that one is a denial.
func denies(s *checker, a, b statement) bool {
	b.denied, b.denials = !b.denied, a.denials
	return saySame(a, b) && !s.differentEvents(a.Node, b.Node)
}

// differInNumber needs the same signs and units: "> 5 GB" and "< 10 GB" can both hold.
func differInNumber(s *checker, a, b statement) bool {
	differ := (a.numbers != b.numbers || a.notation.Numbers != b.notation.Numbers) && a.numbers != "" && b.numbers != ""
	sameSigns := slices.Equal(a.notation.Qualifiers(), b.notation.Qualifiers())
	b.numbers, b.notation = a.numbers, a.notation
	return differ && sameSigns && saySame(a, b) && a.subjects != "" && succession.Key(a.Node) == succession.Key(b.Node) && !s.isEvent(a.Node) && !s.isEvent(b.Node)
}

func (sc *scan) addContradiction(score float64, a, b *graph.Node, why string, conflict func(s *checker, a, b statement) bool) {
	sc.add(Contradiction, score, func(s *checker) *Finding {
		older, newer := s.activeNode(a.ID), s.activeNode(b.ID)
		if older == nil || newer == nil || !conflict(s, s.statement(older), s.statement(newer)) {
			return nil
		}
		if nodeDates(newer).precedes(nodeDates(older)) {
			older, newer = newer, older
		}
		reason := fmt.Sprintf("%s and %s are both active, but %s. ", quoted(older), quoted(newer), why)
		f := nodeFinding(reason+"The fix retracts the first, which is the older.", retractFor(older, newer), older, newer)
		if nodeDates(older).endsAfter(nodeDates(newer)) {
			f = nodeFinding(reason+noSafeFix, Fix{}, older, newer)
		}
		f.why = why
		return f
	}, min(a.ID, b.ID), max(a.ID, b.ID))
}

func retract(fact *graph.Node) Fix { return call("remember", text("retract", fact.ID)) }

// retractFor retracts a fact in favour of another. If that has a later start, the fact ends there.
func retractFor(fact, other *graph.Node) Fix {
	fix := retract(fact)
	if start := other.ValidFrom; start > nodeDates(fact).knownFrom() {
		fix.Args = fix.Args.With("valid_to", rawjson.String(start.String()))
	}
	return fix
}
