package recall

import (
	"slices"
	"strings"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
)

// opponents returns the facts that contradict one: those stored as such, and
// those that say something else under its key, as an import can leave them.
func (g *gathering) opponents(fact *graph.Node) []*graph.Node {
	opponents, key := facts.Opponents(g.view, fact), succession.Key(fact)
	if key == "" {
		return opponents
	}
	subjects, first := g.subjects(fact), ""
	if len(subjects) > 0 {
		first = subjects[0]
	}
	for _, other := range g.keyedFacts(first)[key] {
		if other.Text("text") != fact.Text("text") && slices.Equal(g.subjects(other), subjects) && !slices.Contains(opponents, other) {
			opponents = append(opponents, other)
		}
	}
	return opponents
}

func (g *gathering) subjects(fact *graph.Node) []string {
	return slices.Compact(slices.Sorted(slices.Values(facts.Subjects(g.view.Graph, fact))))
}

// keyedFacts returns by key the shown facts that link to a subject, or with none given, all of them.
func (g *gathering) keyedFacts(subject string) map[string][]*graph.Node {
	if g.keyed[subject] != nil {
		return g.keyed[subject]
	}
	byKey := map[string][]*graph.Node{}
	note := func(n *graph.Node) {
		if g.view.Shows(n) && n.Type == graph.Fact && strings.Contains(string(n.Properties), `"key"`) {
			key := succession.Key(n)
			byKey[key] = append(byKey[key], n)
		}
	}
	if subject == "" {
		for _, n := range g.view.Nodes() {
			note(n)
		}
	}
	_, in := g.view.Links(subject)
	for _, l := range in {
		note(g.view.At(l.Other))
	}
	g.keyed[subject] = byKey
	return byKey
}
