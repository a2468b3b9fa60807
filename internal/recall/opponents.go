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
func (b *builder) opponents(fact *graph.Node) []*graph.Node {
	opponents, key := facts.Opponents(b.view, fact), succession.Key(fact)
	if key == "" {
		return opponents
	}
	subjects := facts.SubjectSet(b.view.Graph, fact)
	first := ""
	if len(subjects) > 0 {
		first = subjects[0]
	}
	for _, other := range b.keyedFacts(first)[key] {
		if other.Text("text") != fact.Text("text") && slices.Equal(facts.SubjectSet(b.view.Graph, other), subjects) && !slices.Contains(opponents, other) {
			opponents = append(opponents, other)
		}
	}
	return opponents
}

// keyedFacts returns by key the shown facts that link to a subject, or with none given, all of them.
func (b *builder) keyedFacts(subject string) map[string][]*graph.Node {
	if b.keyed[subject] != nil {
		return b.keyed[subject]
	}
	byKey := map[string][]*graph.Node{}
	add := func(n *graph.Node) {
		if b.view.Shows(n) && n.Type == graph.Fact && strings.Contains(string(n.Properties), `"key"`) {
			key := succession.Key(n)
			byKey[key] = append(byKey[key], n)
		}
	}
	if subject == "" {
		for _, n := range b.view.Nodes() {
			add(n)
		}
	}
	_, in := b.view.Links(subject)
	for _, l := range in {
		add(b.view.At(l.Other))
	}
	b.keyed[subject] = byKey
	return byKey
}
