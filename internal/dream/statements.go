package dream

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/dream/match"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
)

// statement is a fact's text, taken apart so that facts which say the same,
// or nearly so, have equal parts.
type statement struct {
	*graph.Node
	subjects, frame, numbers string // frame is the words that are left
	notation                 search.Notation
	denied                   bool
	denials                  string // their places in the frame: "tabs, not spaces" is not "not tabs, spaces"
}

var (
	denials = strings.Fields("not no never cannot t")
	// These change with a denial ("likes", "does not like") or mean little.
	fillers = strings.Fields("an the do does did don doesn didn anymore")
	// What is left of a verb before n't.
	clipped = map[string]string{"isn": "is", "aren": "are", "wasn": "was", "weren": "were", "hasn": "has", "haven": "have", "won": "will", "shouldn": "should", "cannot": "can"}
)

func (s *scene) statement(fact *graph.Node) statement {
	st, words := statement{Node: fact, subjects: s.subjects(fact)}, match.Words(fact.Text("text"))
	var frame []string
	var places []int
	for i, word := range words {
		denies := slices.Contains(denials, word) && (word != "t" || (i > 0 && strings.HasSuffix(words[i-1], "n")))
		switch verb := clipped[word]; {
		case verb != "" && (denies || (i+1 < len(words) && words[i+1] == "t")):
			frame = append(frame, uninflected(verb))
		case match.IsNumber(word):
			st.numbers += word + " "
		case !denies && !isFiller(words, i):
			frame = append(frame, uninflected(word))
		}
		if denies {
			st.denied = !st.denied
			places = append(places, len(frame))
		}
	}
	st.frame, st.denials = strings.Join(frame, " "), fmt.Sprint(places)
	st.notation = search.NotationOf(fact.Text("text"))
	return st
}

// isFiller spares the words that only look like fillers, as in "vitamin A" and "takes longer".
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

// statements finds the facts that repeat or contradict one another.
func (sc *scan) statements(nodes []*graph.Node, vectors match.Vectors) {
	var all []statement
	var factNodes []*graph.Node
	byFrame, byKey := map[[2]string][]int{}, map[[2]string]statement{}
	seen := map[[2]string]bool{}
	once := func(a, b *graph.Node) bool {
		pair := [2]string{min(a.ID, b.ID), max(a.ID, b.ID)}
		defer func() { seen[pair] = true }()
		return !seen[pair]
	}
	for _, n := range sc.nodes {
		if n.Type != graph.Fact {
			continue
		}
		for _, other := range facts.Opponents(sc.View, n) {
			if once(n, other) {
				sc.addContradiction(0.9, n, other, "they were stored as contradicting", func(s *scene, a, b statement) bool {
					return slices.Contains(facts.Opponents(s.View, a.Node), b.Node)
				})
			}
		}
	}
	for _, n := range nodes {
		if n.Type != graph.Fact {
			continue
		}
		st := sc.statement(n)
		if key := [2]string{st.subjects, succession.Key(n)}; key[1] != "" {
			if rival, ok := byKey[key]; ok && rivalsByKey(nil, rival, st) && once(rival.Node, n) {
				sc.addContradiction(0.85, rival.Node, n, "they have the same key and subjects", rivalsByKey)
			}
			byKey[key] = st
		}
		if frame := [2]string{st.subjects, st.frame}; st.frame != "" {
			byFrame[frame] = append(byFrame[frame], len(all))
		}
		all, factNodes = append(all, st), append(factNodes, n)
	}
	for _, group := range byFrame {
		if len(group) > 1 {
			sc.compareWordings(all, group, once)
		}
	}
	vectors.Close(factNodes, func(i, j int, cosine float64) {
		const rewording = 0.95
		if a, b := all[i], all[j]; cosine >= rewording && agree(a, b) && a.subjects != "" && once(a.Node, b.Node) {
			sc.addDuplicate(0.55, a.Node, b.Node, func(_ *scene, x, y *graph.Node) (string, bool) {
				return "the same subjects, and close meaning", x.Text("text") == a.Text("text") && y.Text("text") == b.Text("text")
			})
		}
	})
}

