package facts

import (
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/wording"
)

// byText indexes the facts by their text.
var byText = memory.NewIndex(func(n *graph.Node) []string {
	if n.Type != graph.Fact {
		return nil
	}
	return []string{n.Text("text")}
})

// withText returns the facts with the text whose subjects are just these, oldest
// first. It starts from the rarer of text and subject, as either may be common.
func withText(c *memory.Change, text string, subjects []string) []*graph.Node {
	if text == "" {
		return nil
	}
	var facts []*graph.Node
	if len(subjects) > 0 && c.InCost(subjects[0]) < c.FindCost(byText, text) {
		for _, e := range c.In(subjects[0]) {
			if n := c.Node(e.SourceID); e.Type == graph.About && n != nil && n.Type == graph.Fact && n.Text("text") == text {
				facts = append(facts, n)
			}
		}
		slices.SortFunc(facts, graph.CompareNodes)
	} else {
		facts = c.Find(byText, text)
	}
	return slices.DeleteFunc(slices.Compact(facts), func(n *graph.Node) bool { return !slices.Equal(subjectsOf(c, n.ID), subjects) })
}

// subjectsOf returns the ids of a fact's subjects, sorted.
func subjectsOf(c *memory.Change, factID string) []string {
	var subjects []string
	for _, e := range c.Out(factID) {
		if e.Type == graph.About {
			subjects = append(subjects, e.TargetID)
		}
	}
	return lists.SortedSet(subjects)
}

// SubjectsIn is SubjectSet, with the writes of a change counted.
func SubjectsIn(c *memory.Change, fact *graph.Node) []string { return subjectsOf(c, fact.ID) }

// resolveAll returns ids sorted, with each that was merged away replaced by the id that it leads to.
func resolveAll(c *memory.Change, subjects []string) []string {
	return lists.SortedSet(lists.Map(subjects, func(id string) string { return edit.Resolve(c, id) }))
}

// lookUp returns the facts that an argument names.
func lookUp(c *memory.Change, argument string, ids []string) ([]*graph.Node, error) {
	var facts []*graph.Node
	for _, id := range ids {
		n := c.Node(edit.Resolve(c, id))
		switch {
		case n == nil:
			return nil, fault.ForPerson(fault.New(fault.NotFound, "%s: no fact has the id %s. Find its id with search or timeline", argument, fault.Quote(id)),
				"That fact is not in the memory. It may have been deleted or erased; Activity shows what changed.")
		case n.Type != graph.Fact:
			return nil, fault.ForPerson(fault.Invalid("%s: %s is a %s, not a fact. Give a fact's id; change other nodes with update_node", argument, fault.Quote(id), fault.Quote(n.Type)),
				"%s is not a fact.", wording.Quote(n.ShortName()))
		}
		facts = append(facts, n)
	}
	return lists.Unique(facts), nil
}

// Subjects returns the ids of what a fact is about.
func Subjects(g *graph.Graph, fact *graph.Node) []string {
	var ids []string
	out, _ := g.Links(fact.ID)
	for _, l := range out {
		if l.Edge.Type == graph.About {
			ids = append(ids, l.Edge.TargetID)
		}
	}
	return ids
}

// SubjectSet is Subjects sorted and with no repeats, so that two sets can be compared.
func SubjectSet(g *graph.Graph, fact *graph.Node) []string { return lists.SortedSet(Subjects(g, fact)) }

// Opponents returns the facts that contradict one, while both hold.
func Opponents(view graph.View, fact *graph.Node) []*graph.Node {
	var opponents []*graph.Node
	for _, l := range slices.Concat(view.Links(fact.ID)) {
		other := view.At(l.Other)
		if l.Edge.Type == graph.Contradicts && other != nil && fact.ShowsAt(view.ValidAt) && other.ShowsAt(view.ValidAt) {
			opponents = append(opponents, other)
		}
	}
	return lists.Unique(opponents)
}

// Status returns a fact's status, with the writes of the change counted.
func Status(c *memory.Change, fact *graph.Node) graph.Status {
	return fact.Lifetime().StatusAt(c.Now(), edit.IsSuperseded(c, fact))
}