// compareWordings goes through facts with the same subjects and frame.
func (sc *scan) compareWordings(all []statement, group []int, once func(a, b *graph.Node) bool) {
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
	for _, i := range group {
		st := all[i]
		own := variant{st.numbers, st.notation, st.denied}
		if same, ok := oldestWorded[wording{own, st.denials}]; ok {
			if once(same.Node, st.Node) {
				sc.addDuplicate(0.75, same.Node, st.Node, func(s *scene, a, b *graph.Node) (string, bool) {
					return "the same words about the same subjects", saySame(s.statement(a), s.statement(b))
				})
			}
			continue
		}
		oldest[own], oldestWorded[wording{own, st.denials}] = st, st
		if opposite, ok := oldest[variant{st.numbers, st.notation, !st.denied}]; ok && denies(sc.scene, opposite, st) && once(opposite.Node, st.Node) {
			sc.addContradiction(0.8, opposite.Node, st.Node, "one denies the other", denies)
		}
	}
	// Three or more that differ in a number are a series, such as a log.
	if a, b := all[group[0]], all[group[1]]; len(group) == 2 && differInNumber(sc.scene, a, b) && once(a.Node, b.Node) {
		sc.addContradiction(0.5, a.Node, b.Node, "they differ only in a number", differInNumber)
	}
}

func agree(a, b statement) bool {
	return a.subjects == b.subjects && a.numbers == b.numbers && a.notation == b.notation && a.denied == b.denied
}

func saySame(a, b statement) bool { return agree(a, b) && a.frame == b.frame && a.denials == b.denials }

func rivalsByKey(_ *scene, a, b statement) bool {
	return a.subjects == b.subjects && succession.Key(a.Node) != "" && succession.Key(a.Node) == succession.Key(b.Node) && !saySame(a, b)
}

func denies(s *scene, a, b statement) bool {
	b.denied, b.denials = !b.denied, a.denials
	return saySame(a, b) && !s.twoOccasions(a.Node, b.Node)
}

// differInNumber needs the same signs and units: "> 5 GB" and "< 10 GB" can both hold.
func differInNumber(s *scene, a, b statement) bool {
	differ := (a.numbers != b.numbers || a.notation.Numbers != b.notation.Numbers) && a.numbers != "" && b.numbers != ""
	sameSigns := slices.Equal(a.notation.Qualifiers(), b.notation.Qualifiers())
	b.numbers, b.notation = a.numbers, a.notation
	return differ && sameSigns && saySame(a, b) && a.subjects != "" && succession.Key(a.Node) == succession.Key(b.Node) && !s.happens(a.Node) && !s.happens(b.Node)
}

func (sc *scan) addContradiction(score float64, a, b *graph.Node, why string, conflict func(s *scene, a, b statement) bool) {
	sc.add(Contradiction, score, func(s *scene) *Finding {
		older, newer := s.shown(a.ID), s.shown(b.ID)
		if older == nil || newer == nil || !conflict(s, s.statement(older), s.statement(newer)) {
			return nil
		}
		if nodeClaim(newer).precedes(nodeClaim(older)) {
			older, newer = newer, older
		}
		reason := fmt.Sprintf("%s and %s are both active, but %s. ", quoted(older), quoted(newer), why)
		if nodeClaim(older).outlasts(nodeClaim(newer)) {
			return about(reason+bothStay, Fix{}, older, newer)
		}
		fix := retract(older)
		if start := newer.ValidFrom; start > nodeClaim(older).knownFrom() {
			fix.Args = fix.Args.With("valid_to", rawjson.String(start.String()))
		}
		return about(reason+"The fix retracts the first, which is the older.", fix, older, newer)
	}, min(a.ID, b.ID), max(a.ID, b.ID))
}

func retract(fact *graph.Node) Fix { return call("remember", text("retract", fact.ID)) }
